import { createHash, randomUUID } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { formatBytes, limits } from '../../shared/contract/limits';
import { isSoundName, isSourceName, type FolderEntry } from '../../shared/contract/project-files';

const notAFile = (path: string) =>
  new Failure('invalid_args', `${path} is not a file.`, 'Give the path of a file.');

/** The entries of a folder, or null for a file. */
export async function listFolder(path: string): Promise<FolderEntry[] | null> {
  if (!(await stat(path)).isDirectory()) return null;
  const entries = await readdir(path, { withFileTypes: true });
  return Promise.all(
    entries.map(async (entry): Promise<FolderEntry> => {
      const [name, link] = [entry.name, entry.isSymbolicLink()];
      const needsStats = link || isSourceName(name) || isSoundName(name);
      const stats = needsStats ? await stat(join(path, name)).catch(() => null) : null;
      const kind = (stats ?? entry).isDirectory() ? 'folder' : 'file';
      return { name, kind, size: stats?.size ?? 0, link };
    }),
  );
}

/** Reads a regular file that is no larger than an archive may be. */
export async function readLimited(path: string): Promise<Uint8Array<ArrayBuffer>> {
  const stats = await stat(path);
  // A pipe or a device might never end.
  if (!stats.isFile()) throw notAFile(path);
  if (stats.size > limits.archiveBytes) {
    throw new Failure(
      'too_large',
      `${path} has ${formatBytes(stats.size)}; the limit is ${formatBytes(limits.archiveBytes)}.`,
      'Use a smaller file.',
    );
  }
  return readFile(path);
}

/** The SHA-1 of a file, which is never held in memory whole. */
export async function hashFile(path: string): Promise<string> {
  const hash = createHash('sha1');
  for await (const bytes of createReadStream(path)) hash.update(bytes as Buffer);
  return hash.digest('hex');
}

/** A free, hidden name in the folder of a path, for a file that is then renamed to it. */
export const temporaryPathBeside = (path: string): string =>
  join(dirname(path), `.famulus-${randomUUID()}`);

/** Whether `temporaryPathBeside` gives names like this. */
export const isTemporaryName = (name: string): boolean => /^\.famulus-[\da-f-]{36}$/.test(name);

/** A reader sees the old file or the new one, never a part. Missing folders are made. */
export async function writeAtomically(path: string, bytes: Uint8Array): Promise<void> {
  // Renaming would put a file in the place of a device or a pipe.
  if ((await stat(path).catch(() => null))?.isFile() === false) throw notAFile(path);
  await mkdir(dirname(path), { recursive: true });
  const temporary = temporaryPathBeside(path);
  try {
    await writeFile(temporary, bytes, { flag: 'wx' });
    await rename(temporary, path);
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
}

/** An error of the file system, in words that name the cause and the fix. */
export function diskFailure(error: unknown, path: string): Failure {
  switch (error instanceof Failure ? null : (error as NodeJS.ErrnoException).code) {
    case 'ENOENT':
      return new Failure('not_found', `There is nothing at ${path}.`, 'Check the path.');
    case 'EACCES':
    case 'EPERM':
    case 'EROFS':
      return new Failure(
        'forbidden',
        `The system denies access to ${path}.`,
        'Change its permissions, close it in other programs, or use another path.',
      );
    case 'EBUSY':
      return new Failure('busy', `Another program has ${path} open.`, 'Close it there.');
    case 'ERR_FS_EISDIR':
      return notAFile(path);
    case 'ENOSPC':
    case 'EDQUOT':
      return new Failure('storage_full', `The disk has no room for ${path}.`, 'Free some space.');
    case 'EEXIST':
    case 'ENOTDIR':
      return new Failure(
        'invalid_args',
        `A file stands where ${path} needs a folder.`,
        'Use another path.',
      );
    case 'EINVAL':
    case 'ELOOP':
    case 'ENAMETOOLONG':
    case 'ERR_INVALID_ARG_VALUE':
      return new Failure('invalid_args', `The system cannot follow ${path}.`, 'Check the path.');
    default:
      return Failure.from(error);
  }
}
