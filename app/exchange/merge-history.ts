import type { Params } from '../../shared/contract/tools/fields';
import { sameJson, withChanges } from '../workspace/changes';
import { withVersion } from '../workspace/edits';
import type { Stamp } from '../workspace/history';
import type { BundleFile, BundleVersion } from './bundle';
import { currentVersion, freeName, importedVersion, versionsOf } from '../workspace/sessions';
import {
  isLibrary,
  sessionKey,
  type Change,
  type Settings,
  type Version,
  type Workspace,
} from '../workspace/state';

/** A bundle's file whose texts have been stored. */
export interface StoredFile extends BundleFile {
  versions: (BundleVersion & { sha1: string })[];
}

/** Our presets, and those of theirs that we lack, under free names. */
function joinPresets(ours: Settings['presets'], theirs: Settings['presets']): Settings['presets'] {
  return theirs.reduce((presets, { name, params }) => {
    const holdsOther = (tried: string) =>
      presets.some((preset) => preset.name === tried && !sameJson(preset.params, params));
    const free = freeName(name, holdsOther);
    return presets.some((preset) => preset.name === free)
      ? presets
      : [...presets, { name: free, params }];
  }, ours);
}

/** Our values stand. Theirs, where they differ, become a preset. */
function joinSettings(ours: Settings | undefined, theirs: Settings): Settings {
  if (!ours) return theirs;
  const params: Params = Object.fromEntries(
    Object.entries(theirs.values).map(([path, { value }]) => [path, value]),
  );
  const differ = Object.keys(params).length > 0 && !sameJson(ours.values, theirs.values);
  const presets = differ
    ? [...theirs.presets, { name: 'Imported values', params }]
    : theirs.presets;
  return { ...ours, presets: joinPresets(ours.presets, presets) };
}

/** Adds the versions, presets and scores that the workspace lacks. What is here stays in effect. */
export function mergeFile(workspace: Workspace, file: StoredFile, stamp: Stamp): Workspace {
  const { filename, settings, orbit } = file;
  const inForce = isLibrary(filename) ? importedVersion(workspace, filename) : undefined;
  const changes: Change[] = [];
  for (const {
    sha1,
    label,
    author = stamp.actor,
    createdAt = stamp.at,
    usage,
    ...rest
  } of file.versions) {
    const compiles = inForce && createdAt >= inForce.createdAt ? null : rest.compiles;
    const version: Version = { filename, sha1, label, compiles, author, createdAt };
    if (!workspace.versions.has(sessionKey(version)))
      changes.push(['versions', sessionKey(version), version]);
    if (usage && !workspace.usage.has(sha1)) changes.push(['usage', sha1, { ...usage, filename }]);
  }

  const theirTexts = new Set(file.versions.map(({ sha1 }) => sha1));
  const theyHaveAll = versionsOf(workspace, filename).every(({ sha1 }) => theirTexts.has(sha1));
  const shown = theyHaveAll ? file.versions[file.current] : currentVersion(workspace, filename);
  if (shown) changes.push(['shown', filename, shown.sha1]);
  if (settings)
    changes.push(['settings', filename, joinSettings(workspace.settings.get(filename), settings)]);
  if (orbit && !workspace.orbits.has(filename)) changes.push(['orbits', filename, orbit]);
  return withChanges(workspace, changes);
}

/** Makes a file from disk the current text of its name, as a submit would, and takes its values. */
export function updateFile(workspace: Workspace, file: StoredFile, stamp: Stamp): Workspace {
  const { filename, settings } = file;
  const fresh = file.versions[file.current];
  if (!fresh) return workspace;
  const isKnown = importedVersion(workspace, filename)?.sha1 === fresh.sha1;
  const changes: Change[] = [['shown', filename, fresh.sha1]];
  if (settings) {
    const presets = joinPresets(workspace.settings.get(filename)?.presets ?? [], settings.presets);
    changes.push(['settings', filename, { ...settings, presets }]);
  }
  return withChanges(
    isKnown ? workspace : withVersion(workspace, { ...fresh, filename }, stamp),
    changes,
  );
}
