import { Failure } from '../../shared/contract/errors';
import { baseName, folderOf, splitExtension, withSlashes } from '../../shared/contract/filenames';
import { folderManifestName } from '../../shared/contract/folder-manifest';
import { isPassedOver, isSourceName } from '../../shared/contract/project-files';
import { isAbsolute } from '../../shared/engine/compiler/resolve';
import { decodeTextFile } from '../../shared/engine/text-file';
import type { Files } from '../services/call';
import type { Bytes } from '../storage/disk';
import type { Bundle } from './bundle';
import { findChangedSince } from './changed-since';
import { nullOn, splitPath } from './disk';
import { archiveManifestName, readArchive } from './formats/archive';
import { readFaustcodeSession } from './formats/faustcode';
import { readLink } from './formats/links';
import { listZip } from './formats/zip';
import { MemoryFiles } from './memory-files';
import type { NameSharing } from './placement';
import { readFolder } from './read-folder';
import { readPatch, readSavedFolder } from './read-patch';
import { readMidiFile } from './songs';

/** A bundle that has been read, with the rule for names that are already taken. */
export interface Incoming {
  bundle: Bundle;
  /**
   * `update` makes its files current, as a submit does, and `folder` does that for a whole project.
   * The others replace nothing.
   */
  mode: 'update' | 'folder' | NameSharing;
  /** What the undo step calls it. */
  name: string;
  warnings: string[];
  /** The folder or the zip on disk that its files came from; for a drop, the name of what was dropped. */
  origin?: string | undefined;
  /** The names of the files that were dropped together with it. */
  droppedWith?: string[] | undefined;
  /** A library, a sound or a song is to get another name, rather than replace its namesake. */
  keepsNamesake?: boolean | undefined;
}

/** What `load` may say beside a path. */
export interface ReadOptions {
  includePaths?: string[] | undefined;
  signal: AbortSignal;
}

/** Reads a share link. Refuses one whose code would have to be fetched. */
export async function readFromLink(link: string): Promise<Incoming> {
  const bundle = await readLink(link);
  if ('files' in bundle)
    return {
      bundle,
      mode: 'same',
      name: `a link to ${bundle.selected ?? ''}`,
      warnings: [],
    };
  throw new Failure(
    'forbidden',
    `The link's code lies at ${bundle.url.slice(0, 300)}, and Famulus fetches that only when the person agrees.`,
    'Ask the person to paste the link into the studio, or fetch the code yourself and submit it.',
  );
}

const asFolder = (path: string) => withSlashes(path).replace(/\/*$/, '/');

/** Reads a folder that `save` wrote as its patch, and any other as a project. */
async function readAnyFolder(disk: Files, folder: string, options: ReadOptions): Promise<Incoming> {
  const entries = await disk.list(folder);
  if (entries?.some(({ name }) => name === folderManifestName)) {
    const read = await readSavedFolder(disk, folder);
    const name = read.bundle.selected ?? '';
    return { ...read, mode: 'update', name, origin: folder.slice(0, -1) || name };
  }
  const includePaths = options.includePaths?.map(asFolder) ?? [];
  const { root, ...read } = await readFolder(disk, folder, includePaths, options.signal);
  const name = `${baseName(folder.slice(0, -1))}/`;
  return { ...read, mode: 'folder', name, origin: (root || folder).slice(0, -1) };
}

/** Reads a workspace archive, or else the zip's content as a folder. */
async function readZip(path: string, bytes: Bytes, options: ReadOptions): Promise<Incoming> {
  const name = baseName(path);
  const files = await listZip(name, bytes);
  if (files.some((file) => baseName(file.path) === archiveManifestName)) {
    return { bundle: await readArchive(name, bytes), mode: 'kin', name, warnings: [] };
  }
  const tops = new Set(files.map((file) => file.path.replace(/(?<=\/).*/s, '')));
  const [top = '', second] = [...tops].filter((it) => !isPassedOver(it.replace(/\/$/, '')));
  // A zip of a folder's content, rather than of the folder, gives its own name to the project.
  const added = top.endsWith('/') && second === undefined ? '' : `${splitExtension(name)[0]}/`;
  const disk = new MemoryFiles(files.map((file) => ({ ...file, path: added + file.path })));
  const folder = added || top;
  // The bridge has made each include path absolute, so a folder of the zip is known by its end.
  const inside = [
    ...new Set(files.map((file) => folderOf(added + file.path).slice(folder.length))),
  ];
  const includePaths = options.includePaths?.flatMap((given) => {
    const matches = inside.filter((it) => it && `/${asFolder(given)}`.endsWith(`/${it}`));
    return matches
      .toSorted((a, b) => b.length - a.length)
      .slice(0, 1)
      .map((it) => folder + it);
  });
  if (files.length === 0)
    throw new Failure('invalid_args', `${name} is empty.`, 'Zip the folder again.');
  const read = await readAnyFolder(disk, folder, { ...options, includePaths });
  return { ...read, mode: 'folder', name, origin: path };
}

/** Reads whatever is at a path, by its ending. What has no ending that we know may be a sound. */
export async function readFromPath(
  disk: Files,
  given: string,
  options: ReadOptions,
): Promise<Incoming> {
  const path = withSlashes(given);
  const name = baseName(path);
  if (await disk.list(path)) return readAnyFolder(disk, asFolder(path), options);
  if (name === folderManifestName) return readAnyFolder(disk, folderOf(path), options);
  if (isSourceName(name)) {
    const { root, ...read } = await readPatch(
      disk,
      path,
      options.includePaths?.map(asFolder) ?? [],
    );
    if (isAbsolute(path)) return { ...read, mode: 'update', name, origin: root.slice(0, -1) };
    const droppedWith = (await disk.list(''))?.map((entry) => entry.name);
    return { ...read, mode: 'update', name, origin: name, droppedWith };
  }

  const bytes = await disk.read(path);
  if (/\.zip$/i.test(name)) return readZip(path, bytes, options);
  if (/\.(midi?|kar|rmi)$/i.test(name))
    return { ...(await readMidiFile(name, bytes)), mode: 'same', name };
  if (/\.json$/i.test(name)) {
    const bundle = readFaustcodeSession(name, decodeTextFile(bytes));
    return { bundle, mode: 'kin', name, warnings: [] };
  }
  if (/\.(song\.\w+|ya?ml)$/i.test(name))
    throw new Failure(
      'invalid_args',
      `${name} is not a .song.`,
      'If it is a song, rename it to end in .song.',
    );
  if (/\.(dsp|lib)\.\w+$|\.(txt|faust)$/i.test(name)) {
    throw new Failure(
      'invalid_args',
      `${name} is neither a .dsp nor a .lib.`,
      'If it is Faust code, rename it to end in .dsp.',
    );
  }
  const bundle = { files: [], sounds: [{ name, bytes }], selected: null };
  return { bundle, mode: 'update', name, warnings: [] };
}

/** Reads a workspace archive; with `since`, only what has changed since that earlier one. */
export async function readChanges(disk: Files, path: string, since?: string): Promise<Bundle> {
  const read = async (path: string) => readArchive(splitPath(path)[1], await disk.read(path));
  const whole = await read(path);
  if (since === undefined) return whole;
  // If the earlier archive cannot be read, everything counts as new.
  const earlier = await read(since).catch(nullOn('not_found', 'invalid_args', 'contract_mismatch'));
  return earlier ? findChangedSince(earlier, whole) : whole;
}
