import {
  deepStack,
  foreignNameRequest,
  type CompilerFiles,
  type Exports,
  type Factory,
  type LibFaust,
} from './emscripten';
import { CompilerFileSystem, type ReadImport } from './file-system';
import { linkForeign, renameForeign } from './foreign';
import { DeepStacks } from './stacks';

/** Every program compiles under this name, which is the root of its controls' paths. */
export const programName = 'dsp';

/** Why the compiler gave up, in its own words where it had any. */
export class FaustError extends Error {
  constructor(
    readonly kind: 'rejected' | 'stack' | 'memory' | 'network' | 'crashed',
    message = '',
    /** What it had printed by then. */
    readonly printed = '',
  ) {
    super(message);
  }
}

/** What the loader's hooks and the instance both touch. */
interface HookState {
  deep: boolean;
  printed: string[];
  /** The C functions that this run has called. */
  foreign: Set<string>;
}

/**
 * One instance of the Faust compiler, for one run at a time. Errors leak its stack and its heap,
 * so every run starts from the memory that it had at boot; that also makes its output repeatable.
 */
export class FaustInstance {
  readonly version: string;
  readonly #restore: () => void;

  private constructor(
    readonly files: CompilerFileSystem,
    private readonly lib: LibFaust,
    private readonly exports: Exports,
    private readonly hooks: HookState,
  ) {
    this.version = lib.version();
    this.#restore = snapshot(exports);
  }

  static async boot({ loader, module, data }: CompilerFiles): Promise<FaustInstance> {
    const hooks: HookState = { deep: false, printed: [], foreign: new Set() };
    let exports!: Exports;
    let stacks!: DeepStacks;
    const loaded = await loader({
      getPreloadedPackage: () => data,
      log: (line) => hooks.printed.push(line),
      async instantiate(imports) {
        Object.assign(imports.env ?? {}, {
          __cxa_throw: stop('rejected'),
          emscripten_asm_const_int(script: number, ...args: number[]) {
            if (script === foreignNameRequest)
              return renameForeign(exports, args[0]!, hooks.foreign);
            const deep = deepStack.functions[script];
            // The compiler's one real inline script fetches a URL.
            if (!deep) throw new FaustError('network');
            stacks.extend(deep, args);
            return 0;
          },
          _emscripten_lookup_name: stop('network'),
          __syscall_socket: stop('network'),
        });
        const instance = await WebAssembly.instantiate(module, imports);
        exports = instance.exports as unknown as Exports;
        stacks = new DeepStacks(exports);
        return { instance };
      },
      invoke: (native, args, finish) =>
        hooks.deep ? stacks.run(native, args).then(finish) : finish(native(...args)),
    });
    return new FaustInstance(
      new CompilerFileSystem(loaded.FS),
      new loaded.libFaustWasm(),
      exports,
      hooks,
    );
  }

  /** The size of its memory, which never shrinks. */
  get memoryBytes(): number {
    return this.exports.memory.buffer.byteLength;
  }

  /** Compiles to wasm that imports its memory. `files` then holds any file that the flags ask for. */
  async compile(
    code: string,
    flags: string,
    importer: ReadImport,
  ): Promise<Uint8Array<ArrayBuffer>> {
    this.#restore();
    this.files.reset(importer);
    this.hooks.printed = [];
    this.hooks.foreign.clear();
    let wasm;
    try {
      // An empty text would give empty wasm, and no error.
      const text = code || ' ';
      wasm = this.#bytes(
        await this.#onOwnStack(() => this.lib.createDSPFactory(programName, text, flags, false)),
      );
    } catch (thrown) {
      throw this.#explain(thrown);
    }
    const linked = linkForeign(wasm, this.hooks.foreign);
    if (typeof linked === 'string') throw new FaustError('rejected', linked);
    return linked;
  }

  #onOwnStack<T>(call: () => T): T {
    this.hooks.deep = true;
    try {
      return call();
    } finally {
      this.hooks.deep = false;
    }
  }

  #explain(thrown: unknown): FaustError {
    if (thrown instanceof RangeError) return new FaustError('stack');
    const printed = this.hooks.printed.join('\n');
    if (thrown instanceof FaustError) {
      if (thrown.kind !== 'rejected') return thrown;
      const message = this.lib.getErrorAfterException();
      if (message) return new FaustError('rejected', message, printed);
    }
    const { exports } = this;
    if (exports.emscripten_stack_get_current() <= exports.emscripten_stack_get_end()) {
      return new FaustError('stack');
    }
    const message = thrown instanceof Error ? thrown.message : String(thrown);
    const outOfMemory = /OOM|bad_alloc|enlarge memory/.test(message + printed);
    return new FaustError(outOfMemory ? 'memory' : 'crashed', message, printed);
  }

  /** Reads the vector in place, since its accessor costs a call for each byte. */
  #bytes({ data }: Factory): Uint8Array<ArrayBuffer> {
    const { buffer } = this.exports.memory;
    const [start = 0, end = 0] = new Uint32Array(buffer, data.$$.ptr, 2);
    return new Uint8Array(new Int32Array(buffer, start, (end - start) / 4));
  }
}

function stop(kind: FaustError['kind']) {
  return () => {
    throw new FaustError(kind);
  };
}

/** Saves the static data and the heap in use, which are small, and gives what puts them back. */
function snapshot(exports: Exports): () => void {
  const memory = () => new Uint8Array(exports.memory.buffer);
  const pointer = exports.emscripten_stack_get_current();
  // A block that fits in no gap comes from the top of the heap, and marks it.
  const probeBytes = 1 << 16;
  const heapEnd = exports.malloc(probeBytes) + 2 * probeBytes;
  const below = memory().slice(0, exports.emscripten_stack_get_end());
  const above = memory().slice(exports.emscripten_stack_get_base(), heapEnd);
  return () => {
    memory().set(below);
    memory().set(above, heapEnd - above.length);
    exports._emscripten_stack_restore(pointer);
  };
}
