import { Failure } from '../../shared/contract/errors';
import { numberedName } from '../../shared/contract/filenames';
import { isLibrary, sessionKey, type Session, type Version, type Workspace } from './state';

type Files = ReadonlyMap<string, readonly Version[]>;
const indexes = new WeakMap<Workspace['versions'], Files>();

/** Each file's versions, oldest first. A file exists while it has one. */
export function versionsByFile({ versions }: Workspace): Files {
  const known = indexes.get(versions);
  if (known) return known;
  const files = new Map<string, Version[]>();
  for (const version of [...versions.values()].sort((a, b) => a.createdAt - b.createdAt)) {
    const siblings = files.get(version.filename);
    if (siblings) siblings.push(version);
    else files.set(version.filename, [version]);
  }
  indexes.set(versions, files);
  return files;
}

/** A file's versions, oldest first; none where there is no such file. */
export function versionsOf(workspace: Workspace, filename: string): readonly Version[] {
  return versionsByFile(workspace).get(filename) ?? [];
}

/** The version of a file that holds a text. */
export function findVersion(workspace: Workspace, session: Session): Version | undefined {
  return workspace.versions.get(sessionKey(session));
}

/** The version that a file shows and that an edit builds on. */
export function currentVersion(workspace: Workspace, filename: string): Version | undefined {
  const sha1 = workspace.shown.get(filename) ?? '';
  const shown = workspace.versions.get(sessionKey({ sha1, filename }));
  return shown ?? versionsOf(workspace, filename).at(-1);
}

/** The text that an `import` or a `component` of this name reads. */
export function importedVersion(workspace: Workspace, filename: string): Version | undefined {
  return isLibrary(filename)
    ? versionsOf(workspace, filename).findLast((version) => version.compiles)
    : currentVersion(workspace, filename);
}

/** The current version of the selected file. */
export function activeSession(workspace: Workspace): Version | undefined {
  const { selected } = workspace.head;
  return selected === null ? undefined : currentVersion(workspace, selected);
}

/** What plays and renders: the active session, or the last patch while a library is selected. */
export function activePatch(workspace: Workspace): Version | undefined {
  const { selected, lastPatch } = workspace.head;
  if (selected === null || !isLibrary(selected)) return activeSession(workspace);
  return lastPatch === null ? undefined : currentVersion(workspace, lastPatch);
}

/** A text that several files share means the one in which it was last used. */
export function findVersionByText(workspace: Workspace, sha1: string): Version | undefined {
  const inFile = (filename = '') => workspace.versions.get(sessionKey({ sha1, filename }));
  return (
    inFile(workspace.usage.get(sha1)?.filename) ??
    [...versionsByFile(workspace).keys()].map(inFile).findLast(Boolean)
  );
}

/** The arguments by which a call names a session. */
export interface SessionQuery {
  sha1?: string | undefined;
  filename?: string | undefined;
}

/** The session that a call's arguments name; with neither, the one that `fallback` gives. */
export function requireSession(
  workspace: Workspace,
  { sha1, filename }: SessionQuery,
  fallback = activeSession,
): Version {
  const missing = (message: string, hint = 'list_sessions shows what there is.'): never => {
    throw new Failure('not_found', message, hint);
  };
  if (filename !== undefined) {
    const current = currentVersion(workspace, filename) ?? missing(`There is no ${filename}.`);
    if (sha1 === undefined) return current;
    const version = workspace.versions.get(sessionKey({ sha1, filename }));
    return version ?? missing(`${filename} has no version ${sha1}.`);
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
  return inForce ? versions.slice(versions.indexOf(inForce)) : versions;
}

/** Each text once, in display order. */
export function listSessions(workspace: Workspace, onlyIn?: string): Version[] {
  const byText = new Map<string, Version>();
  const newest = new Map<string, number>();
  for (const filename of onlyIn === undefined ? versionsByFile(workspace).keys() : [onlyIn]) {
    for (const version of listedVersions(workspace, filename)) {
      const { sha1, createdAt } = version;
      if (byText.get(sha1)?.filename !== workspace.usage.get(sha1)?.filename || !byText.has(sha1)) {
        byText.set(sha1, version);
      }
      newest.set(sha1, Math.max(createdAt, newest.get(sha1) ?? 0));
    }
  }
  const byTime = (a: Version, b: Version) => (newest.get(b.sha1) ?? 0) - (newest.get(a.sha1) ?? 0);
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

/** `name.dsp` if that is free, else `name 2.dsp`, `name 3.dsp`, … */
export function freeName(wanted: string, isTaken: (name: string) => boolean): string {
  let n = 1;
  while (isTaken(numberedName(wanted, n))) n++;
  return numberedName(wanted, n);
}
