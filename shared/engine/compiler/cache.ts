import { folderOf } from '../../contract/filenames';
import { fileText, type Lookups } from './imports';
import type { Source } from './service';

export interface CacheEntry<T> {
  task: string;
  code: string;
  folder: string;
  lookups: Lookups;
  value: T;
  bytes: number;
}

/**
 * The latest results, up to a count and a size. An entry serves only while every file that the
 * compiler asked for is as it was, those that it did not find included.
 */
export class ResultCache<T> {
  /** The most recently used comes first. */
  #entries: CacheEntry<T>[] = [];

  constructor(
    private readonly most: { entries: number; bytes: number },
    private readonly sizeOf: (value: T) => number,
  ) {}

  get newest(): CacheEntry<T> | undefined {
    return this.#entries[0];
  }

  get(task: string, { code, filename, files }: Source): T | undefined {
    const found = this.#entries.find(
      (entry) =>
        entry.task === task &&
        entry.code === code &&
        entry.folder === folderOf(filename) &&
        [...entry.lookups].every(([name, text]) => fileText(files, name) === text),
    );
    if (found) this.#entries = [found, ...this.#entries.filter((entry) => entry !== found)];
    return found?.value;
  }

  set(task: string, { code, filename }: Source, lookups: Lookups, value: T): void {
    let bytes = this.sizeOf(value) + code.length;
    for (const text of lookups.values()) bytes += text?.length ?? 0;
    this.add({ task, code, folder: folderOf(filename), lookups, value, bytes });
  }

  add(entry: CacheEntry<T>): void {
    if (entry.bytes > this.most.bytes) return;
    let total = 0;
    this.#entries = [entry, ...this.#entries]
      .slice(0, this.most.entries)
      .filter((kept) => (total += kept.bytes) <= this.most.bytes);
  }
}
