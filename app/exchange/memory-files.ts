import { Failure } from '../../shared/contract/errors';
import { baseName } from '../../shared/contract/filenames';
import { formatBytes, limits } from '../../shared/contract/limits';
import type { Files } from '../services/call';

const missing = (path: string) =>
  new Failure('not_found', `There is no ${path}.`, 'Bring it in together with the patch.');

async function readBytes(file: File): Promise<Uint8Array<ArrayBuffer>> {
  const limit = /\.zip$/i.test(file.name) ? limits.archiveBytes : limits.soundBytes;
  if (file.size > limit) {
    throw new Failure(
      'too_large',
      `${file.name} is ${formatBytes(file.size)}; the limit is ${formatBytes(limit)}.`,
      'Cut it to the part that you need.',
    );
  }
  const buffer = await file.arrayBuffer().catch(() => {
    const hint = 'If it is a folder, choose the files in it.';
    throw new Failure('invalid_args', `${file.name} cannot be read.`, hint);
  });
  return new Uint8Array(buffer);
}

/** A disk for one command in the studio: it holds what the person gave, and what is to be handed back. */
export class MemoryFiles implements Files {
  /** The given files that the command has read. */
  readonly used = new Set<File>();
  readonly written = new Map<string, Uint8Array>();
  readonly #given: File[];

  constructor(given: File[] = []) {
    this.#given = given;
  }

  list(path: string): Promise<null> {
    return this.#find(path) ? Promise.resolve(null) : Promise.reject(missing(path));
  }

  async read(path: string): Promise<Uint8Array<ArrayBuffer>> {
    const file = this.#find(path);
    if (!file) throw missing(path);
    this.used.add(file);
    return readBytes(file);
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

  /** Dropped files have lost their folders, and macOS spells their accents in another form. */
  #find(path: string): File | undefined {
    const wanted = baseName(path).normalize();
    return this.#given.find(({ name }) => name.normalize() === wanted);
  }
}
