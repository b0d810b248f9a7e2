import { folderOf, baseName } from '../../contract/filenames';
import { parseSoundNames } from '../player/metadata';
import type { UiItem } from '../player/program';
import { treeOf, type Link } from './dependencies';
import { explainMissing } from './missing';
import { createResolver, projectOf, relativePath, type Reference, type Resolver } from './resolve';
import type { Source } from './service';
import { findStandardLibrary } from './standard';
import { cleanSource } from './syntax/clean';
import { endOf, splice, tokenize } from './syntax/lexer';
import { replaceNames } from './syntax/references';

/** All that a result rests on besides the code: what each name meant, and the texts that were read. */
export interface Lookups {
  links: Link[];
  texts: Map<string, string>;
}

/** Whether each name would mean the same in this source, and each file has the same text. */
export function lookupsHold({ links, texts }: Lookups, source: Source): boolean {
  const resolve = createResolver(treeOf(source));
  return (
    [...texts].every(([path, text]) => source.files[path] === text) &&
    links.every((it) => JSON.stringify(resolve(it.reference)) === JSON.stringify(it.resolution))
  );
}

/** Ends a soundfile's label with the number of the folder that it is written in. */
const folderTag = /~(\d+)~$/;

/**
 * Gives the compiler the user's files for one source, and records what it gave. The compiler does
 * not say which file asks for a name, so a project's texts reach it with their names resolved.
 */
export class Imports {
  /** The path that each name stood for, as the compiler asked for it. */
  readonly resolved = new Map<string, string>();
  readonly #source: Source;
  readonly #resolver: Resolver;
  readonly #links = new Map<string, Link>();
  /** The names that `prepare` wrote, with their paths. */
  readonly #written = new Map<string, string>();
  /** One file from each folder that was read from, in order. */
  readonly #folders = new Map<string, string>();
  readonly #taggedFiles: string[] = [];

  constructor(source: Source) {
    this.#source = source;
    this.#resolver = createResolver(treeOf(source));
  }

  /** A text of this file as the compiler must see it. Every line keeps its number. */
  prepare(from: string, text: string): string {
    const code = cleanSource(text);
    const isResolved = this.#inProject(from) || this.#inProject(this.#source.filename);
    if (!isResolved && !code.includes('soundfile')) return code;
    const resolved = replaceNames(code, ({ kind, name }) => {
      // The compiler drops a label's backslashes.
      if (kind === 'sound') return name.replaceAll('\\', '/');
      const resolution = isResolved ? this.#resolve(kind, name, from) : undefined;
      return resolution?.found === 'file' ? this.#spell(resolution.path) : name;
    });
    return isResolved ? this.#tagSoundfiles(resolved, from) : resolved;
  }

  /** The prepared text that the compiler means by a name, or nothing if it is none of the user's. */
  readonly read = (name: string): string | undefined => {
    const path = this.#written.get(name);
    const resolution =
      path === undefined ? this.#resolveUnwritten(name) : ({ found: 'file', path } as const);
    // The compiler finds a standard library by itself, but only by its exact name.
    if (resolution.found === 'standard' && !findStandardLibrary(name))
      return `import("${resolution.path}");`;
    if (resolution.found !== 'file') return undefined;
    this.resolved.set(name, resolution.path);
    this.#folders.set(folderOf(resolution.path), resolution.path);
    return this.prepare(resolution.path, this.#source.files[resolution.path] ?? '');
  };

  /** The widgets, with each soundfile's names as the paths of the sounds that they mean. */
  resolveSounds(items: UiItem[]): UiItem[] {
    return items.map((item) => {
      if ('items' in item) return { ...item, items: this.resolveSounds(item.items) };
      if (item.type !== 'soundfile') return item;
      const tagged = this.#taggedFiles[Number(folderTag.exec(item.label)?.[1])];
      const from = tagged ?? this.#source.filename;
      const listed = parseSoundNames(item.url ?? '');
      const sounds = (listed.length > 0 ? listed : [item.label]).map((written) => {
        const name = tagged ? written.replace(folderTag, '') : written;
        const resolution = this.#resolve('sound', name, from);
        // Outside projects a sound keeps the name that finds it, under which it is exported.
        const isRenamed =
          resolution.found === 'file' &&
          (resolution.note !== undefined || tagged !== undefined || this.#inProject(from));
        return isRenamed ? resolution.path : name;
      });
      return { ...item, sounds };
    });
  }

  /** The paths of the files that were read, sorted. */
  get used(): string[] {
    return [...new Set(this.resolved.values())].sort();
  }

  /** The user's files that were read in place of a standard library, with that library. */
  get hiding(): { path: string; standard: string }[] {
    return [...this.resolved].flatMap(([name, path]) => {
      const standard = findStandardLibrary(name);
      return standard && baseName(path) === standard ? { path, standard } : [];
    });
  }

  /** What the author should know of how names were matched. */
  get notes(): string[] {
    const notes = [...this.#links.values()].map(({ reference, resolution }) => {
      const isUsed =
        resolution.found === 'file' &&
        (reference.kind === 'sound' || this.used.includes(resolution.path));
      return isUsed ? resolution.note : undefined;
    });
    return [...new Set(notes)].filter((note) => note !== undefined);
  }

  /** The references that found nothing, each with its explanation. */
  missing(kind: Reference['kind']) {
    return [...this.#links.values()].flatMap(({ reference, resolution }) =>
      reference.kind === kind && resolution.found === null
        ? {
            reference,
            resolution,
            explain: () => explainMissing(reference, resolution, this.#source),
          }
        : [],
    );
  }

  get lookups(): Lookups {
    const texts = new Map(this.used.map((path) => [path, this.#source.files[path] ?? '']));
    return { links: [...this.#links.values()], texts };
  }

  /** What was found and read, for a fingerprint. It does not depend on where the patch's folder is. */
  get identity(): unknown {
    const { filename, files } = this.#source;
    const relative = (path: string) => relativePath(filename, path);
    const found = [...this.#links.values()].flatMap(({ reference, resolution }) =>
      resolution.found === 'file' &&
      (reference.kind === 'source' || this.#inProject(reference.from) || resolution.note)
        ? [[reference.name, relative(resolution.path)]]
        : [],
    );
    return [found, this.used.map((path) => [relative(path), files[path]])];
  }

  #inProject(file: string): boolean {
    return projectOf(this.#source.projects, file) !== undefined;
  }

  #resolve(kind: Reference['kind'], name: string, from: string) {
    const key = JSON.stringify([kind, name, from]);
    const known = this.#links.get(key)?.resolution;
    if (known?.found) return known;
    const read = [...this.#folders.values()];
    const reference = { kind, name, from, patch: this.#source.filename, read };
    const resolution = this.#resolver(reference);
    this.#links.set(key, { reference, resolution });
    return resolution;
  }

  /** Under a project's patch, only a standard library asks for a name that `prepare` did not write. */
  #resolveUnwritten(name: string) {
    const { filename } = this.#source;
    return this.#resolve('source', name, this.#inProject(filename) ? '' : filename);
  }

  /** One name for each file, since the compiler imports a file once for each name that it has. */
  #spell(path: string): string {
    const standard = findStandardLibrary(baseName(path));
    const hidden = standard === undefined ? undefined : this.#resolveUnwritten(standard);
    if (standard && hidden?.found === 'file' && hidden.path === path) return standard;
    const name = `${findStandardLibrary(path) ? './' : ''}${path.replace(/["\n]/g, encodeURIComponent)}`;
    this.#written.set(name, path);
    return name;
  }

  /** A sound's name may hold `%i`, so it is resolved after the compile, from the folder in its tag. */
  #tagSoundfiles(code: string, file: string): string {
    const isBeside = (other: string) => folderOf(other) === folderOf(file);
    if (isBeside(this.#source.filename) || !code.includes('soundfile')) return code;
    if (!this.#taggedFiles.some(isBeside)) this.#taggedFiles.push(file);
    const text = `~${this.#taggedFiles.findIndex(isBeside)}~`;
    const labels = tokenize(code).filter(
      ({ kind }, at, all) => kind === 'string' && all[at - 2]?.text === 'soundfile',
    );
    return splice(
      code,
      labels.map((label) => ({ start: endOf(label) - 1, end: endOf(label) - 1, text })),
    );
  }
}
