import { baseName, folderOf, splitExtension } from '../../shared/contract/filenames';
import { folderManifestName, readFolderManifest } from '../../shared/contract/folder-manifest';
import { isSongName, isSourceName } from '../../shared/contract/project-files';
import { sayList } from '../../shared/contract/wording';
import { gatherFiles } from '../../shared/engine/compiler/gather';
import { isStandardLibrary, searchOrder } from '../../shared/engine/compiler/resolve';
import { locateNames } from '../../shared/engine/compiler/syntax/references';
import { decodeSourceFile, decodeTextFile } from '../../shared/engine/text-file';
import type { Files } from '../services/call';
import { moveInBundle } from './bundle';
import { bundleAsProject, DiskReader } from './disk-reader';

/** A reader that has read this file, or else the failure to read it. */
async function startReading(disk: Files, path: string): Promise<DiskReader> {
  const reader = new DiskReader(disk);
  reader.texts.set(path, decodeSourceFile(baseName(path), await disk.read(path)));
  return reader;
}

/** A file that is there but is no Faust code, or too large, stops the load of what names it. */
function requireReadable({ refusals }: DiskReader): void {
  const [failure] = [...refusals].flatMap(([path, refusal]) =>
    refusal.code === 'too_large' || (refusal.code === 'invalid_args' && isSourceName(path))
      ? refusal
      : [],
  );
  if (failure) throw failure;
}

/**
 * Reads a patch or a library with the files and sounds that it names, and those that they name.
 * What is not on the disk is left to the workspace and the standard libraries.
 */
export async function readPatch(disk: Files, path: string, includePaths: string[]) {
  const reader = await startReading(disk, path);
  const folder = folderOf(path);
  await gatherFiles(path, { folder, includePaths }, reader);
  requireReadable(reader);
  const name = splitExtension(baseName(path))[0];
  const { bundle, root } = bundleAsProject(reader, { folder, includePaths, selected: path, name });
  const selected = bundle.selected ?? '';
  const [stem, ending] = splitExtension(selected);
  const lowerCased = stem + ending.toLowerCase();
  const moves = new Map(lowerCased === selected ? [] : [[selected, lowerCased]]);
  return { bundle: moveInBundle(bundle, moves), root, warnings: reader.warnings };
}

/** Reads a folder that `save` wrote. Its files find each other as those outside any project do. */
export async function readSavedFolder(disk: Files, folder: string) {
  const manifestPath = folder + folderManifestName;
  const json = decodeTextFile(await disk.read(manifestPath));
  const { patch, settings, patches } = readFolderManifest(manifestPath, json);
  const reader = await startReading(disk, folder + patch);
  for (const near of [folder, folder + folderOf(patch)]) {
    for (const name of (await reader.list(near)).filter(isStandardLibrary)) {
      await reader.readText(near + name);
    }
  }
  const inFolder = (path: string) => path.slice(folder.length);
  // A map's iterator also visits what is added on the way.
  for (const [path, text] of reader.texts) {
    for (const { kind, name } of locateNames(text, path)) {
      const read = [...reader.texts.keys()].map(inFolder);
      // What a song's patch names is looked for beside that patch.
      const reading = /\.dsp$/i.test(path) && isSongName(patch) ? inFolder(path) : patch;
      for (const place of searchOrder(
        { kind, name, from: inFolder(path), patch: reading, read },
        undefined,
      )) {
        if (!('path' in place)) continue;
        const tried = folder + place.path;
        if (kind === 'sound' ? await reader.exists(tried) : (await reader.readText(tried)) !== null)
          break;
      }
    }
  }
  requireReadable(reader);

  const read = reader.toBundle(folder + patch, inFolder);
  const settingsByFile = new Map(Object.entries({ ...patches, [patch]: settings }));
  const files = read.files.map((file) => {
    const own = settingsByFile.get(file.filename);
    return own ? { ...file, settings: own } : file;
  });
  const odd = files.map(({ filename }) => filename).filter((name) => !isSourceName(name));
  const bundle = moveInBundle(
    { ...read, files },
    new Map(odd.map((name) => [name, `${name}.lib`])),
  );
  // A drop's other files are loaded next.
  const others = folder ? (await reader.list(folder)).filter(isSourceName) : [];
  const unused = others.filter((name) => !reader.texts.has(folder + name));
  const leftOut = `${sayList(unused, 5)} did not come in, as the saved patch is ${patch}. Load each by itself.`;
  return { bundle, warnings: [...reader.warnings, ...(unused.length > 0 ? [leftOut] : [])] };
}
