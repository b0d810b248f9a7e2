import { Failure } from '../../shared/contract/errors';
import { baseName, folderOf, normalizeName } from '../../shared/contract/filenames';
import { checkSourceSize } from '../../shared/contract/limits';
import { isSourceName } from '../../shared/contract/project-files';
import type { SourceDisk } from '../../shared/engine/compiler/gather';
import { isAbsolute, isStandardLibrary } from '../../shared/engine/compiler/resolve';
import { locateNames } from '../../shared/engine/compiler/syntax/references';
import { decodeSourceFile } from '../../shared/engine/text-file';
import type { Files } from '../services/call';
import type { Bytes } from '../storage/disk';
import { moveInBundle, singleVersionFile, type Bundle } from './bundle';
import { commonFolder, nullOn } from './disk';

/** Reads sources and sounds from a disk, each once, and keeps them. Its paths have `/`. */
export class DiskReader implements SourceDisk {
  readonly texts = new Map<string, string>();
  readonly sounds = new Map<string, Bytes>();
  /** Why a file that may be there was not read, by its path. */
  readonly refusals = new Map<string, Failure>();
  readonly #missing = new Set<string>();
  readonly #listings = new Map<string, string[]>();

  constructor(readonly disk: Files) {}

  async readText(path: string): Promise<string | null> {
    await this.#read(path, this.texts, (bytes) => {
      const text = decodeSourceFile(baseName(path), bytes);
      checkSourceSize(text);
      return text;
    });
    return this.texts.get(path) ?? null;
  }

  /** Reads a sound, and tells whether it is there. */
  async exists(path: string): Promise<boolean> {
    await this.#read(path, this.sounds, (bytes) => bytes);
    return this.sounds.has(path);
  }

  async list(folder: string): Promise<string[]> {
    const names =
      this.#listings.get(folder) ??
      (await this.disk.list(folder).catch(nullOn('not_found', 'forbidden', 'invalid_args')))?.map(
        ({ name }) => name,
      );
    this.#listings.set(folder, names ?? []);
    return names ?? [];
  }

  /** All that was read, under the names that `nameOf` gives the paths. */
  toBundle(selected: string | null, nameOf = (path: string) => path): Bundle {
    return {
      files: [...this.texts].map(([path, text]) => singleVersionFile(nameOf(path), text, 'loaded')),
      sounds: [...this.sounds].map(([path, bytes]) => ({ name: nameOf(path), bytes })),
      selected: selected && nameOf(selected),
    };
  }

  /** A sentence for each file that was refused. */
  get warnings(): string[] {
    return [...this.refusals].map(
      ([path, { message, hint }]) => `${path} was not read. ${message} ${hint}`,
    );
  }

  async #read<T>(path: string, kept: Map<string, T>, decode: (bytes: Bytes) => T): Promise<void> {
    if (kept.has(path) || this.#missing.has(path) || this.refusals.has(path)) return;
    try {
      const bytes = await this.disk.read(path).catch(nullOn('not_found'));
      if (bytes) kept.set(path, decode(bytes));
      else this.#missing.add(path);
    } catch (thrown) {
      const failure = Failure.from(thrown);
      if (!['forbidden', 'invalid_args', 'too_large', 'busy'].includes(failure.code)) throw thrown;
      // A standard library is looked for in every folder on the way, and expected in none.
      if (failure.code === 'forbidden' && isStandardLibrary(baseName(path))) return;
      this.refusals.set(path, failure);
    }
  }
}

/** What a reader was asked for. Folders end in a slash. */
export interface Reading {
  folder: string;
  includePaths: string[];
  /** The file to show. */
  selected: string | null;
  /** The project's name where no folder gives it one. */
  name: string;
}

/** The folders that names which start with `../` lead through, to a file that was read. */
function listFoldersAbove({ texts, sounds }: DiskReader, searched: string[]): string[] {
  return [...texts].flatMap(([path, text]) =>
    locateNames(text, path).flatMap(({ name }) => {
      const spelled = normalizeName(name.replaceAll('\\', '/'));
      const [ups] = /^(\.\.\/)+/.exec(spelled) ?? [];
      const leadsToFile = (folder: string) =>
        [texts, sounds].some((read) => read.has(normalizeName(folder + spelled)));
      const start = ups && [folderOf(path), ...searched].find(leadsToFile);
      return ups && start !== undefined ? normalizeName(start + ups) : [];
    }),
  );
}

/**
 * All that a reader has read, as one project. Its root is the folder that was asked for, or the one
 * above it that `../` leads to. An include path elsewhere becomes a folder inside it.
 */
export function bundleAsProject(
  reader: DiskReader,
  { folder, includePaths, selected, name: fallback }: Reading,
): { bundle: Bundle; root: string } {
  const { texts, sounds } = reader;
  const paths = [...texts.keys(), ...sounds.keys()];
  const above = listFoldersAbove(reader, [folderOf(selected ?? folder), ...includePaths]);
  // A drop has no folder above it, so its files move down as far as their names lead up.
  const ups = Math.max(0, ...paths.map((path) => /^(\.\.\/)*/.exec(path)?.[0].length ?? 0)) / 3;
  const lowered = (path: string) =>
    isAbsolute(path) ? path : normalizeName('src/'.repeat(ups) + path);
  const elsewhere = includePaths.filter((it) => !it.startsWith(folder) && !folder.startsWith(it));
  const own = paths.filter((path) => !elsewhere.some((it) => path.startsWith(it)));
  const root = commonFolder([folder, ...own, ...above].map(lowered));
  const name = baseName(root.slice(0, -1)) || fallback;

  const mounts = new Map([[root, '']]);
  const taken = new Set(own.map((path) => lowered(path).slice(root.length).split('/')[0]));
  for (const outside of elsewhere.filter((it) => !it.startsWith(root))) {
    let mount = baseName(outside.slice(0, -1));
    while (taken.has(mount)) mount += '_';
    taken.add(mount);
    mounts.set(outside, `${mount}/`);
  }
  const inProject = (path: string) =>
    [...mounts].flatMap(([from, to]) =>
      lowered(path).startsWith(from) ? to + lowered(path).slice(from.length) : [],
    )[0];
  const project = {
    name,
    includePaths: includePaths
      .flatMap((it) => inProject(it) ?? [])
      .map((it) => it.slice(0, -1) || '.'),
  };
  // Faust imports a file of any name, but the workspace tells patches from libraries by ending.
  const ending = (path: string) => (texts.has(path) && !isSourceName(path) ? '.lib' : '');
  const moves = new Map(paths.map((it) => [it, `${name}/${inProject(it) ?? it}${ending(it)}`]));
  const read = reader.toBundle(selected);
  return { bundle: moveInBundle(read, moves, [project], [{ folder: '', includePaths }]), root };
}
