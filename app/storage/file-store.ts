import type { DamageLog } from './damage';
import type { Bytes, Disk, Folder, FolderName } from './disk';

const copySuffix = '.copy';

/**
 * A folder that gives only whole files. Each is kept twice, so that damage to one file loses
 * nothing; except for sounds, which are large.
 */
export class FileStore {
  readonly #folder: Folder;

  constructor(
    disk: Disk,
    readonly name: FolderName,
    private readonly damage: DamageLog,
  ) {
    this.#folder = disk[name];
  }

  async list(): Promise<string[]> {
    const files = await this.#folder.list();
    return [...new Set(files.map((file) => file.replace(copySuffix, '')))];
  }

  /** Null where no copy is whole. One that is not is set aside, and made anew from the other. */
  async read(name: string, isWhole: (bytes: Bytes) => Promise<boolean>): Promise<Bytes | null> {
    const copies = await Promise.all(
      this.#filesOf(name).map(async (file) => {
        const bytes = await this.#folder.read(file);
        return { file, bytes, whole: bytes !== null && (await isWhole(bytes)) };
      }),
    );
    const good = copies.find(({ whole }) => whole)?.bytes ?? null;
    for (const { file, bytes } of copies.filter(({ whole }) => !whole)) {
      if (bytes) await this.damage.setAside(this.name, file);
      if (!good) continue;
      // On a full disk the next read tries again.
      await this.#folder.write(file, good).catch(() => undefined);
      // A crash in mid-write leaves a file missing or empty, which is no news.
      if (!bytes?.length) continue;
      this.damage.report('A damaged file was set aside and restored from its copy, with no loss.');
    }
    return good;
  }

  /** Fails only if no copy could be written, so that a write that fails has changed nothing. */
  async write(name: string, bytes: Bytes): Promise<void> {
    const files = this.#filesOf(name);
    const writes = await Promise.allSettled(files.map((file) => this.#folder.write(file, bytes)));
    const failures = writes.filter((write) => write.status === 'rejected');
    if (failures.length === files.length) throw failures[0]?.reason;
    // The copy that failed may hold what the file said before.
    const stale = files.find((_, at) => writes[at]?.status === 'rejected');
    if (stale) await this.#folder.remove(stale);
  }

  async remove(name: string): Promise<void> {
    await Promise.all(this.#filesOf(name).map((file) => this.#folder.remove(file)));
  }

  #filesOf(name: string): string[] {
    return this.name === 'sounds' ? [name] : [name, name + copySuffix];
  }
}
