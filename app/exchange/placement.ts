import { baseName, numberedName } from '../../shared/contract/filenames';
import { computeSha1 } from '../../shared/engine/sha1';
import { sameJson } from '../workspace/changes';
import { currentText, type Bundle, type BundleFile } from './bundle';
import {
  followRenames,
  findReferences,
  type Renames,
} from '../../shared/engine/compiler/syntax/references';
import { findVersion, importedVersion, isImportable, versionsOf } from '../workspace/sessions';
import { isLibrary, settingsOf, type Workspace } from '../workspace/state';

/**
 * When a file may keep a name that is taken. `same`: only if it sounds as the file here does, which
 * a link needs. `kin`: if the two have a version in common, as a backup and its workspace do.
 */
export type NameSharing = 'same' | 'kin';

/** Each file after those that it imports, so that it is compared with their names settled. */
function importsFirst(files: BundleFile[]): BundleFile[] {
  const seen = new Set<BundleFile>();
  const visit = (file: BundleFile): BundleFile[] => {
    if (seen.has(file)) return [];
    seen.add(file);
    const named = findReferences(currentText(file)).files.map(baseName);
    const imported =
      named.length > 0 ? files.filter(({ filename }) => named.includes(baseName(filename))) : [];
    return [...imported.flatMap(visit), file];
  };
  return files.flatMap(visit);
}

async function mayShareName(
  workspace: Workspace,
  filename: string,
  file: BundleFile,
  kinship: NameSharing,
  follow: (text: string) => string,
): Promise<boolean> {
  if (versionsOf(workspace, filename).length === 0) return true;
  if (kinship === 'same') {
    const { values, voices } = settingsOf(workspace, filename);
    const theirs = file.settings ?? { values, voices };
    return (
      importedVersion(workspace, filename)?.sha1 ===
        (await computeSha1(follow(currentText(file)))) &&
      sameJson([values, voices], [theirs.values, theirs.voices])
    );
  }
  const inForce =
    isLibrary(filename) &&
    [...file.versions, ...file.versions.slice(0, file.current + 1)].findLast(isImportable);
  for (const { text } of inForce ? [inForce] : file.versions) {
    // A library must match with its imports renamed; a patch may also match as it was written.
    for (const form of new Set(inForce ? [follow(text)] : [text, follow(text)])) {
      if (findVersion(workspace, { filename, sha1: await computeSha1(form) })) return true;
    }
  }
  return false;
}

/** Moves each name on to its next number until it fits, and tells whether any moved. */
async function numberUntilFree<Item>(
  items: [name: string, item: Item][],
  renames: Map<string, string>,
  fits: (name: string, item: Item) => Promise<boolean>,
): Promise<boolean> {
  const taken = new Set([...items.map(([name]) => name), ...renames.values()]);
  let moved = false;
  for (const [wanted, item] of items) {
    for (let n = 1; !(await fits(renames.get(wanted) ?? wanted, item)); moved = true) {
      while (taken.has(numberedName(wanted, n))) n++;
      renames.set(wanted, numberedName(wanted, n));
      taken.add(numberedName(wanted, n));
    }
  }
  return moved;
}

/**
 * New names for whatever in a bundle would replace something else. Placing the same bundle again
 * finds the same names, so it adds nothing twice.
 */
export async function chooseNames(
  workspace: Workspace,
  bundle: Bundle,
  kinship: NameSharing,
): Promise<{ files: Renames; sounds: Renames }> {
  const [files, sounds] = [new Map<string, string>(), new Map<string, string>()];
  await numberUntilFree(
    bundle.sounds.map(({ name, bytes }) => [name, bytes]),
    sounds,
    async (name, bytes) =>
      !workspace.sounds.has(name) ||
      workspace.sounds.get(name)?.sha1 === (await computeSha1(bytes)),
  );

  const among = bundle.files.map(({ filename }) => filename);
  const follow = (text: string) => followRenames(text, { among, files, sounds });
  const ordered = importsFirst(bundle.files).map((file): [string, BundleFile] => [
    file.filename,
    file,
  ]);
  // Libraries that import each other need another round, since a new name changes the other's text.
  while (
    await numberUntilFree(ordered, files, (name, file) =>
      mayShareName(workspace, name, file, kinship, follow),
    )
  );
  return { files, sounds };
}
