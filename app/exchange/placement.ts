import { baseName, numberedName } from '../../shared/contract/filenames';
import { computeSha1 } from '../../shared/engine/sha1';
import { sameJson } from '../workspace/changes';
import {
  currentText,
  followMoves,
  listNames,
  moveFolder,
  moveInBundle,
  type Bundle,
  type BundleFile,
} from './bundle';
import { findReferences } from '../../shared/engine/compiler/syntax/references';
import { namesInFolder, numberedProject } from '../workspace/projects';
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
    const named = findReferences(currentText(file), file.filename).files.map(baseName);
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
  sharing: NameSharing,
  follow: (text: string) => string,
): Promise<boolean> {
  if (versionsOf(workspace, filename).length === 0) return true;
  if (sharing === 'same') {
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
async function chooseNames(workspace: Workspace, bundle: Bundle, sharing: NameSharing) {
  const moves = new Map<string, string>();
  await numberUntilFree(
    bundle.sounds.map(({ name, bytes }) => [name, bytes]),
    moves,
    async (name, bytes) =>
      !workspace.sounds.has(name) ||
      workspace.sounds.get(name)?.sha1 === (await computeSha1(bytes)),
  );

  const ordered = importsFirst(bundle.files).map((file): [string, BundleFile] => [
    file.filename,
    file,
  ]);
  let follower = { names: '', follow: followMoves(bundle, new Map()) };
  const fits = (name: string, file: BundleFile) => {
    const names = [...moves.values()].join('\n');
    if (names !== follower.names) follower = { names, follow: followMoves(bundle, new Map(moves)) };
    const { follow } = follower;
    return mayShareName(workspace, name, file, sharing, (text) => follow(text, file.filename));
  };
  // Libraries that import each other need another round, since a new name changes the other's text.
  while (await numberUntilFree(ordered, moves, fits));
  return moves;
}

const sayMoved = ([old, name]: [string, string]) =>
  `${old} came in as ${name}, since its name was taken.`;

/** The bundle with a number added to each name that would replace something else. */
export async function numberClashes(workspace: Workspace, given: Bundle, sharing: NameSharing) {
  const moves = await chooseNames(workspace, given, sharing);
  const bundle = moveInBundle(given, moves);
  // A version that is here already stays as it is, and gets no copy with rewritten imports.
  for (const [index, file] of sharing === 'kin' && moves.size > 0 ? bundle.files.entries() : []) {
    for (const [at, version] of given.files[index]?.versions.entries() ?? []) {
      const session = { filename: file.filename, sha1: await computeSha1(version.text) };
      if (findVersion(workspace, session)) file.versions[at] = version;
    }
  }
  return { bundle, warnings: [...moves].map(sayMoved) };
}

/** Whether a bundle's project may have this name: it is free, or that of the same project here. */
async function mayShareFolder(
  workspace: Workspace,
  bundle: Bundle,
  name: string,
  sharing: NameSharing,
) {
  const here = new Set(Object.values(namesInFolder(workspace, name)).flat());
  if (here.size === 0) return true;
  const part = {
    ...bundle,
    files: bundle.files.filter(({ filename }) => filename.startsWith(`${name}/`)),
    sounds: bundle.sounds.filter((sound) => sound.name.startsWith(`${name}/`)),
  };
  const names = listNames(part);
  const known = names.filter((path) => here.has(path)).length;
  const isRelated = sharing === 'same' ? known === names.length : known > 0 || names.length === 0;
  return (
    isRelated &&
    workspace.projects.has(name) &&
    (await chooseNames(workspace, part, sharing)).size === 0
  );
}

/** The bundle with each project that would meet a stranger's folder moved whole to a numbered one. */
export async function nameProjects(workspace: Workspace, given: Bundle, sharing: NameSharing) {
  let bundle = given;
  const warnings: string[] = [];
  for (const project of given.projects ?? []) {
    for (let n = 1; ; n++) {
      const name = n === 1 ? project.name : numberedProject(project.name, n);
      if (n > 1 && listNames(bundle).some((path) => path.startsWith(`${name}/`))) continue;
      const moved = moveFolder(bundle, `${project.name}/`, `${name}/`);
      if (!(await mayShareFolder(workspace, moved, name, sharing))) continue;
      // Only one project is updated from each place.
      const isCopy = [...workspace.projects.values()].some(
        ({ origin }) => origin === project.origin,
      );
      const placed = { ...project, name, origin: isCopy ? null : project.origin };
      bundle = { ...moved, projects: bundle.projects?.map((it) => (it === project ? placed : it)) };
      if (n > 1) warnings.push(sayMoved([`${project.name}/`, `${name}/`]));
      break;
    }
  }
  return { bundle, warnings };
}
