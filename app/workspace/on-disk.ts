// What the workspace remembers of the folders that it has been in step with. Undo does not cover it.
import { withChanges } from './changes';
import { requireStep, type Direction } from './history';
import { findCommit, isMissingOnDisk, latestCommit, versionsOf } from './sessions';
import type { Change, OnDisk, Step, Version, Workspace } from './state';
import { withVersion } from './versions';

const topFolder = (name: string) => name.split('/')[0] ?? '';

/** Whether a file has been committed since it was last in step, and so has yet to be written. */
export function isUnwritten(workspace: Workspace, name: string): boolean {
  const commit = findCommit(workspace, name);
  return commit !== undefined && commit.id !== workspace.onDisk.get(name)?.commit;
}

/** The row of a file of which the two sides share no text. The disk's will be taken, if it has one. */
const unsharedRow = (workspace: Workspace, name: string): OnDisk => ({
  commit: findCommit(workspace, name)?.id ?? '',
  base: null,
  hash: null,
});

/** Keeps files that came from a load or a backup from ever being written over those on disk. */
export function withNothingToWrite(workspace: Workspace, names: string[]): Workspace {
  const inSyncedFolder = (name: string) => workspace.syncedFolders.has(topFolder(name));
  return withChanges(
    workspace,
    names
      .filter((name) => inSyncedFolder(name) && isUnwritten(workspace, name))
      .map((name): Change => ['onDisk', name, unsharedRow(workspace, name)]),
  );
}

/** Has a file that vanished written to disk again. */
export function withRestoredOnDisk(workspace: Workspace, name: string): Workspace {
  const row = workspace.onDisk.get(name);
  if (!row || !workspace.missing.has(name)) return workspace;
  return withChanges(workspace, [
    ['missing', name, null],
    ['onDisk', name, { ...row, commit: '' }],
  ]);
}

/** Marks a file as gone from the disk, at its present commit. */
export function withMissing(workspace: Workspace, name: string): Workspace {
  const row = { ...workspace.onDisk.get(name), ...unsharedRow(workspace, name) };
  return withChanges(workspace, [
    ['onDisk', name, row],
    ['missing', name, row.commit],
  ]);
}

/** What a step committed to each file. One whose commits it deleted has an empty list. */
function listCommits({ redo }: Step, after: Workspace): Map<string, Version[]> {
  const commits = new Map<string, Version[]>();
  for (const [table, key, row] of redo.changes) {
    const version = table === 'versions' ? (row ?? after.versions.get(key)) : undefined;
    if (!version || version.kept) continue;
    const others = commits.get(version.filename) ?? [];
    commits.set(version.filename, row ? [...others, version] : others);
  }
  return commits;
}

/** A step shows the versions of its own time. An edit of one would drop the saves made since. */
function withLaterSavesShown(before: Workspace, after: Workspace, { at }: Step): Workspace {
  const shown = [...after.shown].flatMap(([filename, number]): Change[] => {
    const latest =
      number === before.shown.get(filename) ? undefined : latestCommit(after, filename);
    const isLater = latest && latest.createdAt > at && after.syncedFolders.has(topFolder(filename));
    return isLater ? [['shown', filename, latest.number]] : [];
  });
  return withChanges(after, shown);
}

/**
 * Completes an undo or a redo for files that have been saved on disk since the step. The text that
 * the step leads to is committed, as a change from the text that the step expected. The next sync
 * then merges that change with the disk's, as it would any other.
 */
export function withStepRebased(
  before: Workspace,
  after: Workspace,
  direction: Direction,
): Workspace {
  if (before.syncedFolders.size === 0) return after;
  const step = requireStep(before, direction);
  const [stamp, label] = [{ actor: step.actor, at: Date.now() }, `${direction}: ${step.label}`];
  const oldNames = new Map(step.moves?.map(([from, to]) => [to, from]));

  const rebase = (workspace: Workspace, [newName, commits]: [string, Version[]]) => {
    const oldName = oldNames.get(newName) ?? newName;
    const [was, filename] = direction === 'undo' ? [newName, oldName] : [oldName, newName];
    const [row, actual] = [before.onDisk.get(was), latestCommit(before, was)];
    const latest = latestCommit(workspace, filename);
    if (!row || !actual || !latest) return workspace;
    const first = Math.min(...commits.map(({ number }) => number));
    const earlier = versionsOf(workspace, filename).findLast((it) => it.number < first && !it.kept);
    const [expected, wanted] =
      direction === 'undo' ? [commits.at(-1), earlier] : [earlier, commits.at(-1)];

    const sha1 = wanted?.sha1 ?? latest.sha1;
    const committed =
      sha1 === latest.sha1
        ? workspace
        : withVersion(workspace, { filename, sha1, label, compiles: null }, stamp);
    if (isMissingOnDisk(before, was)) return withMissing(committed, filename);
    // What was loaded came from a disk, so its undo is no edit of the file.
    if (commits.some(({ origin }) => origin)) return withNothingToWrite(committed, [filename]);
    if (actual.sha1 === expected?.sha1 || actual.sha1 === sha1) return committed;
    // No hash is empty, so the file is read again.
    const rebased = { ...row, base: expected?.sha1 ?? null, hash: row.hash && '' };
    return withChanges(committed, [['onDisk', was, rebased]]);
  };
  return withLaterSavesShown(before, [...listCommits(step, after)].reduce(rebase, after), step);
}
