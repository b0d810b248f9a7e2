import type { BigIntStats } from 'node:fs';
import { formatBytes, limits } from '../../shared/contract/limits';
import type { DiskFile } from '../../shared/contract/project-folder';
import { diskFailure, hashFile } from '../files/disk';
import { isWithin } from '../files/paths';
import { hashBytes, type FoundFile } from './scan';

/** How long a file may stay missing, or empty, before that is believed. Saves pass through both. */
const graceMs = { missing: 250, empty: 1_000 };
/** Some file systems keep times in steps of 2 s, so a younger file may change with no sign of it. */
const timeStepMs = 2_000;
const hashesAtOnce = 32;
const emptyHash = hashBytes(new Uint8Array());

/** A file as a scan found it, with what the tab is told of it. */
export interface KnownFile extends FoundFile {
  file: DiskFile;
  /** Whether the same size and times will mean the same bytes. */
  isSettled: boolean;
  /** Until when a file that has gone or been emptied is still listed as it was. */
  heldUntil?: number;
}

const signature = ({ ino, size, mtimeNs, ctimeNs }: BigIntStats) =>
  `${ino} ${size} ${mtimeNs} ${ctimeNs}`;

/** The files of a project's folder as of the last scan. Only one that has changed is read again. */
export class KnownFiles {
  byName = new Map<string, KnownFile>();
  #graceTimer: NodeJS.Timeout | undefined;

  /** `onChange` is called when a file that was held back is due for another look. */
  constructor(
    private readonly root: string,
    private readonly onChange: () => void,
  ) {}

  /** Takes the result of a scan. */
  async update(files: FoundFile[]): Promise<KnownFile[]> {
    const found = new Map<string, KnownFile>();
    for (let at = 0; at < files.length; at += hashesAtOnce) {
      const batch = files.slice(at, at + hashesAtOnce).map((file) => this.#describe(file, files));
      for (const known of await Promise.all(batch)) found.set(known.name, known);
    }
    this.#holdFilesInMidSave(found);
    this.byName = found;
    return [...found.values()];
  }

  close(): void {
    clearTimeout(this.#graceTimer);
  }

  async #describe(found: FoundFile, all: FoundFile[]): Promise<KnownFile> {
    const { name, place, stats } = found;
    const before = this.byName.get(name);
    const isSame = before?.isSettled && signature(before.stats) === signature(stats);
    const isSettled = Date.now() - Number(stats.ctimeMs) > timeStepMs;
    const { hash, unreadable } = isSame ? before.file : await readHash(found);

    const isLinkedOutside = stats.nlink > 1 && stats.nlink > this.findHardLinks(found, all).length;
    const readOnly =
      !isWithin(this.root, place) || isLinkedOutside
        ? 'lies outside the project, or is linked to a file that does'
        : (stats.mode & 0o200n) === 0n
          ? 'is write-protected'
          : undefined;
    return { ...found, isSettled, file: { name, hash, unreadable, readOnly } };
  }

  /** Lists a file that has just gone or been emptied as it was, and looks again a little later. */
  #holdFilesInMidSave(found: Map<string, KnownFile>): void {
    const now = performance.now();
    let nextLook = Infinity;
    const created = [...found.values()].filter(({ name }) => !this.byName.has(name));
    const createdHashes = new Set(created.map(({ file }) => file.hash));
    for (const [name, before] of this.byName) {
      // The size would not do, since a save may empty the file after that was read.
      const hash = found.get(name)?.file.hash;
      if (hash !== undefined && (hash !== emptyHash || before.file.hash === emptyHash)) continue;
      // It was moved, and the tab must see both ends of that at once.
      if (hash === undefined && createdHashes.has(before.file.hash)) continue;
      const heldUntil = before.heldUntil ?? now + graceMs[hash === undefined ? 'missing' : 'empty'];
      if (heldUntil <= now) continue;
      const file = { ...before.file, isBeingSaved: true as const };
      found.set(name, { ...before, file, heldUntil, isSettled: false });
      nextLook = Math.min(nextLook, heldUntil);
    }
    clearTimeout(this.#graceTimer);
    if (nextLook < Infinity) this.#graceTimer = setTimeout(this.onChange, nextLook - now + 1);
  }

  /** The places inside the project that are this same file. */
  findHardLinks({ stats, place }: FoundFile, all: FoundFile[]): string[] {
    if (stats.nlink === 1n) return [place];
    const same = all.filter(({ stats: { ino, dev } }) => ino === stats.ino && dev === stats.dev);
    return [...new Set(same.map((file) => file.place))].filter((it) => isWithin(this.root, it));
  }
}

async function readHash({ place, stats }: FoundFile): Promise<Omit<DiskFile, 'name'>> {
  const size = Number(stats.size);
  const unread = (unreadable: string) => ({ hash: signature(stats), unreadable });
  if (size > limits.soundBytes) return unread(`It has ${formatBytes(size)}, which is too large.`);
  return hashFile(place).then(
    (hash) => ({ hash }),
    (error: unknown) => unread(diskFailure(error, place).message),
  );
}
