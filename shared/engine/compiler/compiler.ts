import { MiB } from '../../contract/limits';
import type { Precision, Program } from '../player/program';
import { diagnose } from './diagnostics/diagnose';
import { compileSignals } from './drawings/compile-signals';
import { tidyDiagrams, type Diagrams } from './drawings/diagrams';
import { drawGraphs, type PatchGraphs } from './drawings/graphs';
import { toDspCode } from './dsp-code';
import { compileEffect } from './effect';
import type { CompilerFiles } from './faust/emscripten';
import { FaustError, FaustInstance } from './faust/instance';
import { Imports, type Lookups } from './imports';
import { readModule, type Module } from './library/module';
import { projectFor } from './resolve';
import type { Rejection, Source } from './service';
import { cleanSource } from './syntax/clean';

/** A result with the files that it depends on, so that a cache can tell when it is stale. */
export type Outcome<T> = { ok: true; value: T; lookups: Lookups } | Rejection;

/** One source, ready to be compiled. */
interface Compilation {
  faust: FaustInstance;
  code: string;
  imports: Imports;
  /** Compiles one of its definitions to wasm. */
  run: (entry: string, flags: string) => Promise<Uint8Array<ArrayBuffer>>;
}

/** An instance that has grown past this is dropped, since its memory cannot shrink. */
const keptMemoryBytes = 128 * MiB;
/** A failure that took longer than this is not run again to find its line or its cause. */
const rerunMs = 5000;

/** Turns sources into programs and drawings, one at a time, on the thread that calls it. */
export class Compiler {
  readonly #files: CompilerFiles;
  readonly #modules = new Map<string, Module>();
  #faust: Promise<FaustInstance> | undefined;

  constructor(files: CompilerFiles) {
    this.#files = files;
  }

  compile(source: Source, precision: Precision): Promise<Outcome<Program>> {
    return this.#attempt(source, async ({ faust, code, imports, run }) => {
      const flags = `-ftz 2 -${precision}`;
      const build = async (entry: string) => {
        const dsp = await toDspCode(await run(entry, flags), code, precision);
        return {
          ...dsp,
          description: { ...dsp.description, ui: imports.resolveSounds(dsp.description.ui) },
        };
      };
      const process = await build('process');
      const effect = await compileEffect(code, imports, () => build('effect'));
      const key = await digest([faust.version, flags, cleanSource(source.code), imports.identity]);
      const missingSounds = new Map(
        imports.missing('sound').map((it) => [it.reference.name, it.explain()]),
      );
      return {
        key,
        precision,
        process,
        effect,
        uses: imports.used,
        notes: imports.notes,
        missingSounds,
      };
    });
  }

  checkLibrary(library: Source): Promise<Outcome<null>> {
    // An import that leads back to the library must not bring in its old text beside the new.
    const source = { ...library, files: { ...library.files, [library.filename]: '' } };
    return this.#attempt(source, async ({ faust, code, imports }) => {
      // Which of several namesakes is meant depends on the patch, so that is no fault of the library.
      const isAmbiguous = (name: string) =>
        imports
          .missing('source')
          .some(
            ({ reference, resolution }) =>
              reference.name === name &&
              projectFor(source.projects, reference) &&
              resolution.namesakes.length > 1,
          );
      const read = (name: string) => imports.read(name) ?? (isAmbiguous(name) ? '' : undefined);
      await faust.compile(`famulus_check = 0; ${code}`, '-pn famulus_check', read);
      return null;
    });
  }

  diagrams(source: Source): Promise<Outcome<Diagrams>> {
    return this.#attempt(source, async ({ faust, code, imports, run }) => {
      const draw = async (entry: string) => {
        // Without `-sn`, a box's name ends in its arguments as the compiler holds them.
        await run(entry, '-svg -sn');
        return tidyDiagrams(faust.files.written('.svg'), entry);
      };
      const process = await draw('process');
      return { ...process, ...(await compileEffect(code, imports, () => draw('effect'))) };
    });
  }

  graphs(source: Source): Promise<Outcome<PatchGraphs>> {
    return this.#attempt(source, async ({ faust, code, imports, run }) => {
      const draw = async (entry: string) =>
        drawGraphs(entry, await compileSignals({ faust, source, imports }, entry, run));
      const process = await draw('process');
      return { process, effect: await compileEffect(code, imports, () => draw('effect')) };
    });
  }

  async #attempt<T>(
    source: Source,
    work: (compilation: Compilation) => Promise<T>,
  ): Promise<Outcome<T>> {
    const faust = await (this.#faust ??= FaustInstance.boot(this.#files));
    const started = performance.now();
    try {
      const outcome = await tryCompile(faust, source, work);
      if (outcome.ok) return outcome;
      return await diagnose({
        ...outcome,
        source,
        faust,
        standard: (file) => this.#module(faust, file),
        mayRerun: performance.now() - started < rerunMs,
        rerun: (other) =>
          tryCompile(faust, other, work).then((again) => (again.ok ? null : again.error)),
      });
    } finally {
      if (faust.memoryBytes > keptMemoryBytes) this.#faust = undefined;
    }
  }

  #module(faust: FaustInstance, file: string): Module | undefined {
    const text = this.#modules.has(file) ? undefined : faust.files.standardLibrary(file);
    if (text !== undefined) this.#modules.set(file, readModule(file, text));
    return this.#modules.get(file);
  }
}

async function tryCompile<T>(
  faust: FaustInstance,
  source: Source,
  work: (compilation: Compilation) => Promise<T>,
) {
  const imports = new Imports(source);
  const code = imports.prepare(source.filename, source.code);
  let entry = 'process';
  const run: Compilation['run'] = (name, flags) => {
    entry = name;
    return faust.compile(code, `${flags} -pn ${name}`, imports.read);
  };
  try {
    const value = await work({ faust, code, imports, run });
    return { ok: true as const, value, lookups: imports.lookups };
  } catch (error) {
    if (!(error instanceof FaustError)) throw error;
    return { ok: false as const, error, entry, imports };
  }
}

async function digest(value: unknown): Promise<string> {
  const hash = await crypto.subtle.digest(
    'SHA-256',
    new TextEncoder().encode(JSON.stringify(value)),
  );
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
