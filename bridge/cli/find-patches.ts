import { realpath, stat } from 'node:fs/promises';
import { join, relative } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { folderManifestName } from '../../shared/contract/folder-manifest';
import { limits } from '../../shared/contract/limits';
import { isPassedOver, isSoundName, isSourceName } from '../../shared/contract/project-files';
import { diskFailure, listFolder } from '../files/disk';
import { absolutePath } from '../files/paths';

/** A file to compile. */
export interface Target {
  /** As it is printed: the way the command line named it, or its folder. */
  file: string;
  /** The folder that it was found in, with the absolute path of each source and sound there. */
  project?: { folder: string; files: string[] };
}

async function listProject(root: string): Promise<string[]> {
  const files: string[] = [];
  const folders = [root];
  const visited = new Set<string>();
  let entries = 0;
  for (const folder of folders) {
    // A link may lead back to a folder above it.
    const place = await realpath(folder);
    if (visited.has(place)) continue;
    visited.add(place);
    const listed = (await listFolder(folder)) ?? [];
    for (const { name, kind } of listed.filter(({ name }) => !isPassedOver(name))) {
      if (kind === 'folder') folders.push(join(folder, name));
      else if (isSourceName(name) || isSoundName(name)) files.push(join(folder, name));
    }
    entries += listed.length;
    if (entries > limits.projectEntries || files.length > limits.projectFiles) {
      throw new Failure(
        'too_large',
        `${root} holds over ${limits.projectFiles} Faust and sound files, or ${limits.projectEntries} entries.`,
        'Give the folders inside it that hold the patches.',
      );
    }
  }
  return files.sort();
}

/** Each `.dsp` and `.song` in a folder. Any other argument, a saved folder included, stands for itself. */
export async function findTargets(given: string): Promise<Target[]> {
  const folder = absolutePath(given);
  const find = (path: string) => stat(path).catch(() => null);
  const isProject =
    (await find(folder))?.isDirectory() && !(await find(join(folder, folderManifestName)));
  if (!isProject) return [{ file: given }];
  const files = await listProject(folder).catch((error: unknown) => {
    throw diskFailure(error, (error as NodeJS.ErrnoException).path ?? folder);
  });
  return files
    .filter((path) => /\.(dsp|song)$/i.test(path))
    .map((path) => ({ file: join(given, relative(folder, path)), project: { folder, files } }));
}
