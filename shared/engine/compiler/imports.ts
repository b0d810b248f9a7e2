import { folderOf, normalizeName } from '../../contract/filenames';
import { cleanSource } from './syntax/clean';
import type { Source } from './service';

/** Each filename that a run asked for, with the text that it found or `undefined`. */
export type Lookups = Map<string, string | undefined>;

export function fileText(files: Record<string, string>, name: string): string | undefined {
  return Object.hasOwn(files, name) ? files[name] : undefined;
}

/** Finds the user's files for the compiler, and keeps account of all that its answers rest on. */
export class Imports {
  readonly lookups: Lookups = new Map();
  /** The filename that each import turned out to mean. */
  readonly resolved = new Map<string, string>();
  readonly #files: Record<string, string>;
  readonly #home: string;
  readonly #isStandard: (name: string) => boolean;
  readonly #folders = new Set<string>();

  constructor({ filename, files }: Source, isStandard: (name: string) => boolean) {
    this.#files = files;
    this.#home = folderOf(filename);
    this.#isStandard = isStandard;
  }

  /**
   * As in Faust, an import is looked for at the top, beside the patch, among the standard
   * libraries, and last beside each file that was read.
   */
  readonly read = (name: string): string | undefined => {
    const folders = ['', this.#home, ...(this.#isStandard(name) ? [] : this.#folders)];
    for (const filename of [name, ...folders.map((folder) => normalizeName(folder + name))]) {
      const text = fileText(this.#files, filename);
      this.lookups.set(filename, text);
      if (text === undefined) continue;
      this.resolved.set(name, filename);
      this.#folders.add(folderOf(filename));
      return cleanSource(text);
    }
    return undefined;
  };

  /** The files that were read, sorted by name. */
  get used(): string[] {
    return [...new Set(this.resolved.values())].sort();
  }
}
