import { Cell } from '../../shared/contract/cell';
import { computeSha1 } from '../../shared/engine/sha1';
import { toBytes, toText, type Bytes, type Disk, type Folder, type FolderName } from './disk';

/** Sets aside what cannot be read, and keeps the sentences that tell the person so. */
export class DamageLog {
  readonly notices = new Cell<readonly string[]>([]);

  constructor(private readonly disk: Disk) {}

  report(notice: string): void {
    if (!this.notices.get().includes(notice)) this.notices.set([...this.notices.get(), notice]);
  }

  /** Moves a file to `damaged/`. On a full disk it stays where it is. */
  async setAside(folder: FolderName, name: string): Promise<void> {
    const bytes = await this.disk[folder].read(name);
    try {
      if (bytes?.length) await this.disk.damaged.write(`${Date.now()}-${folder}-${name}`, bytes);
    } catch {
      return;
    }
    await this.disk[folder].remove(name);
  }
}

const copySuffix = '.copy';
/** Forty hex digits and a newline. */
const checksumBytes = 41;

const matchesChecksum = async (bytes: Bytes) =>
  toText(bytes.subarray(0, checksumBytes)) ===
  `${await computeSha1(bytes.subarray(checksumBytes))}\n`;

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
      // A crash in mid-write leaves a file missing or empty, which needs no notice.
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

  /** Writes JSON under a first line with its SHA-1, so that any damage shows. */
  async writeJson(name: string, value: unknown): Promise<void> {
    const json = JSON.stringify(value);
    await this.write(name, toBytes(`${await computeSha1(json)}\n${json}`));
  }

  /** What `writeJson` wrote, or null where no copy of it is whole. */
  async readJson<T>(name: string): Promise<T | null> {
    const bytes = await this.read(name, matchesChecksum);
    return bytes && (JSON.parse(toText(bytes.subarray(checksumBytes))) as T);
  }

  /** Whether no copy holds a byte, as a crash leaves a file whose first write had not ended. */
  async isBlank(name: string): Promise<boolean> {
    const copies = await Promise.all(this.#filesOf(name).map((file) => this.#folder.read(file)));
    return copies.every((bytes) => !bytes?.length);
  }

  async remove(name: string): Promise<void> {
    await Promise.all(this.#filesOf(name).map((file) => this.#folder.remove(file)));
  }

  #filesOf(name: string): string[] {
    return this.name === 'sounds' ? [name] : [name, name + copySuffix];
  }
}
