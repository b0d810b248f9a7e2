import { folderOf, baseName } from '../../contract/filenames';
import { foldName, isStandardLibrary, searchOrder, type Project, type Reference } from './resolve';
import type { Source } from './service';
import { findStandardLibrary } from './standard';
import { readNames } from './syntax/references';

/** A disk, by absolute paths with `/`. What may not be read counts as not there. */
export interface SourceDisk {
  readText(path: string): Promise<string | null>;
  /** Asked for sounds, which are not read here. */
  exists(path: string): Promise<boolean>;
  /** The names of the files and folders in a folder. Without it, only `\` is matched leniently. */
  list?(folder: string): Promise<string[]>;
}

/** The path on the disk that differs from this one only in case or Unicode form, if there is one. */
async function matchLeniently(disk: SourceDisk, path: string, known: string): Promise<string> {
  if (known.startsWith(`${path}/`) || !path.includes('/')) return path;
  const folder = `${await matchLeniently(disk, folderOf(path).slice(0, -1), known)}/`;
  const name = baseName(path);
  const entries = (await disk.list?.(folder)) ?? [];
  const similar = entries.find((entry) => foldName(entry) === foldName(name));
  return folder + (entries.includes(name) ? name : (similar ?? name));
}

/**
 * Reads a patch from a disk, with all that the resolver may choose for the names in it. Give
 * `projectFiles`, the paths of all sources and sounds in the project's folder, to have the whole
 * project searched. Without them, only the folders of the files and the include paths are.
 */
export async function gatherFiles(
  patch: string,
  { folder, includePaths }: Project,
  disk: SourceDisk,
  projectFiles?: readonly string[],
): Promise<Source> {
  const project = { folder: projectFiles ? folder : '', includePaths };
  const texts = new Map([[patch, (await disk.readText(patch)) ?? '']]);
  const sounds = new Set<string>();
  const filenames = projectFiles?.map((path) => baseName(foldName(path)));

  async function take(kind: Reference['kind'], path: string): Promise<boolean> {
    if (kind === 'sound') return (await disk.exists(path)) && Boolean(sounds.add(path));
    const text = texts.get(path) ?? (await disk.readText(path));
    return text !== null && Boolean(texts.set(path, text));
  }

  async function find(reference: Reference): Promise<void> {
    const { kind, from } = reference;
    const name = reference.name.replaceAll('\\', '/');
    const paths = new Set(
      searchOrder({ ...reference, name }, project).flatMap((it) => ('path' in it ? it.path : [])),
    );
    for (const path of paths) if (await take(kind, path)) return;
    if (kind === 'source' && findStandardLibrary(name)) return;
    const filename = baseName(foldName(name));
    for (const path of projectFiles?.filter((_, at) => filenames?.[at] === filename) ?? []) {
      await take(kind, path);
    }
    if (kind === 'sound') paths.add(folderOf(from) + baseName(name));
    for (const path of paths) if (await take(kind, await matchLeniently(disk, path, patch))) return;
  }

  // The standard libraries name each other, so one of these may be read though no file names it.
  for (const searched of [...(projectFiles ? [folderOf(patch)] : []), ...includePaths]) {
    const hiding = (await disk.list?.(searched))?.filter(isStandardLibrary) ?? [];
    for (const name of hiding) await take('source', searched + name);
  }
  // A map's iterator also visits what is added on the way.
  for (const [from, text] of texts) {
    const names = new Map(readNames(text, from).map((it) => [it.kind + it.name, it]));
    for (const { kind, name } of names.values()) await find({ kind, name, from, patch });
  }
  const { [patch]: code = '', ...files } = Object.fromEntries(texts);
  return { filename: patch, code, files, sounds: [...sounds], projects: [project] };
}
