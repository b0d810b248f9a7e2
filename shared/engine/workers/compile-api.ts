import type { CompilerApi } from '../compiler/cached-service';
import { Compiler } from '../compiler/compiler';
import type { Loader } from '../compiler/faust/emscripten';

let compiler: Compiler;

/** All that a compile worker can be asked. `boot` comes first. */
export const compileApi = {
  async boot(loaderUrl: string, module: WebAssembly.Module, data: ArrayBuffer): Promise<void> {
    const loaded = (await import(/* @vite-ignore */ loaderUrl)) as { default: Loader };
    compiler = new Compiler({ loader: loaded.default, module, data });
    // A first compile starts the compiler, so that a spare worker is ready for its first job.
    await compiler.compile({ filename: 'boot.dsp', code: 'process = _;', files: {} }, 'single');
  },
  ...({
    compile: (source, precision) => compiler.compile(source, precision),
    checkLibrary: (source) => compiler.checkLibrary(source),
    diagrams: (source) => compiler.diagrams(source),
    graphs: (source) => compiler.graphs(source),
  } satisfies CompilerApi),
};

export type CompileWorker = typeof compileApi;
