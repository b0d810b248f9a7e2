// Tries an import out, to see what each patch would read afterwards. Nothing is compiled or stored.
import { baseName } from '../../shared/contract/filenames';
import { findDependencies } from '../../shared/engine/compiler/dependencies';
import { foldName, isStandardLibrary } from '../../shared/engine/compiler/resolve';
import type { Source } from '../../shared/engine/compiler/service';
import { computeSha1 } from '../../shared/engine/sha1';
import { readSource, type Reader } from '../services/source';
import { withChanges } from '../workspace/changes';
import { currentVersion, importedVersion, versionsByFile } from '../workspace/sessions';
import { isLibrary, person, type Change } from '../workspace/state';
import { withVersions } from '../workspace/versions';
import { currentText, projectRows, type Bundle } from './bundle';

/** A workspace as it would be with a bundle's current texts, and the names whose content would change. */
export async function tryOut(
  { store: { workspace }, texts }: Reader,
  { files, sounds, projects }: Bundle,
): Promise<Reader & { changed: string[] }> {
  const added = new Map<string, string>();
  const versions = [];
  for (const file of files) {
    const [filename, sha1] = [file.filename, await computeSha1(currentText(file))];
    added.set(sha1, currentText(file));
    if (importedVersion(workspace, filename)?.sha1 === sha1) continue;
    versions.push({ filename, sha1, label: '', compiles: true });
  }
  const rows: Change[] = [];
  for (const { name, bytes } of sounds) {
    const sha1 = await computeSha1(bytes);
    if (workspace.sounds.get(name)?.sha1 === sha1) continue;
    rows.push(['sounds', name, { sha1, durationMs: 0, channels: 0 }]);
  }
  const changed = [...versions.map(({ filename }) => filename), ...rows.map(([, name]) => name)];
  for (const [name, row] of projectRows(projects)) rows.push(['projects', name, row]);
  const stamp = { actor: person, at: 0 };
  return {
    store: { workspace: withVersions(withChanges(workspace, rows), versions, stamp) },
    texts: { get: async (sha1) => added.get(sha1) ?? texts.get(sha1) },
    changed,
  };
}

/** A file's current text with all that it may import; null if that text is damaged. */
export async function readTrialSource(trial: Reader, filename: string): Promise<Source | null> {
  const sha1 = currentVersion(trial.store.workspace, filename)?.sha1 ?? '';
  const code = await trial.texts.get(sha1).catch(() => null);
  return code === null ? null : readSource(trial, filename, code);
}

/** The content that each name in a source and its imports stands for, wherever the files lie. */
function listMeanings({ store: { workspace } }: Reader, source: Source): Map<string, string> {
  const contentOf = (path: string) =>
    (workspace.sounds.get(path) ?? importedVersion(workspace, path))?.sha1 ?? '';
  const meanings = new Map<string, string>();
  for (const { reference, resolution } of findDependencies(source).links) {
    const { from, kind, name } = reference;
    if (resolution.found === null) continue;
    const content = resolution.found === 'file' ? contentOf(resolution.path) : 'standard';
    const key = JSON.stringify([from && contentOf(from), kind, name]);
    meanings.set(key, (meanings.get(key) ?? '') + content);
  }
  return meanings;
}

/** Whether a file reads the same in two workspaces. What it lacked in the first, it may gain. */
export async function readsTheSame(
  [before, name]: [Reader, string],
  [after, newName]: [Reader, string],
): Promise<boolean> {
  const [old, fresh] = [await readTrialSource(before, name), await readTrialSource(after, newName)];
  if (!old || !fresh) return true;
  const [meant, means] = [listMeanings(before, old), listMeanings(after, fresh)];
  // A standard library's own imports, which have no file, are listed only where they are hidden.
  const hidden = [...means.keys()].filter((key) => key.startsWith('[""'));
  return [...meant.keys(), ...hidden].every((key) => meant.get(key) === means.get(key));
}

/** The patches of a workspace that would read something else after a trial, but for those replaced. */
export async function findAffected(
  before: Reader,
  after: Reader & { changed: string[] },
): Promise<string[]> {
  const { workspace } = before.store;
  const files = [...versionsByFile(workspace).keys()];
  const filenameOf = (path: string) => baseName(foldName(path));
  const known = new Set([...files, ...workspace.sounds.keys()].map(filenameOf));
  // A name can come to mean another file only if the two end alike.
  const suspects = after.changed
    .map(filenameOf)
    .filter((it) => known.has(it) || isStandardLibrary(it));
  const affected = [];
  for (const patch of suspects.length > 0 ? files : []) {
    if (isLibrary(patch) || after.changed.includes(patch)) continue;
    const source = await readTrialSource(after, patch);
    const reached = source ? [source.code, ...Object.entries(source.files).flat()] : [];
    const text = reached.join('\n').normalize().toLowerCase();
    if (!suspects.some((name) => text.includes(name))) continue;
    if (!(await readsTheSame([before, patch], [after, patch]))) affected.push(patch);
  }
  return affected;
}
