import { Failure } from '../../shared/contract/errors';
import { baseName } from '../../shared/contract/filenames';
import { isSoundName, type FolderEntry } from '../../shared/contract/project-files';
import type { Files } from '../services/call';
import type { Bytes } from '../storage/disk';

/** A file that the person gave, or that a zip holds. Its bytes are read when they are wanted. */
export interface GivenFile {
  /** With its folders, as far as they are known. */
  path: string;
  size: number;
  read: () => Promise<Bytes>;
}

const missing = (path: string) =>
  new Failure('not_found', `There is no ${path}.`, 'Bring it in together with the patch.');

/** A disk for one command: it holds files that were given, and keeps what the command writes. */
export class MemoryFiles implements Files {
  /** The given files that the command has read. */
  readonly used = new Set<GivenFile>();
  readonly written = new Map<string, Uint8Array>();
  readonly #byPath = new Map<string, GivenFile>();
  readonly #folders = new Map<string, Map<string, FolderEntry>>();
  /** The files that came without a folder, and have not yet been taken for one that has. */
  readonly #loose: Set<GivenFile>;

  /** Of two files with one path, the first is the one at that path. */
  constructor(given: readonly GivenFile[] = []) {
    this.#loose = new Set(given.filter(({ path }) => !path.includes('/')));
    for (const file of given.toReversed()) {
      this.#byPath.set(file.path, file);
      const parts = file.path.split('/');
      for (const [depth, name] of parts.entries()) {
        const folder = parts.slice(0, depth).join('/');
        const entries = this.#folders.get(folder) ?? new Map<string, FolderEntry>();
        const kind = depth < parts.length - 1 ? 'folder' : 'file';
        this.#folders.set(folder, entries.set(name, { name, kind, size: file.size, link: false }));
      }
    }
  }

  list(path: string): Promise<FolderEntry[] | null> {
    const entries = this.#folders.get(path.replace(/\/$/, ''));
    if (entries) return Promise.resolve([...entries.values()]);
    return this.#byPath.has(path) ? Promise.resolve(null) : Promise.reject(missing(path));
  }

  async read(path: string): Promise<Bytes> {
    const file = this.#byPath.get(path) ?? this.#takeLoose(path);
    if (!file) throw missing(path);
    this.used.add(file);
    return file.read();
  }

  write(path: string, bytes: Uint8Array): Promise<void> {
    this.written.set(path, bytes);
    return Promise.resolve();
  }

  remove(path: string): Promise<void> {
    this.written.delete(path);
    return Promise.resolve();
  }

  hold(): () => void {
    return () => undefined;
  }

  /**
   * Files that are picked one by one have lost their folders, and macOS spells their accents in
   * another form. So each may stand for one path that ends in its name, in the order given.
   */
  #takeLoose(path: string): GivenFile | undefined {
    const wanted = baseName(path).normalize();
    const file = [...this.#loose].find((loose) => loose.path.normalize() === wanted);
    if (!file) return undefined;
    this.#loose.delete(file);
    // A sound that is missing from another folder would otherwise fall back on this one.
    if (isSoundName(path)) this.#byPath.delete(file.path);
    this.#byPath.set(path, file);
    return file;
  }
}
