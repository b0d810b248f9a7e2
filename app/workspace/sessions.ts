import { Failure } from '../../shared/contract/errors';
import { isSongName } from '../../shared/contract/project-files';
import { commitId, isLibrary, isPatch, versionKey, type Version, type Workspace } from './state';

type Files = ReadonlyMap<string, readonly Version[]>;
const indexes = new WeakMap<Workspace['versions'], Files>();

/** Each file's versions, by their numbers. A file exists while it has one. */
export function versionsByFile({ versions }: Workspace): Files {
  const known = indexes.get(versions);
  if (known) return known;
  const files = new Map<string, Version[]>();
  for (const version of [...versions.values()].sort((a, b) => a.createdAt - b.createdAt)) {
    const siblings = files.get(version.filename);
    if (siblings) siblings.push(version);
    else files.set(version.filename, [version]);
  }
  for (const siblings of files.values()) siblings.sort((a, b) => a.number - b.number);
  indexes.set(versions, files);
  return files;
}

/** A file's versions, by their numbers; none where there is no such file. */
export function versionsOf(workspace: Workspace, filename: string): readonly Version[] {
  return versionsByFile(workspace).get(filename) ?? [];
}

/** The version of a file with this number, or else the latest that holds this text. */
export function findVersion(
  workspace: Workspace,
  { filename, sha1, number }: SessionQuery & { filename: string },
): Version | undefined {
  if (number === undefined) {
    return versionsOf(workspace, filename).findLast((version) => version.sha1 === sha1);
  }
  const version = workspace.versions.get(versionKey({ filename, number }));
  return sha1 === undefined || version?.sha1 === sha1 ? version : undefined;
}

/** The version that this one was made from, unless that has been deleted. */
export function parentOf(workspace: Workspace, { filename, parent }: Version): Version | undefined {
  return parent === null ? undefined : findVersion(workspace, { filename, number: parent });
}

/** The version that was committed last. Looking at an older one does not change it. */
export function latestCommit(workspace: Workspace, filename: string): Version | undefined {
  return versionsOf(workspace, filename).findLast(({ kept }) => !kept);
}

/** The content of a file or a sound that belongs on disk. Its `id` stays through a rename. */
export interface Commit {
  id: string;
  sha1: string;
}

/** A file's latest commit, or a sound's bytes. */
export function findCommit(workspace: Workspace, name: string): Commit | undefined {
  const version = latestCommit(workspace, name);
  if (version) return { id: commitId(version), sha1: version.sha1 };
  const sound = workspace.sounds.get(name);
  return sound && { id: sound.sha1, sha1: sound.sha1 };
}

/** Whether a file has vanished from its project's folder. It keeps its history, but is not imported. */
export function isMissingOnDisk(workspace: Workspace, name: string): boolean {
  const vanished = workspace.missing.get(name);
  return vanished !== undefined && vanished === findCommit(workspace, name)?.id;
}

/** The version that a file shows and that an edit builds on. */
export function currentVersion(workspace: Workspace, filename: string): Version | undefined {
  return (
    findVersion(workspace, { filename, number: workspace.shown.get(filename) }) ??
    latestCommit(workspace, filename) ??
    versionsOf(workspace, filename).at(-1)
  );
}

/** Whether a library's version may be imported: it is neither broken, nor unchecked typing. */
export const isImportable = ({ compiles, kept }: Pick<Version, 'compiles' | 'kept'>): boolean =>
  compiles ?? !kept;

/**
 * The text that an `import` or a `component` of this name reads: the current one. Where that is a
 * library that may not be imported, its nearest ancestor that may, or else the newest version that may.
 */
export function importedVersion(workspace: Workspace, filename: string): Version | undefined {
  if (isMissingOnDisk(workspace, filename)) return undefined;
  let version = currentVersion(workspace, filename);
  if (!isLibrary(filename)) return version;
  while (version && !isImportable(version)) {
    const parent = parentOf(workspace, version);
    version = parent && parent.number < version.number ? parent : undefined;
  }
  return version ?? versionsOf(workspace, filename).findLast(isImportable);
}

/** The current version of the selected file. */
export function activeSession(workspace: Workspace): Version | undefined {
  const { selected } = workspace.head;
  return selected === null ? undefined : currentVersion(workspace, selected);
}

/** The active session as a reply gives it. */
export function describeSelection(workspace: Workspace): {
  sha1: string | null;
  filename: string | null;
} {
  const { sha1 = null, filename = null } = activeSession(workspace) ?? {};
  return { sha1, filename };
}

/** What plays and renders: the active session, or the last patch while a library or a song is selected. */
export function activePatch(workspace: Workspace): Version | undefined {
  const { selected, lastPatch } = workspace.head;
  if (selected === null || isPatch(selected)) return activeSession(workspace);
  return lastPatch === null ? undefined : currentVersion(workspace, lastPatch);
}

/** For a command that would otherwise act on a selected song: the arguments that mean the patch. */
export function namePatch(workspace: Workspace): { filename?: string | undefined } {
  return isSongName(workspace.head.selected ?? '')
    ? { filename: activePatch(workspace)?.filename }
    : {};
}

/** The selected song, or else the active patch: what is shared or saved unless another is named. */
export const activeWork = (workspace: Workspace): Version | undefined =>
  isSongName(workspace.head.selected ?? '') ? activeSession(workspace) : activePatch(workspace);

/** The song last used: the selected one, else the last that was, else the one most recently edited. */
export function activeSong(workspace: Workspace): Version | undefined {
  const { selected, lastSong } = workspace.head;
  const songs = [...versionsByFile(workspace).keys()].filter(isSongName);
  const used = [selected, lastSong].find((name) => name && songs.includes(name));
  return (used ? [used] : songs)
    .map((name) => currentVersion(workspace, name))
    .sort((a, b) => (a?.createdAt ?? 0) - (b?.createdAt ?? 0))
    .at(-1);
}

/** A text that several files share means the one in which it was last used. */
export function findVersionByText(workspace: Workspace, sha1: string): Version | undefined {
  const inFile = (filename = '') => findVersion(workspace, { sha1, filename });
  return (
    inFile(workspace.usage.get(sha1)?.filename) ??
    [...versionsByFile(workspace).keys()].map(inFile).findLast(Boolean)
  );
}

/** The arguments by which a call names a session. */
export interface SessionQuery {
  sha1?: string | undefined;
  filename?: string | undefined;
  /** Picks one of the versions of `filename`. */
  number?: number | undefined;
}

/** A project's file is often named by its path on disk, or by the end of its name in the workspace. */
function suggestFiles(workspace: Workspace, asked: string): string | undefined {
  const path = `/${asked.replaceAll('\\', '/').replace(/^\.\//, '')}`;
  const meant = [...versionsByFile(workspace).keys()].filter(
    (name) => `/${name}`.endsWith(path) || path.endsWith(`/${name}`),
  );
  return meant.length > 0 ? `Did you mean ${meant.slice(0, 3).join(' or ')}?` : undefined;
}

/** The session that a call's arguments name; with neither, the one that `fallback` gives. */
export function requireSession(
  workspace: Workspace,
  { sha1, filename, number }: SessionQuery,
  fallback = activeSession,
): Version {
  const missing = (message: string, hint = 'list_sessions shows what there is.'): never => {
    throw new Failure('not_found', message, hint);
  };
  if (filename !== undefined) {
    const current =
      currentVersion(workspace, filename) ??
      missing(`There is no ${filename}.`, suggestFiles(workspace, filename));
    if (sha1 === undefined && number === undefined) return current;
    const version = findVersion(workspace, { sha1, filename, number });
    return (
      version ??
      missing(
        `${filename} has no version ${[number, sha1].filter(Boolean).join(' with the text ')}.`,
      )
    );
  }
  if (number !== undefined) {
    throw new Failure(
      'invalid_args',
      'Versions are numbered within their file.',
      'Give `filename` with `number`.',
    );
  }
  if (sha1 !== undefined) {
    return findVersionByText(workspace, sha1) ?? missing(`There is no session ${sha1}.`);
  }
  return (
    fallback(workspace) ??
    missing('No patch is selected.', 'Submit one, or pick one with list_sessions and set_session.')
  );
}

/** A library's new text replaces the old, which stays only in the rail. */
function listedVersions(workspace: Workspace, filename: string): readonly Version[] {
  const versions = versionsOf(workspace, filename);
  const inForce = isLibrary(filename) && importedVersion(workspace, filename);
  return inForce ? versions.filter(({ createdAt }) => createdAt >= inForce.createdAt) : versions;
}

/** Each text once, as its latest version, in display order. */
export function listSessions(workspace: Workspace, onlyIn?: string): Version[] {
  const byText = new Map<string, Version>();
  const newest = new Map<string, number>();
  for (const filename of onlyIn === undefined ? versionsByFile(workspace).keys() : [onlyIn]) {
    for (const version of listedVersions(workspace, filename)) {
      const { sha1, createdAt } = version;
      const listedIn = byText.get(sha1)?.filename ?? filename;
      if (listedIn === filename || listedIn !== workspace.usage.get(sha1)?.filename) {
        byText.set(sha1, version);
      }
      newest.set(sha1, Math.max(createdAt, newest.get(sha1) ?? 0));
    }
  }
  // A version that a redo brings back may share its time with one that was added meanwhile.
  const byTime = (a: Version, b: Version) =>
    (newest.get(b.sha1) ?? 0) - (newest.get(a.sha1) ?? 0) || b.number - a.number;
  const byUsage = (a: Version, b: Version) => {
    const [first, second] = [usageOf(workspace, a), usageOf(workspace, b)];
    return second.score - first.score || second.usedAt - first.usedAt || byTime(a, b);
  };
  return [...byText.values()].sort(workspace.head.order === 'usage' ? byUsage : byTime);
}

/** How much a version's text has been used, and when last. */
export function usageOf(workspace: Workspace, version: Version): { score: number; usedAt: number } {
  return workspace.usage.get(version.sha1) ?? { score: 0, usedAt: version.createdAt };
}
