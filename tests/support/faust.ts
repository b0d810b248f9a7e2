import { cachedService } from '../../shared/engine/compiler/cached-service';
import { Compiler } from '../../shared/engine/compiler/compiler';
import type { CompilerFiles } from '../../shared/engine/compiler/faust/emscripten';
import type { CompileService } from '../../shared/engine/compiler/service';
import type { Precision, Program } from '../../shared/engine/player/program';
import { compilerFiles } from '../../scripts/faust-files';

async function load(): Promise<CompilerFiles> {
  const files = compilerFiles();
  const url = `data:text/javascript;base64,${files['libfaust-wasm.js'].toString('base64')}`;
  return {
    loader: (await import(/* @vite-ignore */ url)).default,
    module: await WebAssembly.compile(files['libfaust-wasm.wasm']),
    data: new Uint8Array(files['libfaust-wasm.data']).buffer,
  };
}

let parts: Promise<CompilerFiles> | undefined;

/** The compiler's files, loaded once for this process. */
const compilerParts = () => (parts ??= load());

let compiler: Compiler | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** The real compiler, in this process. It has no deadline: give it no runaway program. */
export const compileService: CompileService = cachedService((task) => {
  const result = queue.then(async () => task((compiler ??= new Compiler(await compilerParts()))));
  queue = result.catch(() => undefined);
  return result;
});

/** Compiles a patch, and throws the compiler's errors if it is rejected. */
export async function compile(
  code: string,
  { files = {}, precision }: { files?: Record<string, string>; precision?: Precision } = {},
): Promise<Program> {
  const compiled = await compileService.compile(
    { filename: 'test.dsp', code, files },
    { precision },
  );
  if (!compiled.ok) throw new Error(compiled.errors);
  return compiled.program;
}
