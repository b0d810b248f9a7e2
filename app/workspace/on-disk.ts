// What the workspace remembers of the folders that it has been in step with. Undo does not cover it.
import { withChanges } from './changes';
import { requireStep, type Direction } from './history';
import { findCommit, latestCommit, versionsOf } from './sessions';
import type { Change, OnDisk, Version, Workspace } from './state';
import { withVersions } from './versions';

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
  const inSyncedFolder = (name: string) => workspace.syncedFolders.has(name.split('/')[0] ?? '');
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

/**
 * Completes an undo or a redo of files that have been saved on disk since the step. The text that
 * the step leads to is committed, as a change from the text that the step expected. The next sync
 * then merges that change with the disk's, as it would any other.
 */
export function withStepRebased(
  before: Workspace,
  after: Workspace,
  direction: Direction,
): Workspace {
  const { redo, actor, label, moves = [] } = requireStep(before, direction);
  const stamp = { actor, at: Date.now() };
  const oldNames = new Map(moves.map(([from, to]) => [to, from]));
  const made = new Map<string, Version[]>();
  for (const [table, key, row] of redo.changes) {
    const version = table === 'versions' ? (row ?? after.versions.get(key)) : undefined;
    if (!version || version.kept) continue;
    made.set(version.filename, [...(made.get(version.filename) ?? []), ...(row ? [version] : [])]);
  }

  return [...made].reduce((workspace, [newName, versions]) => {
    const oldName = oldNames.get(newName) ?? newName;
    const [was, is] = direction === 'undo' ? [newName, oldName] : [oldName, newName];
    const [row, actual] = [before.onDisk.get(was), latestCommit(before, was)];
    const latest = latestCommit(workspace, is);
    if (!row || !actual || !latest) return workspace;
    const first = Math.min(...versions.map(({ number }) => number));
    const earlier = versionsOf(workspace, is).findLast(
      ({ number, kept }) => number < first && !kept,
    );
    const [expected, wanted] =
      direction === 'undo' ? [versions.at(-1), earlier] : [earlier, versions.at(-1)];

    const shown: Change[] = versions.length > 0 ? [['shown', is, latest.number]] : [];
    const committed =
      wanted && wanted.sha1 !== latest.sha1
        ? withVersions(
            workspace,
            [{ filename: is, sha1: wanted.sha1, label: `${direction}: ${label}`, compiles: null }],
            stamp,
          )
        : withChanges(workspace, shown);
    // What was loaded came from a disk, so its undo is no edit of the file.
    if (versions.some(({ origin }) => origin)) return withNothingToWrite(committed, [is]);
    const isAsExpected = actual.sha1 === expected?.sha1;
    if (isAsExpected || latestCommit(committed, is)?.sha1 === actual.sha1) return committed;
    // No hash is empty, so the file is read again.
    const rebased = { ...row, base: expected?.sha1 ?? null, hash: row.hash && '' };
    return withChanges(committed, [['onDisk', was, rebased]]);
  }, after);
}
