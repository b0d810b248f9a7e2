import { Failure } from '../../shared/contract/errors';
import { sameJson, withChanges, withHead } from './changes';
import { recordStep, type Stamp } from './history';
import { select, withoutStalePointers } from './selection';
import {
  activeSession,
  currentVersion,
  versionsByFile,
  importedVersion,
  versionsOf,
} from './sessions';
import {
  isLibrary,
  sessionKey,
  settingsOf,
  type Change,
  type Session,
  type Settings,
  type Version,
  type Workspace,
} from './state';

export type NewVersion = Pick<Version, 'filename' | 'sha1' | 'label' | 'compiles'>;

const pointer = (session: Session | undefined): Session | null =>
  session ? { filename: session.filename, sha1: session.sha1 } : null;

/** Puts a version on top of its file, with no step and no selection. A known text moves there. */
export function withVersion(workspace: Workspace, fresh: NewVersion, stamp: Stamp): Workspace {
  const newest = [...versionsByFile(workspace).values()].reduce(
    (latest, versions) => Math.max(latest, versions.at(-1)?.createdAt ?? 0),
    0,
  );
  const { filename, sha1, label, compiles } = fresh;
  const createdAt = Math.max(stamp.at, newest + 1);
  const version = { filename, sha1, label, compiles, author: stamp.actor, createdAt };
  return withChanges(workspace, [['versions', sessionKey(version), version]]);
}

/** Makes a text its file's current version and selects it: one step, unless it was that already. */
export function addVersion(
  workspace: Workspace,
  fresh: NewVersion,
  stamp: Stamp,
  stepLabel: string,
): Workspace {
  const { filename } = fresh;
  const previous = currentVersion(workspace, filename);
  const standing =
    isLibrary(filename) && fresh.compiles ? importedVersion(workspace, filename) : previous;
  if (standing?.sha1 === fresh.sha1) return select(workspace, fresh, stamp.at);
  return recordStep(workspace, select(withVersion(workspace, fresh, stamp), fresh, stamp.at), {
    ...stamp,
    label: stepLabel,
    undoFocus: pointer(previous ?? activeSession(workspace)),
    redoFocus: pointer(fresh),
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

const removal = (version: Version): Change => ['versions', sessionKey(version), null];

/** Deletes a file with its versions and settings, as one step. */
export function deleteFile(workspace: Workspace, filename: string, stamp: Stamp): Workspace {
  const emptied = withChanges(workspace, [
    ...versionsOf(workspace, filename).map(removal),
    ['settings', filename, null],
  ]);
  return recordStep(workspace, withoutStalePointers(emptied), {
    ...stamp,
    label: `deleted ${filename}`,
    undoFocus: pointer(currentVersion(workspace, filename)),
  });
}

/** Deleting a library's text in force deletes the library, so that no older text comes back. */
export function deleteVersion(workspace: Workspace, version: Version, stamp: Stamp): Workspace {
  const { filename } = version;
  const siblings = versionsOf(workspace, filename);
  const inForce = isLibrary(filename) && importedVersion(workspace, filename) === version;
  if (inForce || siblings.length === 1) return deleteFile(workspace, filename, stamp);
  return recordStep(workspace, withoutStalePointers(withChanges(workspace, [removal(version)])), {
    ...stamp,
    label: `deleted version ${siblings.indexOf(version) + 1} of ${filename}`,
    undoFocus: pointer(version),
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
  const moved = withChanges(workspace, [
    ...versionsOf(workspace, from).flatMap((version): Change[] => {
      const renamed = { ...version, filename: to };
      return [removal(version), ['versions', sessionKey(renamed), renamed]];
    }),
    ['settings', from, null],
    ['settings', to, workspace.settings.get(from) ?? null],
    ['shown', from, null],
    ['shown', to, workspace.shown.get(from) ?? null],
  ]);
  const follow = (filename: string | null) => (filename === from ? to : filename);
  const { selected, lastPatch } = workspace.head;
  const sha1 = currentVersion(workspace, from)?.sha1;
  return recordStep(
    workspace,
    withHead(moved, { selected: follow(selected), lastPatch: follow(lastPatch) }),
    {
      ...stamp,
      label: `renamed ${from} to ${to}`,
      undoFocus: { filename: from, sha1 },
      redoFocus: { filename: to, sha1 },
    },
  );
}

/** Starts a new file from one version, with its patch's values and presets. */
export function duplicateFile(
  workspace: Workspace,
  source: Version,
  to: string,
  stamp: Stamp,
): Workspace {
  requireFreeName(workspace, source.filename, to);
  const copy = { ...source, filename: to, label: `copy of ${source.filename}` };
  const copied = withChanges(withVersion(workspace, copy, stamp), [
    ['settings', to, workspace.settings.get(source.filename) ?? null],
  ]);
  return recordStep(workspace, select(copied, copy, stamp.at), {
    ...stamp,
    label: `duplicated ${source.filename} as ${to}`,
    undoFocus: pointer(source),
    redoFocus: pointer(copy),
  });
}
