import { createHash } from 'node:crypto';
import { existsSync, type BigIntStats } from 'node:fs';
import { readdir, realpath, stat } from 'node:fs/promises';
import { basename, join } from 'node:path';
import {
  checkProjectSize,
  isPassedOver,
  isSoundName,
  isSourceName,
} from '../../shared/contract/project-files';
import { isTemporaryName } from '../files/disk';
import { isWithin } from '../files/paths';

/** A source or a sound that was found in a project's folder. */
export interface FoundFile {
  name: string;
  /** Where it is once links are followed. */
  place: string;
  stats: BigIntStats;
}

interface Listing {
  files: FoundFile[];
  /** Where the links lead. */
  linkTargets: string[];
  /** Temporary files of ours, which a killed bridge may have left. */
  leftovers: string[];
}

/** Whether a project takes files of this name. */
export const isProjectFile = (name: string): boolean => isSourceName(name) || isSoundName(name);

/** The `hash` of a file with these bytes. */
export const hashBytes = (bytes: Uint8Array): string =>
  createHash('sha1').update(bytes).digest('hex');

/** What vanishes or is closed to us in mid-walk is left out. Any other error fails the walk. */
function ignoreIfAbsent(error: unknown): null {
  const { code = '' } = error as NodeJS.ErrnoException;
  if (['ENOENT', 'ENOTDIR', 'ELOOP', 'EACCES', 'EPERM'].includes(code)) return null;
  throw error;
}

/**
 * Lists the sources and sounds under a real path. It follows the links that `mayRead` allows.
 * `mounts` are other folders, by the name under which each is listed as if it were linked there.
 */
export async function listProject(
  root: string,
  mayRead: (place: string) => boolean,
  mounts: ReadonlyMap<string, string> = new Map(),
): Promise<Listing> {
  const listing: Listing = { files: [], linkTargets: [], leftovers: [] };
  let entryCount = 0;

  async function follow(link: string, ancestors: string[]): Promise<string | null> {
    const target = await realpath(link).catch(ignoreIfAbsent);
    const isLoop = target !== null && ancestors.some((folder) => isWithin(target, folder));
    return target === null || isLoop || !mayRead(target) ? null : target;
  }

  async function walk(folder: string, prefix: string, ancestors: string[]): Promise<void> {
    const reading = readdir(folder, { withFileTypes: true });
    const entries = (await (folder === root ? reading : reading.catch(ignoreIfAbsent))) ?? [];
    checkProjectSize(root, (entryCount += entries.length), 0);
    const visits = entries.map(async (entry) => {
      const [path, name] = [join(folder, entry.name), prefix + entry.name];
      if (isTemporaryName(entry.name) && isWithin(root, path)) listing.leftovers.push(path);
      if (isPassedOver(entry.name) || (entry.isFile() && !isProjectFile(name))) return;
      const place = entry.isSymbolicLink() ? await follow(path, ancestors) : path;
      const stats = place && (await stat(place, { bigint: true }).catch(ignoreIfAbsent));
      if (!stats || place === root) return;
      // A link must not turn any other kind of file into a source.
      const isWanted = stats.isFile() && isProjectFile(name) && isProjectFile(basename(place));
      if (place !== path && (isWanted || stats.isDirectory())) listing.linkTargets.push(place);
      if (stats.isDirectory()) await walk(place, `${name}/`, [...ancestors, place]);
      else if (isWanted) checkProjectSize(root, 0, listing.files.push({ name, place, stats }));
    });
    await Promise.all(visits);
  }

  await walk(root, '', [root]);
  for (const [name, folder] of mounts) {
    if (existsSync(join(root, name))) continue;
    listing.linkTargets.push(folder);
    await walk(folder, `${name}/`, [root, folder]);
  }
  listing.files.sort((a, b) => (a.name < b.name ? -1 : 1));
  return listing;
}
