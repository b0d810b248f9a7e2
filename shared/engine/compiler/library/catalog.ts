import { Failure } from '../../../contract/errors';
import { nearestNames } from '../../../contract/nearest';
import { cleanSource } from '../syntax/clean';
import { foreignNames } from './vocabulary';
import { readModule, type Module } from './module';
import { moduleName, prefixedModules, toSymbol, type StandardModules } from './scope';
import { SymbolSearch } from './search';
import type { FaustSymbol, ModuleListing, UserFiles } from './service';

/** Standard libraries that have no prefix. The others without one are obsolete or internal. */
const unprefixed = ['instruments.lib', 'maxmsp.lib', 'tonestacks.lib', 'tubes.lib'];

/** Every symbol of the standard libraries and of the user's, which shadow them. */
export class Catalog {
  readonly #modules: ModuleListing[];
  readonly #symbols: FaustSymbol[];
  #search: SymbolSearch | undefined;

  constructor(standard: StandardModules, files: UserFiles) {
    const prefixes = new Map(
      prefixedModules(standard).map(({ prefix, module }) => [module.file, prefix]),
    );
    const own = new Map(
      Object.entries(files).map(([file, code]) => [file, readModule(file, cleanSource(code))]),
    );
    this.#modules = [...new Set([...prefixes.keys(), ...unprefixed, ...own.keys()])].flatMap(
      (file) => {
        const module = own.get(file) ?? standard(file);
        return module
          ? [listing(module, prefixes.get(file), own.has(file) ? 'user' : 'standard')]
          : [];
      },
    );
    this.#symbols = this.#modules.flatMap(({ symbols }) => symbols);
  }

  search(query: string): FaustSymbol[] {
    return (this.#search ??= new SymbolSearch(this.#symbols)).find(query);
  }

  /** `filters`, `filters.lib` and `fi` name the same module. */
  findModule(name: string): ModuleListing | undefined {
    const wanted = name.trim().replace(/\.$/, '').toLowerCase();
    return this.#modules.find((module) =>
      moduleNames(module).some((one) => one.toLowerCase() === wanted),
    );
  }

  module(name: string): ModuleListing {
    const found = this.findModule(name);
    if (found) return found;
    const [similar] = nearestNames(name, this.#modules.flatMap(moduleNames));
    const all = this.#modules
      .slice(0, 60)
      .map(({ module, aliasHints }) => [module, ...aliasHints].join(' = '));
    throw new Failure(
      'not_found',
      `There is no library ${quoted(name)}.`,
      similar ? `Did you mean ${similar}?` : `The libraries are ${all.join(', ')}.`,
    );
  }

  /** Every symbol that `fi.lowpass`, `filters.lowpass` or `lowpass` may mean, the likeliest first. */
  named(written: string): FaustSymbol[] {
    const name = written
      .trim()
      .replace(/^\((\w+)\.\)/, '$1.')
      .replace(/(?<=\w)\([^"]*\)$/, '');
    const matches = (fold: (text: string) => string) =>
      this.#symbols.filter((symbol) =>
        [symbol.qualifiedName, symbol.id, symbol.name].map(fold).includes(fold(name)),
      );
    const exact = matches((text) => text);
    return (exact.length > 0 ? exact : matches((text) => text.toLowerCase())).sort(
      (a, b) => Number(b.documented) - Number(a.documented),
    );
  }

  symbol(written: string): FaustSymbol {
    const [found] = this.named(written);
    if (found) return found;
    const bare = written.slice(written.lastIndexOf('.') + 1);
    const similar = [
      ...(foreignNames.get(bare.toLowerCase()) ?? []),
      ...this.named(bare).map(({ qualifiedName }) => qualifiedName),
      ...nearestNames(
        written,
        this.#symbols.map(({ qualifiedName }) => qualifiedName),
      ),
    ];
    const advice =
      'search_faust_lib finds a function by what it does. Primitives such as hslider, par and sin are in no library.';
    throw new Failure(
      'not_found',
      `No library has a symbol ${quoted(written)}.`,
      similar.length > 0
        ? `Did you mean ${[...new Set(similar)].slice(0, 3).join(', ')}? ${advice}`
        : advice,
    );
  }
}

const quoted = (name: string) => JSON.stringify(name.slice(0, 80));

const moduleNames = ({ module, file, aliasHints }: ModuleListing) => [module, file, ...aliasHints];

function listing(
  { file, entries }: Module,
  prefix: string | undefined,
  origin: 'user' | 'standard',
): ModuleListing {
  const symbols = entries
    .filter(({ library }) => library === undefined)
    .map((entry) => toSymbol({ ...entry, origin }, prefix ?? `library("${file}")`))
    .sort((a, b) => Number(b.documented) - Number(a.documented));
  return { module: moduleName(file), file, aliasHints: prefix ? [prefix] : [], symbols };
}
