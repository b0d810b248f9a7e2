import { Failure } from '../../contract/errors';
import { MiB } from '../../contract/limits';
import type { Program } from '../player/program';
import { ResultCache, type CacheEntry } from './cache';
import type { Compiler, Outcome } from './compiler';
import type { CompileOptions, CompileService, Rejection, Source } from './service';

export type CompilerApi = Pick<Compiler, 'compile' | 'checkLibrary' | 'diagrams' | 'graph'>;

/** Runs a task on a compiler that has no other, in a worker or in this process. */
export type Runner = <T>(
  task: (compiler: CompilerApi) => Promise<T>,
  options: CompileOptions,
) => Promise<T>;

/** Holds one program from one start of the app to the next. */
export interface ProgramStore {
  stored: Promise<CacheEntry<Program> | undefined>;
  save(entry: CacheEntry<Program>): void;
}

/** Puts the caches in front of wherever the compiler runs. */
export function cachedService(run: Runner, keeper?: ProgramStore): CompileService {
  const programs = new ResultCache<Program>(
    { entries: 48, bytes: 32 * MiB },
    ({ process, effect }) => process.wasm.length + (effect?.wasm.length ?? 0),
  );
  const diagrams = new ResultCache<Record<string, string>>(
    { entries: 4, bytes: 32 * MiB },
    (svgs) => Object.values(svgs).reduce((sum, svg) => sum + svg.length, 0),
  );
  const graphs = new ResultCache<string>({ entries: 8, bytes: 16 * MiB }, (dot) => dot.length);
  const seeded = keeper?.stored.then((entry) => entry && programs.add(entry));

  async function through<T>(
    cache: ResultCache<T>,
    name: string,
    source: Source,
    options: CompileOptions,
    task: (compiler: CompilerApi) => Promise<Outcome<T>>,
  ): Promise<{ ok: true; value: T } | Rejection> {
    const value = cache.get(name, source);
    if (value !== undefined) return { ok: true, value };
    const outcome = await run(task, options);
    if (outcome.ok) cache.set(name, source, outcome.lookups, outcome.value);
    return outcome;
  }

  return {
    async compile(source, { precision = 'single', ...options } = {}) {
      await seeded;
      const outcome = await through(programs, precision, source, options, (compiler) =>
        compiler.compile(source, precision),
      );
      if (!outcome.ok) return outcome;
      const { newest } = programs;
      // Drafts are compiled in the background, and a start plays in single precision.
      if (newest?.task === 'single' && !options.background) keeper?.save(newest);
      return { ok: true, program: outcome.value };
    },
    async checkLibrary(source, options = {}) {
      const outcome = await run((compiler) => compiler.checkLibrary(source), options);
      return outcome.ok ? { ok: true } : outcome;
    },
    diagrams: (source, options = {}) =>
      through(diagrams, 'svg', source, options, (compiler) => compiler.diagrams(source)).then(
        requireDrawing,
      ),
    graph: (source, kind, options = {}) =>
      through(graphs, kind, source, options, (compiler) => compiler.graph(source, kind)).then(
        requireDrawing,
      ),
  };
}

function requireDrawing<T>(outcome: { ok: true; value: T } | Rejection): T {
  if (outcome.ok) return outcome.value;
  throw new Failure('compile_error', outcome.errors, 'Only code that compiles can be drawn.');
}
