import { MiB } from '../../shared/contract/limits';
import type { BlobStore } from './blobs';
import { toBytes, toText } from './disk';

const cachedChars = 8 * MiB;

/** The text of every version, read when it is first needed. */
export class TextStore {
  /** Least recently used first. */
  readonly #cache = new Map<string, string>();
  #chars = 0;

  constructor(private readonly blobs: BlobStore) {}

  /** Stores a text and gives its SHA-1. */
  async put(text: string): Promise<string> {
    const sha1 = await this.blobs.put(toBytes(text));
    this.#remember(sha1, text);
    return sha1;
  }

  async get(sha1: string): Promise<string> {
    const text = this.peek(sha1) ?? toText(await this.blobs.get(sha1));
    this.#remember(sha1, text);
    return text;
  }

  /** A text that was just stored or read, without waiting. */
  peek(sha1: string): string | undefined {
    return this.#cache.get(sha1);
  }

  #remember(sha1: string, text: string): void {
    if (!this.#cache.delete(sha1)) this.#chars += text.length;
    this.#cache.set(sha1, text);
    for (const [oldest, { length }] of this.#cache) {
      if (this.#chars <= cachedChars) break;
      this.#cache.delete(oldest);
      this.#chars -= length;
    }
  }
}
