// Changes to a person's only copy of a file. Each checks what is there and acts in the same
// synchronous run, so that an editor's save has only microseconds to come between the two.
import { linkSync, lstatSync, readFileSync } from 'node:fs';
import { renameSync, unlinkSync, type Stats } from 'node:fs';
import { mkdir, open, rm, stat, type FileHandle } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../../shared/contract/errors';
import { temporaryPathBeside } from '../files/disk';
import { hashBytes } from './scan';

/** The time that an editor gets to finish a save into a file that has been replaced. */
const saveMs = { usual: 100, slow: 1_000, longest: 5_000 };

/** The paths of one file: all its hard links, which stay linked. */
export type Places = [string, ...string[]];

/** The refusal of a change to a file that is not as expected. */
export const changedOnDisk = (path: string): Failure =>
  new Failure('conflict', `${path} changed on disk, so it was left alone.`, 'Call again.');

/** Whatever is at a path, a dangling link included. */
const findEntry = (path: string) => lstatSync(path, { throwIfNoEntry: false });

const isSameFile = (a: Stats | undefined, b: Stats) => a?.ino === b.ino && a.dev === b.dev;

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

/** Puts a complete file in the place of one that is still as `stats` and `expected` say. */
function swapIn(temporary: string, places: Places, stats: Stats, expected: string): void {
  const [place, ...twins] = places;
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
}

/** Gives what is written to a file that has been replaced, if anything is, and closes it. */
async function readLateSave(old: FileHandle, expected: string, ms: number): Promise<Buffer | null> {
  try {
    await sleep(ms, null, { ref: false });
    // An empty file is most likely one that the editor has truncated, and has yet to write.
    for (let waited = ms; waited < saveMs.longest; waited += saveMs.usual) {
      if ((await old.stat()).size > 0) break;
      await sleep(saveMs.usual, null, { ref: false });
    }
    const saved = await old.readFile();
    return hashBytes(saved) === expected ? null : saved;
  } finally {
    await old.close();
  }
}

/**
 * Replaces a file that has the expected hash. An editor that has the old file open goes on saving
 * into that one, where nobody would find it. If it has begun by the time of the swap, its text is put
 * back and this fails. If it begins, or goes on, soon after, `lateSave` gives its text.
 */
export async function replaceFile(
  places: Places,
  bytes: Uint8Array,
  expected: string,
): Promise<{ lateSave: Promise<Buffer | null> }> {
  const [place] = places;
  // Windows cannot replace a file that is open, so no editor can be writing to the old one there.
  const old = process.platform === 'win32' ? null : await open(place, 'r');
  try {
    const stats = await (old?.stat() ?? stat(place));
    await withTemporary(place, bytes, stats, (temporary) =>
      swapIn(temporary, places, stats, expected),
    );
    const now = await old?.stat();
    if (!old || (now?.size === stats.size && now.mtimeMs === stats.mtimeMs)) {
      return {
        lateSave: Promise.resolve(
          old && readLateSave(old, expected, saveMs.slow).catch(() => null),
        ),
      };
    }
    const saved = await readLateSave(old, expected, saveMs.usual);
    if (saved) await replaceFile(places, saved, hashBytes(bytes));
    throw changedOnDisk(place);
  } catch (error) {
    await old?.close();
    throw error;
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
