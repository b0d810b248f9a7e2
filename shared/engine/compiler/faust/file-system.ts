import { isStandardLibrary } from '../resolve';
import type { FileSystem } from './emscripten';

const standardFolder = '/usr/share/faust';
const workFolder = '/work';
const userFolder = '/user';

/** Gives the text that an import means, or nothing if it means no file of the user's. */
export type ReadImport = (name: string) => string | undefined;

/**
 * The files that the compiler sees. A user's filename is never a path here: the compiler's request
 * for a file goes to the importer first, so any name is safe and a library that hides a standard one overwrites nothing.
 */
export class CompilerFileSystem {
  readonly #fs: FileSystem;
  readonly #standardStreams: number;
  #importer: ReadImport = () => undefined;

  constructor(fs: FileSystem) {
    this.#fs = fs;
    this.#standardStreams = fs.streams.length;
    fs.mkdir(workFolder);
    fs.mkdir(userFolder);
    // Faust keeps some libraries in dx7/, where all.lib looks for them, but faustwasm has no folders.
    fs.symlink(standardFolder, `${standardFolder}/dx7`);
    const open = fs.open.bind(fs);
    let copies = 0;
    fs.open = (path, flags, mode) => {
      const text = this.#isImport(flags) ? this.#importer(importName(path)) : undefined;
      if (text === undefined) return open(path, flags, mode);
      const copy = `${userFolder}/${copies++}`;
      fs.writeFile(copy, text);
      return open(copy, flags, mode);
    };
  }

  /** Forgets the last run, with the files that an error left open. */
  reset(importer: ReadImport): void {
    this.#importer = importer;
    for (const stream of this.#fs.streams.slice(this.#standardStreams)) {
      if (stream) this.#fs.close(stream);
    }
    this.#fs.chdir(workFolder);
    this.#empty(workFolder);
    this.#empty(userFolder);
  }

  /** What the last run wrote with this extension, by filename. */
  written(extension: string, folder = workFolder): Record<string, string> {
    const files: Record<string, string> = {};
    for (const name of this.#list(folder)) {
      const path = `${folder}/${name}`;
      if (this.#isFolder(path)) Object.assign(files, this.written(extension, path));
      else if (name.endsWith(extension)) files[name] = this.#read(path);
    }
    return files;
  }

  standardLibrary(name: string): string | undefined {
    if (!isStandardLibrary(name)) return undefined;
    return this.#read(`${standardFolder}/${name}`);
  }

  /** The compiler looks for an import where it stands, before it moves to the standard folder. */
  #isImport(flags: number | string): boolean {
    const accessMode = 3;
    return typeof flags === 'number' && (flags & accessMode) === 0 && this.#fs.cwd() === workFolder;
  }

  #read(path: string): string {
    const importer = this.#importer;
    this.#importer = () => undefined;
    const bytes = this.#fs.readFile(path);
    this.#importer = importer;
    return new TextDecoder().decode(bytes);
  }

  #list(folder: string): string[] {
    return this.#fs.readdir(folder).filter((name) => name !== '.' && name !== '..');
  }

  #isFolder(path: string): boolean {
    return this.#fs.isDir(this.#fs.stat(path).mode);
  }

  #empty(folder: string): void {
    for (const name of this.#list(folder)) {
      const path = `${folder}/${name}`;
      if (this.#isFolder(path)) {
        this.#empty(path);
        this.#fs.rmdir(path);
      } else this.#fs.unlink(path);
    }
  }
}

function importName(path: string): string {
  return path.startsWith(`${workFolder}/`) ? path.slice(workFolder.length + 1) : path;
}
