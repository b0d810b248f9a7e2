import { LRUCache } from 'lru-cache';
import { MiB } from '../../shared/contract/limits';
import type { BlobStore } from './blobs';
import { toBytes, toText } from './disk';

/** The text of every version, read when it is first needed. */
export class TextStore {
  readonly #cache = new LRUCache<string, string>({
    maxSize: 8 * MiB,
    sizeCalculation: (text) => text.length + 1,
  });

  constructor(private readonly blobs: BlobStore) {}

  /** Stores a text and gives its SHA-1. */
  async put(text: string): Promise<string> {
    const sha1 = await this.blobs.put(toBytes(text));
    this.#cache.set(sha1, text);
    return sha1;
  }

  async get(sha1: string): Promise<string> {
    const text = this.peek(sha1) ?? toText(await this.blobs.get(sha1));
    this.#cache.set(sha1, text);
    return text;
  }

  /** A text that was just stored or read, without waiting. */
  peek(sha1: string): string | undefined {
    return this.#cache.get(sha1);
  }
}
