import { treeOf } from '../dependencies';
import { createResolver, type Resolution } from '../resolve';
import type { Source } from '../service';
import { cleanSource } from '../syntax/clean';
import { outline, type Block, type Definition } from '../syntax/outline';
import { entryReader, readModule, type Entry, type Module } from './module';
import type { FaustSymbol } from './service';

/** Gives a standard library by its filename. */
export type StandardModules = (file: string) => Module | undefined;

/** An entry as some code sees it. */
export interface VisibleEntry extends Entry {
  origin: 'local' | 'user' | 'standard';
  parameter?: true;
}

/** What the names in one source mean, by Faust's rules of scope. */
export class Scope {
  readonly #source: Source;
  readonly #standard: StandardModules;
  readonly #resolve: (name: string, from: string) => Resolution;
  readonly #top: Block;
  readonly #own = new Map<string, Module>();
  readonly #describe: (block: Block) => Entry[];

  /** `patch` is the file that is compiled, where the source is a library of it. */
  constructor(source: Source, standard: StandardModules, patch = source.filename) {
    this.#source = source;
    this.#standard = standard;
    const [resolver, read] = [createResolver(treeOf(source)), new Set<string>()];
    this.#resolve = (name, from) => {
      const resolution = resolver({ kind: 'source', name, from, patch, read });
      if (resolution.found === 'file') read.add(resolution.path);
      return resolution;
    };
    this.#top = outline(source.code);
    this.#describe = entryReader(source.filename, source.code);
  }

  /** What may be written at the offset, after the qualifier and its dot. The nearest come first. */
  visible(offset: number, qualifier = ''): VisibleEntry[] {
    let found = this.#around(this.#top, offset);
    for (const name of qualifier.split('.').filter(Boolean)) {
      const owner = found.find((entry) => entry.name === name);
      found = owner ? this.#members(owner) : [];
    }
    const seen = new Set<string>();
    return found.filter(({ name }) => !seen.has(name) && seen.add(name));
  }

  /** What a name such as `gain` or `os.osc` means at the offset. */
  find(offset: number, written: string): VisibleEntry | undefined {
    const [qualifier, name] = splitQualified(written);
    return this.visible(offset, qualifier).find((entry) => entry.name === name);
  }

  #around(block: Block, offset: number): VisibleEntry[] {
    const within = block.definitions.find(({ start, end }) => start <= offset && offset <= end);
    const inner = (within?.blocks ?? [])
      .filter(
        ({ opener, start, end }) =>
          /^(?:with|letrec)$/.test(opener) || (start < offset && offset < end),
      )
      .flatMap((nested) => this.#around(nested, offset));
    return [
      ...inner,
      ...(within ? this.#parameters(within) : []),
      ...this.#describe(block).map((entry) => ({ ...entry, origin: 'local' as const })),
      ...this.#imported(block.imports, this.#source.filename),
    ];
  }

  #parameters({ signature, body, line, name: owner }: Definition): VisibleEntry[] {
    const counters = body.filter((_, at) =>
      /^(?:par|seq|sum|prod)$/.test(body[at - 2]?.text ?? ''),
    );
    const names = [...signature, ...counters.map(({ text }) => text)]
      .join()
      .match(/\b[A-Za-z]\w*/g);
    return (names ?? []).map((name) => ({
      name,
      line,
      file: this.#source.filename,
      summary: `A parameter of ${owner}.`,
      description: '',
      usage: '',
      params: [],
      testCode: '',
      signature: [],
      section: '',
      documented: false,
      origin: 'local',
      parameter: true,
    }));
  }

  #members({ library, members = [], origin, file }: VisibleEntry): VisibleEntry[] {
    if (library === undefined) return members.map((entry) => ({ ...entry, origin }));
    // A standard library's own prefixes are of no use to those who call it.
    return this.#imported([library], origin === 'standard' ? '' : file).filter(
      (entry) => entry.origin === 'user' || !entry.library || library === 'stdfaust.lib',
    );
  }

  #imported(names: string[], from: string, seen = new Set<string>()): VisibleEntry[] {
    return names.flatMap((name) => {
      const resolution = this.#resolve(name, from);
      if (!resolution.found || seen.has(resolution.found + resolution.path)) return [];
      const { found, path } = resolution;
      seen.add(found + path);
      const isOwn = found === 'file';
      if (isOwn && !this.#own.has(path))
        this.#own.set(path, readModule(path, cleanSource(this.#source.files[path] ?? '')));
      const module = isOwn ? this.#own.get(path) : this.#standard(path);
      if (!module) return [];
      const origin: VisibleEntry['origin'] = isOwn ? 'user' : 'standard';
      const own = module.entries.map((entry) => ({ ...entry, origin }));
      return [...own, ...this.#imported(module.imports, isOwn ? path : '', seen)];
    });
  }
}

/** `os` and `osc` for `os.osc`. The first is `''` where there is no dot. */
export function splitQualified(written: string): [qualifier: string, name: string] {
  const dot = written.lastIndexOf('.');
  return [written.slice(0, Math.max(0, dot)), written.slice(dot + 1)];
}

/** The standard libraries that `stdfaust.lib` names, with their prefixes. */
export function prefixedModules(standard: StandardModules): { prefix: string; module: Module }[] {
  return (standard('stdfaust.lib')?.entries ?? []).flatMap(({ name, library }) => {
    const module = library === undefined || library === 'all.lib' ? undefined : standard(library);
    return module ? [{ prefix: name, module }] : [];
  });
}

/** A library's filename without its extension. */
export const moduleName = (file: string) => file.replace(/\.lib$/i, '');

/** An entry as it is reached through the qualifier, such as `os`; `''` if it needs none. */
export function toSymbol(entry: VisibleEntry, qualifier: string): FaustSymbol {
  const { name, file, line, signature, library, members, parameter, usage, summary, ...rest } =
    entry;
  const qualifiedName = qualifier ? `${qualifier}.${name}` : name;
  const holdsNames = library !== undefined || members !== undefined;
  const callable = signature.length > 0 ? 'function' : 'value';
  return {
    id: `${moduleName(file)}.${name}`,
    name,
    qualifiedName,
    summary: summary || (library ?? ''),
    usage:
      usage || (signature.length > 0 ? `${qualifiedName}(${signature.join(', ')})` : qualifiedName),
    ...rest,
    signature,
    kind: parameter ? 'parameter' : holdsNames ? 'library' : callable,
    source: { file, line },
  };
}
