import { namesForDisk } from '../../contract/disk-names';
import { baseName, folderOf, freeName } from '../../contract/filenames';
import { createMover, treeOf } from '../compiler/dependencies';
import { createResolver } from '../compiler/resolve';
import type { Source } from '../compiler/service';
import type { Program } from '../player/program';

/**
 * A patch with its libraries and sounds, by path in `faust/`. What lay beside or below the patch
 * keeps its place, the rest comes to lie beside it, and the names in the code follow.
 */
export function gatherFaustFiles(
  source: Source,
  { uses }: Program,
  sounds: ReadonlyMap<string, Uint8Array>,
): Map<string, string | Uint8Array> {
  const patch = source.filename;
  const tree = { ...treeOf(source), files: [patch, ...Object.keys(source.files)] };
  const resolve = createResolver(tree);
  const soundFiles = new Map(
    [...sounds].map(([name, bytes]) => {
      const meant = resolve({ kind: 'sound', name, from: patch, patch });
      return [meant.found === 'file' && !source.sounds?.includes(name) ? meant.path : name, bytes];
    }),
  );

  const home = folderOf(patch);
  const paths = [patch, ...uses, ...soundFiles.keys()];
  const wanted = new Map<string, string>();
  const taken = new Set<string>();
  for (const path of new Set([...paths.filter((it) => it.startsWith(home)), ...paths])) {
    const place = path.startsWith(home) ? path.slice(home.length) : baseName(path);
    wanted.set(
      path,
      freeName(place, (tried) => taken.has(tried)),
    );
    taken.add(wanted.get(path)!);
  }
  const safe = namesForDisk([...taken]);
  const moves = new Map([...wanted].map(([path, place]) => [path, safe.get(place) ?? place]));

  const follow = createMover(tree, moves, [{ folder: '', includePaths: [] }]);
  const textOf = (path: string) => (path === patch ? source.code : (source.files[path] ?? ''));
  return new Map(
    [...moves].map(([path, place]) => [
      `faust/${place}`,
      soundFiles.get(path) ?? follow(textOf(path), path, patch),
    ]),
  );
}
