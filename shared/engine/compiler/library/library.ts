import { LRUCache } from 'lru-cache';
import { assess } from './assess';
import { Catalog } from './catalog';
import { buildExamples } from './examples';
import type { Module } from './module';
import { Scope, splitQualified, toSymbol } from './scope';
import type { LibraryService, UserFiles } from './service';

/** The standard libraries, as the build reads them. */
export type LibraryIndex = Module[];

type Synchronous<Service> = {
  [Name in keyof Service]: Service[Name] extends (...args: infer Args) => Promise<infer Result>
    ? (...args: Args) => Result
    : never;
};

/** The service's answers, on the thread that asks. */
export type Library = Synchronous<Omit<LibraryService, 'text'>>;

/** Answers questions about the standard libraries of this index, and the user's. */
export function openLibrary(index: LibraryIndex): Library {
  const modules = new Map(index.map((module) => [module.file, module]));
  const standard = (file: string) => modules.get(file);

  const catalogs = new LRUCache<string, Catalog, UserFiles>({
    max: 1,
    memoMethod: (_key, _stale, { context }) => new Catalog(standard, context),
  });
  const catalogOf = (files: UserFiles) => catalogs.memo(JSON.stringify(files), { context: files });

  return {
    complete: (source, offset, qualifier) =>
      new Scope(source, standard)
        .visible(offset, qualifier)
        .map((entry) => toSymbol(entry, qualifier)),

    resolve(source, offset, name) {
      const entry = new Scope(source, standard).find(offset, name);
      return entry ? toSymbol(entry, splitQualified(name)[0]) : null;
    },

    search(files, query, limit, module) {
      const catalog = catalogOf(files);
      if (!module) return catalog.search(query).slice(0, limit);
      const { symbols } = catalog.module(module);
      const matches = query.trim()
        ? catalog.search(query).filter((one) => symbols.includes(one))
        : symbols;
      return matches.slice(0, limit);
    },

    lookUp(files, name) {
      const catalog = catalogOf(files);
      const symbol = catalog.symbol(name);
      const neighbours = catalog
        .search(`${symbol.name} ${symbol.summary}`)
        .filter(({ documented, source }) => documented && source.file === symbol.source.file);
      const others = new Set([...catalog.named(symbol.name), ...neighbours.slice(0, 6)]);
      others.delete(symbol);
      return { symbol, alternatives: [...others].slice(0, 5) };
    },

    listModule: (files, name) => catalogOf(files).module(name),

    examples(files, name) {
      const catalog = catalogOf(files);
      const module = catalog.findModule(name);
      if (module) {
        const examples = module.symbols.flatMap((symbol) =>
          buildExamples(symbol, standard).slice(0, 1),
        );
        return { scope: 'module', file: module.file, examples };
      }
      const symbol = catalog.symbol(name);
      return {
        scope: 'symbol',
        file: symbol.source.file,
        examples: buildExamples(symbol, standard),
      };
    },

    assess(files, name, goal) {
      const catalog = catalogOf(files);
      return assess(catalog, catalog.symbol(name), goal);
    },
  };
}
