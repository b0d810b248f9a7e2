import { Failure } from '../../shared/contract/errors';
import { baseName, splitExtension } from '../../shared/contract/filenames';
import { formatBytes, limits } from '../../shared/contract/limits';
import {
  checkProjectSize,
  isPassedOver,
  isSongName,
  isSoundName,
  isSourceName,
} from '../../shared/contract/project-files';
import { gatherFiles } from '../../shared/engine/compiler/gather';
import { createResolver } from '../../shared/engine/compiler/resolve';
import { outline } from '../../shared/engine/compiler/syntax/outline';
import { locateNames } from '../../shared/engine/compiler/syntax/references';
import type { Files } from '../services/call';
import { isLibrary } from '../workspace/state';
import { inBatches, nullOn } from './disk';
import { bundleAsProject, DiskReader } from './disk-reader';

/** The sources and sounds under a folder. A link to a folder is not entered, as it may lead in a circle. */
async function listProject(disk: Files, top: string) {
  const files: { path: string; size: number }[] = [];
  const warnings: string[] = [];
  const folders = [top];
  let count = 0;
  // An array's iterator also visits what is added on the way.
  for (const folder of folders) {
    const entries = await disk.list(folder).catch(nullOn('forbidden', 'not_found'));
    if (!entries) warnings.push(`${folder} could not be read.`);
    for (const { name, kind, size, link } of entries ?? []) {
      const path = folder + name;
      if (isPassedOver(name)) continue;
      if (kind === 'file' && (isSourceName(name) || isSoundName(name))) files.push({ path, size });
      if (kind !== 'folder') continue;
      if (link) warnings.push(`${path} is a link, so only what is named through it came in.`);
      else folders.push(`${path}/`);
    }
    checkProjectSize(top, (count += entries?.length ?? 0), files.length);
  }
  return { files, warnings };
}

/** The file to show of a project: a song or else a patch with a `process`, by preference its main one. */
export function choosePatch(texts: ReadonlyMap<string, string>, project: string): string | null {
  const rank = (path: string) => {
    const [stem] = splitExtension(baseName(path).toLowerCase());
    const isMain = stem === 'main' || stem === project.toLowerCase();
    return (isLibrary(path) ? 2000 : 0) + (isMain ? 0 : 1000) + path.split('/').length;
  };
  const ranked = [...texts.keys()].sort((a, b) => rank(a) - rank(b) || a.localeCompare(b));
  const hasProcess = (path: string) =>
    /\.dsp$/i.test(path) &&
    outline(texts.get(path) ?? '').definitions.some(({ name }) => name === 'process');
  return ranked.find(isSongName) ?? ranked.find(hasProcess) ?? ranked[0] ?? null;
}

/** Reads what the folder's files name outside it, or through a link to a folder. */
async function readNamedElsewhere(reader: DiskReader, folder: string, includePaths: string[]) {
  const project = { folder, includePaths };
  const texts = [...reader.texts];
  const resolve = createResolver({
    files: reader.texts.keys(),
    sounds: reader.sounds.keys(),
    projects: [project],
  });
  const searchesOutside = includePaths.some((path) => !path.startsWith(folder));
  for (const [from, text] of texts) {
    const isUnsure = locateNames(text, from).some(({ kind, name }) => {
      const resolution = resolve({ kind, name, from, patch: from });
      return resolution.found === null || ('note' in resolution && resolution.note);
    });
    if (isUnsure || searchesOutside) await gatherFiles(from, project, reader);
  }
}

/** Reads a folder whole, as a project. A file that cannot be read gives a warning, and stops nothing. */
export async function readFolder(
  disk: Files,
  folder: string,
  includePaths: string[],
  signal: AbortSignal,
) {
  const { files, warnings } = await listProject(disk, folder);
  if (files.length === 0) {
    throw new Failure(
      'invalid_args',
      `${folder} holds no .dsp, .lib, .song or sound file.`,
      'Choose the folder that has the Faust code.',
    );
  }
  const reader = new DiskReader(disk);
  let room: number = limits.archiveBytes;
  for (const { path, size } of files.toSorted((a, b) => a.size - b.size)) {
    // UTF-16 takes two bytes for a character that the limit on a source counts as one.
    const [limit, slack] = isSourceName(path) ? [limits.sourceBytes, 2] : [limits.soundBytes, 1];
    if (size <= slack * (limit + 1) && (room -= size) >= 0) continue;
    const past = size > limit ? formatBytes(limit) : `${formatBytes(limits.archiveBytes)} in all`;
    const message = `It is ${formatBytes(size)}; the limit is ${past}.`;
    reader.refusals.set(path, new Failure('too_large', message, 'Make it smaller.'));
  }
  await inBatches(files, signal, async ({ path }) =>
    isSourceName(path) ? reader.readText(path) : reader.exists(path),
  );
  const name = baseName(folder.slice(0, -1));
  const selected = choosePatch(reader.texts, name);
  await readNamedElsewhere(reader, folder, includePaths);
  return {
    ...bundleAsProject(reader, { folder, includePaths, selected, name }),
    warnings: [...reader.warnings, ...warnings],
  };
}
