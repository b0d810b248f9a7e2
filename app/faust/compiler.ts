import { Failure } from '../../shared/errors';
import { formatBytes, limits, MiB } from '../../shared/limits';
import type { DspCode, DspDescription, Precision, Program } from '../player/program';
import { cleanSource } from './clean';
import type { CompilerParts } from './emscripten';
import { Engine, EngineError } from './engine';
import { Imports, type Lookups } from './imports';
import type { Rejection, Source } from './service';

/** A result with what it rests on besides the code, so that a cache can tell when it is stale. */
export type Outcome<T> = { ok: true; value: T; lookups: Lookups } | Rejection;

/** An engine that has grown past this is dropped, since its memory cannot shrink. */
const keptMemoryBytes = 128 * MiB;

/** Turns sources into programs and drawings, one at a time, on the thread that calls it. */
export class Compiler {
  readonly #parts: CompilerParts;
  #engine: Promise<Engine> | undefined;

  constructor(parts: CompilerParts) {
    this.#parts = parts;
  }

  compile(source: Source, precision: Precision): Promise<Outcome<Program>> {
    return this.#attempt(source, async (engine, code, imports) => {
      const flags = `-ftz 2 -${precision}`;
      const build = async (name: string) =>
        toDsp(await engine.compile(code, `${flags} -pn ${name}`, imports.read));
      const process = await build('process');
      const texts = [code, ...imports.used.map((name) => source.files[name] ?? '')];
      const effect = texts.some((text) => /\beffect\s*=/.test(text))
        ? await build('effect').catch((error: unknown) => {
            if (String(error).includes('-1 : ERROR : undefined symbol : effect')) return null;
            throw error;
          })
        : null;
      const key = await digest([engine.version, flags, imports.used, texts]);
      return { key, precision, process, effect, uses: imports.used };
    });
  }

  checkLibrary(source: Source): Promise<Outcome<null>> {
    return this.#attempt(source, async (engine, code, imports) => {
      await engine.compile(`${code}\nfamulus_check = 0;`, '-pn famulus_check', imports.read);
      return null;
    });
  }

  diagrams(source: Source): Promise<Outcome<Record<string, string>>> {
    return this.#attempt(source, async (engine, code, imports) => {
      await engine.generate(code, '-svg', imports.read);
      return Object.fromEntries(
        Object.entries(engine.disk.written('.svg')).map(([name, bytes]) => [
          name,
          new TextDecoder().decode(bytes),
        ]),
      );
    });
  }

  graph(source: Source, kind: 'signals' | 'tasks'): Promise<Outcome<string>> {
    return this.#attempt(source, async (engine, code, imports) => {
      await engine.generate(code, kind === 'tasks' ? '-vec -lv 1 -tg' : '-sg', imports.read);
      return new TextDecoder().decode(Object.values(engine.disk.written('.dot'))[0]);
    });
  }

  async #attempt<T>(
    source: Source,
    work: (engine: Engine, code: string, imports: Imports) => Promise<T>,
  ): Promise<Outcome<T>> {
    const engine = await (this.#engine ??= Engine.boot(this.#parts));
    const imports = new Imports(source);
    try {
      const value = await work(engine, cleanSource(source.code), imports);
      return { ok: true, value, lookups: imports.lookups };
    } catch (error) {
      if (!(error instanceof EngineError)) throw error;
      const errors = (error.message || error.kind).slice(0, limits.compilerMessageChars);
      const line = Number(/^dsp:(\d+)/.exec(errors)?.[1] ?? 1);
      return {
        ok: false,
        errors,
        diagnostics: [{ file: source.filename, line, message: errors, hint: '' }],
      };
    } finally {
      if (engine.memoryBytes > keptMemoryBytes) this.#engine = undefined;
    }
  }
}

async function toDsp(made: { wasm: Uint8Array<ArrayBuffer>; json: string }): Promise<DspCode> {
  const { name, size, inputs, outputs, meta, ui } = JSON.parse(made.json) as DspDescription;
  if (size < 0 || size > limits.dspMemoryBytes) {
    throw new Failure(
      'too_large',
      `The patch needs more than the ${formatBytes(limits.dspMemoryBytes)} that a DSP may have.`,
      'Shorten its longest delay line or table.',
    );
  }
  const description = { name, size, inputs, outputs, meta, ui };
  return { wasm: made.wasm, module: await WebAssembly.compile(made.wasm), description };
}

async function digest(value: unknown): Promise<string> {
  const hash = await crypto.subtle.digest(
    'SHA-256',
    new TextEncoder().encode(JSON.stringify(value)),
  );
  return Array.from(new Uint8Array(hash), (byte) => byte.toString(16).padStart(2, '0')).join('');
}
