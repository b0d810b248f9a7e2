import { createResolver, nameFor, type FileTree, type Reference, type Resolution } from './resolve';
import type { Source } from './service';
import { standardLibraries } from './standard';
import { readNames, replaceNames, type WrittenName } from './syntax/references';

/** A reference with what it means. */
export interface Link {
  reference: Reference;
  resolution: Resolution;
}

/** The paths that a source may reach. */
export function treeOf({ files, sounds, projects }: Source): FileTree {
  return { files: Object.keys(files), sounds, projects };
}

/**
 * All that a source names, directly or not, found without compiling it. That may be more than the
 * compiler reads, since it skips what is unused. A library that hides a standard one counts as
 * soon as any standard library is named.
 */
export function findDependencies(
  source: Source,
  resolve = createResolver(treeOf(source)),
): { files: string[]; sounds: string[]; links: Link[] } {
  const patch = source.filename;
  const [files, sounds] = [new Set([patch]), new Set<string>()];
  const links: Link[] = [];
  let usesStandard = false;

  function follow(named: Omit<Reference, 'patch'>): void {
    const reference = { ...named, patch };
    const resolution = resolve({ ...reference, read: files });
    if (named.from || resolution.found === 'file') links.push({ reference, resolution });
    if (resolution.found === 'file') (named.kind === 'sound' ? sounds : files).add(resolution.path);
    if (resolution.found !== 'standard' || usesStandard) return;
    usesStandard = true;
    for (const name of standardLibraries) follow({ kind: 'source', name, from: '' });
  }

  // A set's iterator also visits what is added on the way.
  for (const from of files) {
    const code = from === patch ? source.code : (source.files[from] ?? '');
    for (const { kind, name } of readNames(code, from)) follow({ kind, name, from });
  }
  return { files: [...files].slice(1), sounds: [...sounds], links };
}

/**
 * Gives the function that makes a text follow files and sounds that move (new paths by old). It
 * takes the text with the old paths of its file and of the patch that reads it. It rewrites each
 * name that would no longer mean what it meant, and no other.
 */
export function createMover(
  before: FileTree,
  moves: ReadonlyMap<string, string>,
  projectsAfter = before.projects,
) {
  const moved = (path: string) => moves.get(path) ?? path;
  const [files, sounds] = [[...before.files], [...(before.sounds ?? [])]];
  const after = { files: files.map(moved), sounds: sounds.map(moved), projects: projectsAfter };
  const resolveBefore = createResolver({ files, sounds, projects: before.projects });
  const resolveAfter = createResolver(after);
  // Outside projects a name may depend on which files were read first, so both orders must agree.
  const orders = [after.files, after.files.toReversed()];

  return (code: string, from: string, patch = from): string => {
    const follow = ({ kind, name }: WrittenName) => {
      const directly = resolveBefore({ kind, name, from, patch, read: [from] });
      const meant = directly.found
        ? directly
        : resolveBefore({ kind, name, from, patch, read: [from, ...files] });
      if (meant.found !== 'file') return name;
      const reference = { kind, name, from: moved(from), patch: moved(patch) };
      // A name that needed no other file to be read first must not come to need one.
      const holds = (directly.found ? [[reference.from], ...orders] : orders).every((read) => {
        const means = resolveAfter({ ...reference, read });
        // A name that Faust itself could follow must not come to rely on a wider search.
        return (
          means.found === 'file' && means.path === moved(meant.path) && (!means.note || meant.note)
        );
      });
      return holds ? name : nameFor(moved(meant.path), reference, projectsAfter);
    };
    return replaceNames(code, follow, from);
  };
}
