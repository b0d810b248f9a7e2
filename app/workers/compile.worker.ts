import type { CompilerApi } from '../../shared/engine/compiler/cached-service';
import { Compiler } from '../../shared/engine/compiler/compiler';
import type { Loader } from '../../shared/engine/compiler/faust/emscripten';
import { serve } from '../../shared/engine/workers/port';

let compiler: Compiler;

const api = {
  async boot(loaderUrl: string, module: WebAssembly.Module, data: ArrayBuffer): Promise<void> {
    const loaded = (await import(/* @vite-ignore */ loaderUrl)) as { default: Loader };
    compiler = new Compiler({ loader: loaded.default, module, data });
    // This boots the engine, so that a spare worker is ready when its first job comes.
    await compiler.compile({ filename: 'boot.dsp', code: 'process = _;', files: {} }, 'single');
  },
  ...({
    compile: (source, precision) => compiler.compile(source, precision),
    checkLibrary: (source) => compiler.checkLibrary(source),
    diagrams: (source) => compiler.diagrams(source),
    graph: (source, kind) => compiler.graph(source, kind),
  } satisfies CompilerApi),
};

export type CompileWorker = typeof api;

serve(api);
