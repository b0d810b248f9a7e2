import { LRUCache } from 'lru-cache';
import { Failure } from '../../contract/errors';
import { folderOf } from '../../contract/filenames';
import { MiB } from '../../contract/limits';
import type { Program } from '../player/program';
import type { Compiler, Outcome } from './compiler';
import type { Diagrams } from './drawings/diagrams';
import type { PatchGraphs } from './drawings/graphs';
import { lookupsHold, type Lookups } from './imports';
import type { CompileOptions, CompileService, Rejection, Source } from './service';
import { declaredPrecision } from './syntax/precision';

/** What a compiler offers across a worker's port. */
export type CompilerApi = Pick<Compiler, 'compile' | 'checkLibrary' | 'diagrams' | 'graphs'>;

/** Runs a task on a compiler that has no other, in a worker or in this process. */
export type Runner = <T>(
  task: (compiler: CompilerApi) => Promise<T>,
  options: CompileOptions,
) => Promise<T>;

/** A result with its key. It serves only while the files that it rests on are as they were. */
export interface CacheEntry<T> {
  key: string;
  lookups: Lookups;
  value: T;
}

/** Holds one program from one start of the app to the next. */
export interface ProgramStore {
  stored: Promise<CacheEntry<Program> | undefined>;
  save(entry: CacheEntry<Program>): void;
}

/** Gives the function that answers a task from a cache of this many results, or else runs it. */
function resultCache<T>(
  max: number,
  sizeOf: (value: T) => number,
  stored?: Promise<CacheEntry<T> | undefined>,
) {
  const cache = new LRUCache<string, CacheEntry<T>>({
    max,
    maxSize: 32 * MiB,
    sizeCalculation: ({ key, lookups, value }) =>
      [key, ...lookups.texts.values()].reduce((sum, text) => sum + text.length, sizeOf(value)),
  });
  const seeded = stored?.then((entry) => entry && cache.set(entry.key, entry));
  return async (task: string, source: Source, work: () => Promise<Outcome<T>>) => {
    await seeded;
    const key = JSON.stringify([task, folderOf(source.filename), source.projects]) + source.code;
    const known = cache.get(key);
    if (known && lookupsHold(known.lookups, source)) return { ok: true as const, ...known };
    const outcome = await work();
    if (!outcome.ok) return outcome;
    cache.set(key, { ...outcome, key });
    return { ...outcome, key };
  };
}

/** Puts the caches in front of wherever the compiler runs. */
export function cachedService(run: Runner, store?: ProgramStore): CompileService {
  const programs = resultCache<Program>(
    48,
    ({ process, effect }) => process.wasm.length + (effect?.wasm.length ?? 0),
    store?.stored,
  );
  const diagrams = resultCache<Diagrams>(4, (svgs) => Object.values(svgs).join('').length);
  const graphs = resultCache<PatchGraphs>(4, (drawn) => JSON.stringify(drawn).length);

  return {
    async compile(source, { precision: asked, ...options } = {}) {
      const precision = asked ?? declaredPrecision(source.code);
      const outcome = await programs(precision, source, () =>
        run((compiler) => compiler.compile(source, precision), options),
      );
      if (!outcome.ok) return outcome;
      // Drafts are compiled in the background, and a start plays in the declared precision.
      if (!asked && !options.background) store?.save(outcome);
      return { ok: true, program: outcome.value };
    },
    async checkLibrary(source, options = {}) {
      const outcome = await run((compiler) => compiler.checkLibrary(source), options);
      return outcome.ok ? { ok: true } : outcome;
    },
    diagrams: async (source, options = {}) =>
      requireDrawing(
        await diagrams('svg', source, () => run((it) => it.diagrams(source), options)),
      ),
    graphs: async (source, options = {}) =>
      requireDrawing(await graphs('dot', source, () => run((it) => it.graphs(source), options))),
  };
}

function requireDrawing<T>(outcome: { ok: true; value: T } | Rejection): T {
  if (outcome.ok) return outcome.value;
  throw new Failure('compile_error', outcome.errors, 'Only code that compiles can be drawn.');
}
