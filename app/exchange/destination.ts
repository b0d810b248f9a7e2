// Decides where an import goes, so that it sounds as it did and changes no other patch: under its
// plain names if it can, and otherwise into a project of its own.
import { baseName, folderOf, splitExtension } from '../../shared/contract/filenames';
import { isSongName } from '../../shared/contract/project-files';
import { sayList } from '../../shared/contract/wording';
import { findDependencies } from '../../shared/engine/compiler/dependencies';
import { isAbsolute, isStandardLibrary } from '../../shared/engine/compiler/resolve';
import { computeSha1 } from '../../shared/engine/sha1';
import type { Reader } from '../services/source';
import { freeProjectName, namesInFolder, projectOf } from '../workspace/projects';
import { findVersion, versionsByFile, versionsOf } from '../workspace/sessions';
import { emptyWorkspace, isLibrary, type Workspace } from '../workspace/state';
import {
  currentText,
  listNames,
  moveFolder,
  moveInBundle,
  projectRows,
  type Bundle,
} from './bundle';
import type { Incoming } from './incoming';
import { nameProjects, numberClashes, type NameSharing } from './placement';
import { findAffected, readsTheSame, readTrialSource, tryOut } from './trial';

/** A bundle under the names that it will have. */
export interface Placed {
  bundle: Bundle;
  warnings: string[];
  /** The files and sounds of its project that must make way. */
  removed?: string[];
}

const alone = (app: Reader, bundle: Bundle) =>
  tryOut({ texts: app.texts, store: { workspace: emptyWorkspace } }, bundle);

/** Puts the files that lie in no project into one, where each name still means what it did. */
function wrapInProject(bundle: Bundle, name: string): Bundle {
  const { projects = [] } = bundle;
  const loose = listNames(bundle).filter(
    (it) => !projects.some((p) => it.startsWith(`${p.name}/`)),
  );
  const taken = new Set<string>();
  const moves = new Map<string, string>();
  for (const path of loose) {
    // A stored name may start with `../`, which would lead out of the project.
    let inside = path.replace(/(?<=^|\/)\.{0,2}(?=\/)/g, '_');
    while (taken.has(inside)) inside = `_${inside}`;
    taken.add(inside);
    moves.set(path, `${name}/${inside}`);
  }
  return moveInBundle(bundle, moves, [...projects, { name, includePaths: ['.'] }]);
}

const sayWrapped = (project: string, affected: string[]) =>
  `It came in as the project ${project}/${affected.length > 0 ? `, since it would have changed ${sayList(affected, 3)}` : ', so that it finds its own files'}.`;

/** Links and archives replace nothing. A name that is taken gets a number. */
async function placeBeside(app: Reader, incoming: Incoming, sharing: NameSharing): Promise<Placed> {
  const { workspace } = app.store;
  const named = await nameProjects(workspace, incoming.bundle, sharing);
  const { bundle, warnings } = await numberClashes(workspace, named.bundle, sharing);
  const isNew = ({ filename }: { filename: string }) => !versionsByFile(workspace).has(filename);
  const added = { ...bundle, files: bundle.files.filter(isNew) };
  const affected = await findAffected(app, await tryOut(app, added));
  const fits = async () => {
    const own = new Set(bundle.projects?.map(({ name }) => name));
    const projects = listNames(added).map((name) => projectOf(workspace, name));
    if (projects.some((project) => project !== undefined && !own.has(project))) return false;
    const [before, after] = [await alone(app, bundle), await tryOut(app, bundle)];
    for (const { filename } of added.files.filter((file) => !isLibrary(file.filename))) {
      if (!(await readsTheSame([before, filename], [after, filename]))) return false;
    }
    return true;
  };
  if (affected.length === 0 && (await fits())) {
    return { bundle, warnings: [...named.warnings, ...warnings] };
  }
  const [stem] = splitExtension(
    baseName((!bundle.head && incoming.bundle.selected) || incoming.name),
  );
  const wanted = freeProjectName(
    { ...emptyWorkspace, projects: projectRows(incoming.bundle.projects) },
    stem,
  );
  const wrapped = await nameProjects(workspace, wrapInProject(incoming.bundle, wanted), sharing);
  const project = wrapped.bundle.projects?.at(-1)?.name ?? wanted;
  return { bundle: wrapped.bundle, warnings: [sayWrapped(project, affected)] };
}

/** The folder of the workspace into which files from this place came before, if they did. */
async function findHome(workspace: Workspace, { bundle, mode, origin = '' }: Incoming) {
  const inside = (path: string) => (bundle.projects ? path.slice(path.indexOf('/') + 1) : path);
  for (const [project, row] of workspace.projects) {
    if (row.origin === null || !`${origin}/`.startsWith(`${row.origin}/`)) continue;
    const home = `${project}${origin.slice(row.origin.length)}/`;
    const { files } = namesInFolder(workspace, project);
    if (!isAbsolute(origin)) {
      // A drop does not tell where it came from, so its files must also be familiar.
      const names = new Set(bundle.files.map(({ filename }) => home + inside(filename)));
      if (files.length === names.size && files.every((name) => names.has(name))) return home;
      for (const file of bundle.files) {
        const sha1 = await computeSha1(currentText(file));
        if (findVersion(workspace, { filename: home + inside(file.filename), sha1 })) return home;
      }
    } else if (mode === 'folder') {
      if (origin === row.origin) return home;
    } else {
      const entry = inside(bundle.selected ?? '');
      const hasSiblings = files.some((name) => folderOf(name) === folderOf(home + entry));
      if (files.includes(home + entry)) return home;
      if (hasSiblings && !versionsByFile(workspace).has(entry)) return home;
    }
  }
  return undefined;
}

/** Moves a bundle into the folder of a project, which may exist. */
function placeInProject(workspace: Workspace, incoming: Incoming, home: string): Placed {
  const [name = '', ...folders] = home.split('/').slice(0, -1);
  const wrapped = incoming.bundle.projects ? incoming.bundle : wrapInProject(incoming.bundle, name);
  const [own = { name, includePaths: [] }] = wrapped.projects ?? [];
  const row = workspace.projects.get(name);
  const given = own.includePaths.map(
    (it) => [...folders, ...(it === '.' ? [] : [it])].join('/') || '.',
  );
  const project = {
    name,
    includePaths: [...new Set([...given, ...(row?.includePaths ?? [])])],
    origin: row?.origin ?? incoming.origin,
  };
  const bundle = { ...moveFolder(wrapped, `${own.name}/`, home), projects: [project] };
  if (incoming.mode !== 'folder') return { bundle, warnings: [] };

  const names = new Set(listNames(bundle));
  const { files, sounds } = namesInFolder(workspace, name);
  const wasLoaded = (file: string) => versionsOf(workspace, file).at(-1)?.origin !== undefined;
  const gone = [...files.filter(wasLoaded), ...sounds].filter((it) => !names.has(it));
  const here = new Set([...files, ...sounds]);
  const arrived = new Set([...names].filter((it) => !here.has(it)).map(baseName));
  // A library that has moved in the folder would still be found in its old place.
  const removed = gone.filter((it) => arrived.has(baseName(it)) || isStandardLibrary(baseName(it)));
  const kept = gone.filter((it) => !removed.includes(it));
  const warnings = [
    removed.length > 0 && `Removed, as in the folder: ${sayList(removed, 5)}.`,
    kept.length > 0 && `Not in the folder, but kept here: ${sayList(kept, 5)}.`,
  ];
  return { bundle, removed, warnings: warnings.filter((warning) => warning !== false) };
}

/** A file's bundle as it would lie at the top, with each sound under the name that the code gives it. */
async function withPlainNames(before: Reader, bundle: Bundle): Promise<Bundle> {
  const [project] = bundle.projects ?? [];
  const source = project && (await readTrialSource(before, bundle.selected ?? ''));
  if (!source) return bundle;
  const sounds = new Map<string, Bundle['sounds'][number]>();
  for (const { reference, resolution } of findDependencies(source).links) {
    const sound = bundle.sounds.find(
      ({ name }) => 'path' in resolution && name === resolution.path,
    );
    if (sound) sounds.set(reference.name, { ...sound, name: reference.name });
  }
  const plain = moveFolder(bundle, `${project.name}/`, '');
  return { ...plain, sounds: [...sounds.values()], projects: undefined };
}

/** A patch, a library or a sound becomes the new version of its namesake, if that harms nothing. */
async function placeAsUpdate(app: Reader, incoming: Incoming): Promise<Placed> {
  const { workspace } = app.store;
  const { bundle, origin, droppedWith = [] } = incoming;
  const before = await alone(app, bundle);
  const plain = await withPlainNames(before, bundle);
  const after = await tryOut(app, plain);
  const entry = plain.selected ?? plain.sounds[0]?.name ?? '';
  const isPatch = plain.selected !== null && !isLibrary(entry);

  const affected = await findAffected(app, after);
  const mayChange = async (patch: string) => {
    const origins = versionsOf(workspace, patch).flatMap((version) => version.origin ?? []);
    if (origins.some((it) => (isAbsolute(it) ? it === origin : droppedWith.includes(patch))))
      return true;
    if (isPatch) return false;
    // A library or a sound that is given by itself is meant for the patches that use it.
    const source = await readTrialSource(after, patch);
    const { files = [], sounds = [] } = source ? findDependencies(source) : {};
    return [...files, ...sounds].includes(entry);
  };
  // A song brings its patches along, and they must not become versions of other work.
  const isForeign = (name: string) =>
    name !== entry && versionsOf(workspace, name).every((it) => it.origin !== origin);
  const isTaken = (name: string) => versionsByFile(workspace).has(name) && !isLibrary(name);
  const harmed = isSongName(entry)
    ? after.changed.filter((it) => isTaken(it) && isForeign(it))
    : [];
  for (const patch of affected) if (!(await mayChange(patch))) harmed.push(patch);

  const fits =
    harmed.length === 0 &&
    !(bundle.projects && entry.includes('/')) &&
    listNames(plain).every((name) => projectOf(workspace, name) === undefined) &&
    (!isPatch || (await readsTheSame([before, bundle.selected ?? ''], [after, entry])));
  if (fits || plain.selected === null) {
    const replaced = after.changed.filter((name) => workspace.sounds.has(name));
    const warnings = [
      affected.length > 0 && `This changes the sound of ${sayList(affected, 20)}.`,
      replaced.length > 0 &&
        `It replaced the stored ${sayList(replaced, 5)}; undo brings that back.`,
    ];
    return { bundle: plain, warnings: warnings.filter((warning) => warning !== false) };
  }
  const wanted = bundle.projects?.[0]?.name ?? splitExtension(baseName(entry))[0];
  const project = freeProjectName(workspace, wanted);
  const placed = placeInProject(workspace, incoming, `${project}/`);
  return { ...placed, warnings: [sayWrapped(project, harmed)] };
}

/** Gives what comes in its names in the workspace. */
export async function placeIncoming(app: Reader, incoming: Incoming): Promise<Placed> {
  const { workspace } = app.store;
  const { mode, bundle } = incoming;
  if (mode === 'same' || mode === 'kin') return placeBeside(app, incoming, mode);
  if (
    mode === 'update' &&
    incoming.keepsNamesake &&
    (bundle.selected === null || isLibrary(incoming.name) || isSongName(incoming.name))
  ) {
    const plain = await withPlainNames(await alone(app, bundle), bundle);
    return placeBeside(app, { ...incoming, bundle: plain }, 'same');
  }
  const home = incoming.origin === undefined ? undefined : await findHome(workspace, incoming);
  if (home === undefined && mode === 'update') return placeAsUpdate(app, incoming);
  const wanted = bundle.projects?.[0]?.name ?? splitExtension(incoming.name)[0];
  return placeInProject(workspace, incoming, home ?? `${freeProjectName(workspace, wanted)}/`);
}
