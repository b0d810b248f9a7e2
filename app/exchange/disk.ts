import { Failure, type ErrorCode } from '../../shared/contract/errors';
import { folderOf } from '../../shared/contract/filenames';
import type { Call, Files } from '../services/call';

/** The disk of a call, or a failure that says how to do without one. */
export function requireFiles({ files }: Call): Files {
  if (files) return files;
  throw new Failure(
    'invalid_args',
    'A path on disk can be reached only in a call that comes through the bridge.',
    'Drop the file on the studio, or use its Export menu.',
  );
}

/** Fails with `conflict` if anything is at the path, since an export overwrites nothing. */
export async function requireFree(disk: Files, path: string): Promise<void> {
  if (!(await disk.list(path).then(() => true, nullOn('not_found')))) return;
  throw new Failure(
    'conflict',
    `There is already something at ${path}.`,
    'Give a name that is free.',
  );
}

/** A path's folder, with its closing separator, and its last part. Windows' paths too. */
export function splitPath(path: string): [folder: string, name: string] {
  const separator = path.startsWith('/')
    ? path.lastIndexOf('/')
    : Math.max(path.lastIndexOf('\\'), path.lastIndexOf('/'));
  return [path.slice(0, separator + 1), path.slice(separator + 1)];
}

/** The path with a closing separator of its own kind, so that a name can follow. */
export function asFolder(path: string): string {
  const [folder, name] = splitPath(path);
  return name === '' ? folder : `${path}${folder.at(-1) ?? '/'}`;
}

/** The deepest folder that holds all these paths, with its closing slash. */
export function commonFolder(paths: string[]): string {
  return paths.map(folderOf).reduce((common, folder) => {
    while (!folder.startsWith(common)) common = folderOf(common.slice(0, -1));
    return common;
  });
}

/** Runs a task for each item, some at a time, as thousands of reads or writes need. */
export async function inBatches<Item, Result>(
  items: readonly Item[],
  signal: AbortSignal,
  task: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const [results, size] = [[] as Result[], 32];
  for (let at = 0; at < items.length; at += size) {
    signal.throwIfAborted();
    results.push(...(await Promise.all(items.slice(at, at + size).map(task))));
  }
  return results;
}

/** For a `catch`: null for a failure with one of these codes. Any other goes on. */
export const nullOn =
  (...codes: ErrorCode[]) =>
  (thrown: unknown): null => {
    if (codes.includes(Failure.from(thrown).code)) return null;
    throw thrown;
  };
