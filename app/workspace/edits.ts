import { Failure } from '../../shared/contract/errors';
import { sameJson, withChanges } from './changes';
import { recordStep } from './history';
import { select, withoutStalePointers } from './selection';
import {
  activeSession,
  currentVersion,
  importedVersion,
  latestCommit,
  versionsByFile,
  versionsOf,
} from './sessions';
import {
  isLibrary,
  settingsOf,
  versionKey,
  type Change,
  type Draft,
  type Focus,
  type Move,
  type Settings,
  type Stamp,
  type Version,
  type Workspace,
} from './state';
import { withMoves, withVersion, type NewVersion } from './versions';

const focusOn = (version: Version | undefined): Focus =>
  version ? { filename: version.filename, sha1: version.sha1, number: version.number } : null;

/** Whether committing a text would change nothing: it is its file's last commit, and in effect. */
export function isCommitted(
  workspace: Workspace,
  { filename, sha1, compiles }: NewVersion,
): boolean {
  const inEffect = (compiles ? importedVersion : currentVersion)(workspace, filename);
  return (
    inEffect?.sha1 === sha1 &&
    inEffect === currentVersion(workspace, filename) &&
    inEffect === latestCommit(workspace, filename)
  );
}

/**
 * Commits a text as its file's next version and selects it: one step, unless it changes nothing.
 * What `alongside` changes is part of that step.
 */
export function addVersion(
  workspace: Workspace,
  fresh: NewVersion,
  stamp: Stamp,
  stepLabel: string,
  alongside = (added: Workspace) => added,
): Workspace {
  const { filename, sha1 } = fresh;
  const previous = currentVersion(workspace, filename);
  if (previous && isCommitted(workspace, fresh)) return select(workspace, previous, stamp.at);
  const added = select(withVersion(workspace, fresh, stamp), { filename, sha1 }, stamp.at);
  return recordStep(workspace, alongside(added), {
    ...stamp,
    label: stepLabel,
    undoFocus: focusOn(previous ?? activeSession(workspace)),
    redoFocus: focusOn(activeSession(added)),
  });
}

/** Changes a patch's values, voices or presets as one step. */
export function changeSettings(
  workspace: Workspace,
  filename: string,
  change: (settings: Settings) => Partial<Settings>,
  note: Stamp & { label: string },
): Workspace {
  if (!versionsByFile(workspace).has(filename)) {
    throw new Failure('not_found', `${filename} is gone.`, 'Select a patch and call again.');
  }
  const before = settingsOf(workspace, filename);
  const after = { ...before, ...change(before) };
  if (sameJson(after, before)) return workspace;
  return recordStep(workspace, withChanges(workspace, [['settings', filename, after]]), {
    ...note,
    undoFocus: { filename },
    redoFocus: { filename },
  });
}

const removal = (version: Version): Change => ['versions', versionKey(version), null];

/** Deletes a file with its versions, its settings and its `drafts`, as one step. */
export function deleteFile(
  workspace: Workspace,
  filename: string,
  stamp: Stamp,
  drafts: Draft[] = [],
): Workspace {
  const emptied = withChanges(workspace, [
    ...versionsOf(workspace, filename).map(removal),
    ['settings', filename, null],
  ]);
  return recordStep(workspace, withoutStalePointers(emptied), {
    ...stamp,
    label: `deleted ${filename}`,
    undoFocus: focusOn(currentVersion(workspace, filename)),
    undoDrafts: drafts,
  });
}

/** Deletes one of a file's several versions, as one step. The others keep their numbers. */
export function deleteVersion(workspace: Workspace, version: Version, stamp: Stamp): Workspace {
  return recordStep(workspace, withoutStalePointers(withChanges(workspace, [removal(version)])), {
    ...stamp,
    label: `deleted version ${version.number} of ${version.filename}`,
    undoFocus: focusOn(version),
  });
}

function requireFreeName(workspace: Workspace, from: string, to: string): void {
  if (isLibrary(from) !== isLibrary(to)) {
    const extension = isLibrary(from) ? '.lib' : '.dsp';
    throw new Failure(
      'invalid_args',
      `${to} is another kind of file than ${from}.`,
      `Keep the ending ${extension}.`,
    );
  }
  if (versionsByFile(workspace).has(to)) {
    throw new Failure('conflict', `There is already a file named ${to}.`, 'Choose another name.');
  }
}

/** Renames a file with its versions and settings, as one step. */
export function renameFile(
  workspace: Workspace,
  from: string,
  to: string,
  stamp: Stamp,
): Workspace {
  if (from === to) return workspace;
  requireFreeName(workspace, from, to);
  const moves: Move[] = [[from, to]];
  return recordStep(workspace, withMoves(workspace, moves), {
    ...stamp,
    label: `renamed ${from} to ${to}`,
    moves,
    undoFocus: { filename: from },
    redoFocus: { filename: to },
  });
}

/** Starts a new file from one version, with its patch's values and presets and the `draft` over it. */
export function duplicateFile(
  workspace: Workspace,
  source: Version,
  to: string,
  stamp: Stamp,
  draft?: string,
): Workspace {
  requireFreeName(workspace, source.filename, to);
  const copy = { filename: to, sha1: source.sha1 };
  const fresh = { ...copy, label: `copy of ${source.filename}`, compiles: source.compiles };
  const copied = withChanges(withVersion(workspace, fresh, stamp), [
    ['settings', to, workspace.settings.get(source.filename) ?? null],
  ]);
  return recordStep(workspace, select(copied, copy, stamp.at), {
    ...stamp,
    label: `duplicated ${source.filename} as ${to}`,
    undoFocus: focusOn(source),
    redoFocus: copy,
    redoDrafts: draft === undefined ? [] : [{ ...copy, text: draft }],
  });
}
