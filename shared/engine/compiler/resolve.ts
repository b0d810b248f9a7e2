import { folderOf, baseName, normalizeName } from '../../contract/filenames';
import { findStandardLibrary, standardLibraries } from './standard';

/** A folder whose files find each other first. Its folders are whole paths that end in `/`. */
export interface Project {
  /** Empty for files that were gathered from a disk one by one, where no folder is known whole. */
  folder: string;
  includePaths: readonly string[];
}

/** The paths that exist: those of a workspace, or absolute ones on a disk. */
export interface FileTree {
  files: Iterable<string>;
  sounds?: Iterable<string> | undefined;
  projects?: readonly Project[] | undefined;
}

/** A name in `import`, `library` or `component` (a `source`), or in `soundfile` (a `sound`). */
export interface Reference {
  kind: 'source' | 'sound';
  /** As written. */
  name: string;
  /** The file that gives the name; empty for a standard library. */
  from: string;
  /** The file that is compiled. */
  patch: string;
  /** Outside projects, a source is last looked for beside these files, which were read before it. */
  read?: Iterable<string>;
}

/** What a reference means. A `note` tells of a match that Faust itself would not have made. */
export type Resolution =
  | { found: 'file'; path: string; note?: string }
  | { found: 'standard'; path: string }
  | {
      found: null;
      /** The places, in words. */
      searched: string[];
      /** The paths that end in the same filename. */
      namesakes: string[];
    };

/** Says what a reference means in one tree of files. */
export type Resolver = (reference: Reference) => Resolution;

/** One step of a search: a path, the standard libraries, or the one file under a folder with an ending. */
type Place = { path: string } | { standard: string } | { under: string; ending: string };

/** Whether this is a standard library's own filename. */
export const isStandardLibrary = (name: string): boolean => standardLibraries.includes(name);

/** Whether a path starts at the root of a disk. */
export const isAbsolute = (path: string): boolean => /^(?:[A-Za-z]:)?\//.test(path);

/** The project that a file lies in. */
export function projectOf(projects: FileTree['projects'], filename: string): Project | undefined {
  return projects?.find(({ folder }) => filename.startsWith(folder));
}

/** The project whose rules a reference follows: that of its file, or else that of the patch. */
export function projectFor(projects: FileTree['projects'], { from, patch }: Reference) {
  return projectOf(projects, from) ?? projectOf(projects, patch);
}

const withSlashes = (name: string) => name.replaceAll('\\', '/');
const composed = (name: string) => normalizeName(withSlashes(name)).normalize();

/** The form that a name shares with all that match it leniently. */
export const foldName = (name: string): string => composed(name).toLowerCase();

/** The ways to compare names, the strictest first. */
const folds = [(name: string) => name, composed, foldName];

/** The places in which a reference is looked for, in order. */
export function searchOrder(reference: Reference, project: Project | undefined): Place[] {
  const { kind, name, from, patch, read = [] } = reference;
  const standard = kind === 'source' ? [{ standard: name }] : [];
  const within = (folder: string) => ({ path: normalizeName(folder + name) });
  const beside = (file: string) => within(folderOf(file));
  const top = [{ path: name }, within('')];
  if (!project) {
    if (kind === 'sound') return [{ path: name }, { path: baseName(name) }];
    const besideRead = isStandardLibrary(name) ? [] : [...read].map(beside);
    return [...top, beside(patch), ...besideRead, ...standard];
  }
  const folders = [...(from ? [from, patch] : [patch]).map(folderOf), ...project.includePaths];
  // In a workspace, what lies above a project is other work, so `../` reaches it only after the rest.
  const isOutside = ({ path }: { path: string }) =>
    Number(!isAbsolute(patch) && !path.startsWith(project.folder));
  const near = isAbsolute(name)
    ? top
    : folders.map(within).sort((a, b) => isOutside(a) - isOutside(b));
  if (!from) return [...near, ...standard];
  const ending = normalizeName(name).replace(/^(?:\.{0,2}\/)+/, '');
  const anywhere = project.folder ? [{ under: project.folder, ending }] : [];
  return [...near, ...standard, ...anywhere, ...(isAbsolute(patch) ? [] : top)];
}

/** Where a project's file may be when the folders in its name are wrong. */
function lastResorts({ kind, name, from }: Reference, project: Project | undefined): Place[] {
  if (!project || !from) return [];
  const ending = baseName(withSlashes(name));
  const paths = kind === 'sound' ? [{ path: folderOf(from) + ending }, { path: ending }] : [];
  return [...(project.folder ? [{ under: project.folder, ending }] : []), ...paths];
}

/** Gives the paths that end in the same filename as a name, leniently compared. */
export function indexByFilename(paths: Iterable<string>): (name: string) => string[] {
  const index = new Map<string, string[]>();
  const keyOf = (path: string) => baseName(foldName(path));
  for (const path of [...new Set(paths)].sort()) {
    const key = keyOf(path);
    const known = index.get(key);
    if (known) known.push(path);
    else index.set(key, [path]);
  }
  return (name) => index.get(keyOf(name)) ?? [];
}

function lookIn(place: Place, paths: string[], fold: (name: string) => string): string | undefined {
  if ('standard' in place) return findStandardLibrary(fold(place.standard));
  if ('path' in place) return paths.find((path) => fold(path) === fold(place.path));
  const matches = paths.filter(
    (path) => path.startsWith(place.under) && fold(path).endsWith(`/${fold(place.ending)}`),
  );
  return matches.length === 1 ? matches[0] : undefined;
}

function describePlace(place: Place): string {
  if ('standard' in place) return 'the standard libraries';
  if ('under' in place) return `the rest of ${place.under}`;
  return folderOf(place.path) || "the workspace's top";
}

/**
 * The one rule for what a filename in Faust code means. In a project it is looked for beside the
 * file that gives it, beside the patch, in the include paths, among the standard libraries,
 * anywhere in the project, and at the top. Elsewhere: at the top, beside the patch, among the
 * standard libraries, and beside the files read so far. If that finds nothing, the search is made
 * again with `\` as `/` and either Unicode form of a letter, and then in any case.
 */
export function createResolver({ files, sounds = [], projects }: FileTree): Resolver {
  const indexes = { source: indexByFilename(files), sound: indexByFilename(sounds) };
  return (reference) => {
    const { kind, name } = reference;
    const project = projectFor(projects, reference);
    const namesakes = indexes[kind](name);
    const exact = searchOrder(reference, project);
    const lenient = searchOrder({ ...reference, name: withSlashes(name) }, project);
    const passes = [
      ...folds.map((fold, at) => ({ fold, places: at === 0 ? exact : lenient })),
      ...folds.map((fold) => ({ fold, places: lastResorts(reference, project) })),
    ];
    for (const { fold, places } of passes) {
      for (const place of places) {
        const path = lookIn(place, namesakes, fold);
        if (path === undefined) continue;
        if ('standard' in place) return { found: 'standard', path };
        if (places === exact && 'path' in place) return { found: 'file', path };
        const why =
          'under' in place ? `the only file of that name in ${place.under}` : 'the closest match';
        return { found: 'file', path, note: `"${name}" is read from ${path}, ${why}.` };
      }
    }
    return { found: null, searched: [...new Set(lenient.map(describePlace))], namesakes };
  };
}

/** The path that leads from the folder of a file to another path. */
export function relativePath(from: string, to: string): string {
  const [start, end] = [from.split('/').slice(0, -1), to.split('/')];
  let shared = 0;
  while (shared < Math.min(start.length, end.length - 1) && start[shared] === end[shared]) shared++;
  return '../'.repeat(start.length - shared) + end.slice(shared).join('/');
}

/** The name to write in place of a reference so that it means this path. */
export function nameFor(
  path: string,
  reference: Reference,
  projects: FileTree['projects'],
): string {
  return projectFor(projects, reference) ? relativePath(reference.from, path) : path;
}
