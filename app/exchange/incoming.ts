import { Failure } from '../../shared/contract/errors';
import type { Bundle } from './bundle';
import type { NameSharing } from './placement';
import type { Files } from '../services/call';
import { decodeTextFile } from '../../shared/engine/text-file';
import { readArchive } from './formats/archive';
import { readFaustcodeSession } from './formats/faustcode';
import { folderManifestName, readFolderManifest } from '../../shared/contract/folder-manifest';
import { readLink } from './formats/links';
import { findChangedSince } from './changed-since';
import { asFolder, nullOn, splitPath } from './disk';
import { readPatchFiles, isSourceName } from './read-patch';

/** A bundle that has been read, with the rule for names that are already taken. */
export interface Incoming {
  bundle: Bundle;
  /** `update` makes its files current, as a submit does; the others replace nothing. */
  mode: 'update' | NameSharing;
  /** What the undo step calls it. */
  name: string;
  warnings: string[];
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

async function readSavedFolder(disk: Files, path: string, names: string[]): Promise<Incoming> {
  const folder = asFolder(path);
  if (!names.includes(folderManifestName)) {
    const sources = names.filter(isSourceName).slice(0, 8);
    throw new Failure(
      'invalid_args',
      `${path} is a folder that save did not write: it has no ${folderManifestName}.`,
      sources.length > 0
        ? `Give the path of one file in it: ${sources.join(', ')}.`
        : 'Give the path of a .dsp file.',
    );
  }
  const manifestPath = folder + folderManifestName;
  const { patch, settings } = readFolderManifest(
    manifestPath,
    decodeTextFile(await disk.read(manifestPath)),
  );
  const { bundle, warnings } = await readPatchFiles(disk, folder, patch);
  const files = bundle.files.map((file) =>
    file.filename === bundle.selected ? { ...file, settings } : file,
  );
  return { bundle: { ...bundle, files }, mode: 'update', name: patch, warnings };
}

/** Reads whatever is at a path, by its ending. What has no ending that we know may be a sound. */
export async function readFromPath(disk: Files, path: string): Promise<Incoming> {
  const entries = await disk.list(path);
  if (entries)
    return readSavedFolder(
      disk,
      path,
      entries.map((entry) => entry.name),
    );

  const [folder, name] = splitPath(path);
  if (name === folderManifestName) return readSavedFolder(disk, folder, [name]);
  if (isSourceName(name))
    return { ...(await readPatchFiles(disk, folder, name)), mode: 'update', name };

  const bytes = await disk.read(path);
  const incoming = (bundle: Bundle, mode: Incoming['mode']) => ({
    bundle,
    mode,
    name,
    warnings: [],
  });
  if (/\.zip$/i.test(name)) return incoming(await readArchive(name, bytes), 'kin');
  if (/\.json$/i.test(name))
    return incoming(readFaustcodeSession(name, decodeTextFile(bytes)), 'kin');
  if (/\.(dsp|lib)\.\w+$|\.(txt|faust)$/i.test(name)) {
    throw new Failure(
      'invalid_args',
      `${name} is neither a .dsp nor a .lib.`,
      'If it is Faust code, rename it to end in .dsp.',
    );
  }
  return incoming({ files: [], sounds: [{ name, bytes }], selected: null }, 'update');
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
