import { Failure } from '../../shared/contract/errors';
import { computeSha1 } from '../../shared/engine/sha1';
import { TaskQueue } from '../../shared/contract/queue';
import type { Bytes } from './disk';
import type { DamageLog, FileStore } from './file-store';

/** Content that is stored once, under its SHA-1. */
export class BlobStore {
  /** What this tab has written, or has read and found whole. */
  readonly #seen = new Set<string>();
  readonly #queue = new TaskQueue();

  constructor(
    private readonly files: FileStore,
    private readonly damage: DamageLog,
  ) {}

  async put(bytes: Bytes): Promise<string> {
    const sha1 = await computeSha1(bytes);
    await this.#queue.run(async () => {
      if (!this.#seen.has(sha1)) await this.files.write(sha1, bytes);
      this.#seen.add(sha1);
    }, sha1);
    return sha1;
  }

  get(sha1: string): Promise<Bytes> {
    return this.#queue.run(async () => {
      const bytes = await this.files.read(sha1, async (read) => (await computeSha1(read)) === sha1);
      if (bytes) {
        this.#seen.add(sha1);
        return bytes;
      }
      this.#seen.delete(sha1);
      const what = this.files.name === 'texts' ? 'text' : 'sound';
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
  async listUnreferenced(named: ReadonlySet<string>): Promise<string[]> {
    const stored = await this.files.list();
    return stored.filter((sha1) => !named.has(sha1) && !this.#seen.has(sha1));
  }

  async removeUnreferenced(named: ReadonlySet<string>): Promise<void> {
    for (const sha1 of await this.listUnreferenced(named)) {
      await this.#queue.run(async () => {
        if (!this.#seen.has(sha1)) await this.files.remove(sha1);
      }, sha1);
    }
  }
}
