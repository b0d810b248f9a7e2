import { Failure } from '../../shared/errors';
import { sha1Of } from '../../shared/sha1';
import { Queue } from '../workspace/queue';
import type { Damage } from './damage';
import type { Bytes } from './disk';
import type { Shelf } from './shelf';

/** Content that is stored once, under its SHA-1. */
export class Blobs {
  /** What this tab has written, or has read and found whole. */
  readonly #seen = new Set<string>();
  readonly #turns = new Queue();

  constructor(
    private readonly shelf: Shelf,
    private readonly damage: Damage,
  ) {}

  async put(bytes: Bytes): Promise<string> {
    const sha1 = await sha1Of(bytes);
    await this.#turns.run(async () => {
      if (!this.#seen.has(sha1)) await this.shelf.write(sha1, bytes);
      this.#seen.add(sha1);
    }, sha1);
    return sha1;
  }

  get(sha1: string): Promise<Bytes> {
    return this.#turns.run(async () => {
      const bytes = await this.shelf.read(sha1, async (read) => (await sha1Of(read)) === sha1);
      if (bytes) {
        this.#seen.add(sha1);
        return bytes;
      }
      this.#seen.delete(sha1);
      const what = this.shelf.name === 'texts' ? 'text' : 'sound';
      const message = `The stored ${what} ${sha1.slice(0, 8)} is damaged, and was set aside.`;
      this.damage.report(message);
      throw new Failure(
        'not_found',
        message,
        `Use another version, or add the same ${what} again to mend it.`,
      );
    }, sha1);
  }

  /** What is stored, but is neither in `named` nor in use by this tab. */
  async strays(named: ReadonlySet<string>): Promise<string[]> {
    const stored = await this.shelf.list();
    return stored.filter((sha1) => !named.has(sha1) && !this.#seen.has(sha1));
  }

  async sweep(named: ReadonlySet<string>): Promise<void> {
    for (const sha1 of await this.strays(named)) {
      await this.#turns.run(async () => {
        if (!this.#seen.has(sha1)) await this.shelf.remove(sha1);
      }, sha1);
    }
  }
}
