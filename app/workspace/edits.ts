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
} from './sessions';
import {
  settingsOf,
  versionKey,
  type Focus,
  type Settings,
  type Stamp,
  type Version,
  type Workspace,
} from './state';
import { withVersion, type NewVersion } from './versions';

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

/** Deletes one of a file's several versions, as one step. The others keep their numbers. */
export function deleteVersion(workspace: Workspace, version: Version, stamp: Stamp): Workspace {
  const rest = withChanges(workspace, [['versions', versionKey(version), null]]);
  return recordStep(workspace, withoutStalePointers(rest), {
    ...stamp,
    label: `deleted version ${version.number} of ${version.filename}`,
    undoFocus: focusOn(version),
  });
}
