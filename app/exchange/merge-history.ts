import type { Params } from '../../shared/contract/tools/fields';
import { sameJson, withChanges } from '../workspace/changes';
import { isCommitted } from '../workspace/edits';
import { lastNumber, withVersions } from '../workspace/versions';
import type { BundleFile, BundleVersion } from './bundle';
import { freeName } from '../../shared/contract/filenames';
import {
  currentVersion,
  findVersion,
  importedVersion,
  latestCommit,
  versionsOf,
} from '../workspace/sessions';
import {
  isLibrary,
  versionKey,
  type Change,
  type Settings,
  type Stamp,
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

/**
 * Gives each version of theirs its row here: ours, where we have that text as often as they have had
 * it so far, and otherwise a new one, under its own number if that is free.
 */
function matchVersions(workspace: Workspace, { filename, versions }: StoredFile, stamp: Stamp) {
  const unmatched = new Map<string, Version[]>();
  for (const version of versionsOf(workspace, filename)) {
    unmatched.set(version.sha1, [...(unmatched.get(version.sha1) ?? []), version]);
  }
  const numbers = new Map<number, number>();
  const ourLast = unmatched.size > 0 ? lastNumber(workspace, filename) : 0;
  let lastGiven = 0;
  const matched = versions.map((theirs, index): Version => {
    const { sha1, label, compiles, kept, author = stamp.actor, createdAt = stamp.at } = theirs;
    const { number: wanted = index + 1, parent: theirParent = index, origin } = theirs;
    const isFree = wanted > lastGiven && !findVersion(workspace, { filename, number: wanted });
    const ours = unmatched.get(sha1)?.shift();
    const number = ours?.number ?? (lastGiven = isFree ? wanted : Math.max(ourLast, lastGiven) + 1);
    numbers.set(wanted, number);
    const parent =
      (theirParent && numbers.get(theirParent)) || (ourLast === 0 && theirParent) || null;
    return (
      ours ?? {
        filename,
        sha1,
        number,
        parent,
        label,
        compiles,
        author,
        createdAt,
        ...(kept && { kept }),
        ...(origin !== undefined && { origin }),
      }
    );
  });
  return { matched, theyHaveAll: [...unmatched.values()].every((left) => left.length === 0) };
}

/** Adds the versions, presets and scores that the workspace lacks. What is here stays in effect. */
export function mergeFile(workspace: Workspace, file: StoredFile, stamp: Stamp): Workspace {
  const { filename, settings, orbit } = file;
  const { matched, theyHaveAll } = matchVersions(workspace, file, stamp);
  const takesTheirs = theyHaveAll && !(isLibrary(filename) && importedVersion(workspace, filename));
  const ourLatest = latestCommit(workspace, filename)?.number ?? 0;
  const changes = matched
    .filter((version) => !findVersion(workspace, version))
    .map((version): Change => {
      const isSetAside = !takesTheirs && version.number > ourLatest;
      return ['versions', versionKey(version), isSetAside ? { ...version, kept: true } : version];
    });
  for (const { sha1, usage } of file.versions) {
    if (usage && !workspace.usage.has(sha1)) changes.push(['usage', sha1, { ...usage, filename }]);
  }

  const shown = takesTheirs ? matched[file.current] : currentVersion(workspace, filename);
  if (shown) changes.push(['shown', filename, shown.number]);
  const last = matched.reduce((most, { number }) => Math.max(most, number), 0);
  if (last > lastNumber(workspace, filename) || !currentVersion(workspace, filename))
    changes.push(['numbers', filename, last]);
  if (settings)
    changes.push(['settings', filename, joinSettings(workspace.settings.get(filename), settings)]);
  if (orbit && !workspace.orbits.has(filename)) changes.push(['orbits', filename, orbit]);
  return withChanges(workspace, changes);
}

/** Makes files from disk the current texts of their names, as a submit would, and takes their values. */
export function updateFiles(workspace: Workspace, files: StoredFile[], stamp: Stamp): Workspace {
  const fresh = files.flatMap(({ filename, versions, current }) =>
    versions
      .slice(current, current + 1)
      .map(({ sha1, label, compiles, origin }) => ({ filename, sha1, label, compiles, origin })),
  );
  const changes = files.flatMap(({ filename, settings }): Change[] => {
    if (!settings) return [];
    const presets = joinPresets(workspace.settings.get(filename)?.presets ?? [], settings.presets);
    return [['settings', filename, { ...settings, presets }]];
  });
  const changed = fresh.filter((version) => !isCommitted(workspace, version));
  return withChanges(withVersions(workspace, changed, stamp), changes);
}
