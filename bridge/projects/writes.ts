// Changes to a person's only copy of a file. Each checks what is there and acts in the same
// synchronous run, so that an editor's save has only microseconds to come between the two.
import { fstatSync, linkSync, lstatSync, readFileSync } from 'node:fs';
import { readSync, renameSync, unlinkSync, type Stats } from 'node:fs';
import { mkdir, open, rm, stat } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../shared/contract/errors';
import { temporaryPathBeside } from '../files/disk';
import { hashBytes } from './scan';

/** The time that an editor gets to finish a save which it began as we replaced the file. */
const lateSaveMs = 200;

/** The refusal of a change to a file that is not as expected. */
export const changedOnDisk = (path: string): Failure =>
  new Failure('conflict', `${path} changed on disk, so it was left alone.`, 'Call again.');

/** Whatever is at a path, a dangling link included. */
const findEntry = (path: string) => lstatSync(path, { throwIfNoEntry: false });

const isSameFile = (a: Stats | undefined, b: Stats) => a?.ino === b.ino && a.dev === b.dev;

function readFromStart(descriptor: number): Buffer {
  const bytes = Buffer.alloc(fstatSync(descriptor).size);
  return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, 0));
}

/** Lends a complete temporary file beside `place`, with the mode and owner of `like`. */
async function withTemporary(
  place: string,
  bytes: Uint8Array,
  like: Pick<Stats, 'mode' | 'uid' | 'gid'> | undefined,
  use: (temporary: string) => void,
): Promise<void> {
  const temporary = temporaryPathBeside(place);
  try {
    const file = await open(temporary, 'wx', like?.mode);
    try {
      await file.writeFile(bytes);
      // Only root may give a file away; for anyone else it becomes theirs, as with most editors.
      if (like) await file.chown(like.uid, like.gid).catch(() => null);
      if (like) await file.chmod(like.mode).catch(() => null);
      await file.sync();
    } finally {
      await file.close();
    }
    use(temporary);
  } finally {
    await rm(temporary, { force: true });
  }
}

/** Creates a file where there is nothing. */
export async function createFile(
  place: string,
  bytes: Uint8Array,
  like?: Pick<Stats, 'mode' | 'uid' | 'gid'>,
): Promise<void> {
  await mkdir(dirname(place), { recursive: true });
  await withTemporary(place, bytes, like, (temporary) => {
    try {
      linkSync(temporary, place);
    } catch {
      // Some file systems have no hard links.
      if (findEntry(place)) throw changedOnDisk(place);
      renameSync(temporary, place);
    }
  });
}

/** Replaces a file that has the expected hash. `places` are all its hard links, which stay linked. */
export async function replaceFile(
  places: [string, ...string[]],
  bytes: Uint8Array,
  expected: string,
): Promise<void> {
  const [place, ...twins] = places;
  // Windows cannot replace a file that is open, so no editor can be writing to the old one there.
  const old = process.platform === 'win32' ? null : await open(place, 'r');
  try {
    const stats = await (old?.stat() ?? stat(place));
    await withTemporary(place, bytes, stats, (temporary) => {
      const isAsExpected =
        stats.nlink <= places.length &&
        hashBytes(readFileSync(place)) === expected &&
        places.every((path) => isSameFile(findEntry(path), stats));
      if (!isAsExpected) throw changedOnDisk(place);
      renameSync(temporary, place);
      for (const twin of twins) {
        linkSync(place, temporary);
        renameSync(temporary, twin);
      }
    });
    if (!old || hashBytes(readFromStart(old.fd)) === expected) return;

    // An editor had opened the old file before the swap, and is saving into it. Its text goes back.
    await sleep(lateSaveMs);
    await replaceFile(places, readFromStart(old.fd), hashBytes(bytes));
    throw changedOnDisk(place);
  } finally {
    await old?.close();
  }
}

/** Moves a file that has the expected hash to a name that is free. */
export async function moveFile(path: string, to: string, expected: string): Promise<void> {
  await mkdir(dirname(to), { recursive: true });
  const taken = findEntry(to);
  // Where letter case does not count, the new name already leads to this very file.
  const isItself = path.toLowerCase() === to.toLowerCase() && isSameFile(taken, lstatSync(path));
  if (taken && !isItself) throw changedOnDisk(to);
  if (hashBytes(readFileSync(path)) !== expected) throw changedOnDisk(path);
  renameSync(path, to);
}

/** Removes a file that has the expected hash. Of a link, it removes the link. */
export function removeFile(path: string, expected: string): void {
  if (hashBytes(readFileSync(path)) !== expected) throw changedOnDisk(path);
  unlinkSync(path);
}
