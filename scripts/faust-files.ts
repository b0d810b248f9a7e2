import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { withForeignFunctions } from './faust-foreign.ts';
import { withDeepStack } from './faust-stack.ts';

const home = dirname(createRequire(import.meta.url).resolve('@grame/faustwasm/package.json'));
const read = (path: string) => readFileSync(join(home, path));

const notice = `/*
 * The loader of the Faust compiler, from faustwasm, (c) GRAME, under the LGPL: see COPYING.txt.
 * Changed for Famulus by scripts/faust-files.ts: it is an ES module that its host hands the wasm.
 * scripts/faust-stack.ts and faust-foreign.ts have changed three functions of libfaust-wasm.wasm.
 */
`;

/** Each change to Emscripten's loader. `LoaderHooks` in shared/engine/compiler/faust/emscripten.ts is their other end. */
const changes: [RegExp, string][] = [
  // It loads nothing by itself, so it runs alike in a worker and in Node.
  [
    /var ENVIRONMENT_IS_NODE=.*?;var ENVIRONMENT_IS_SHELL=.*?;/,
    'var ENVIRONMENT_IS_NODE,ENVIRONMENT_IS_SHELL;',
  ],
  [/if\(ENVIRONMENT_IS_NODE\)\{const isNode=.*?"environment detection error"\)\}/, ''],
  [/await instantiateAsync\(wasmBinary,wasmBinaryFile,info\)/, 'await Module.instantiate(info)'],
  [/var out=console.log.bind\(console\);var err=.*?;/, 'var out=Module.log,err=Module.log;'],
  // The host makes each call into C++, so that it can choose the stack.
  [
    /var rv=cppInvokerFunc\(\.\.\.invokerFuncArgs\);(function onDone.*?)return onDone\(rv\)/,
    '$1return Module.invoke(cppInvokerFunc,invokerFuncArgs,onDone)',
  ],
  [/if\(typeof exports==="object".*$/s, 'export default FaustModule;\n'],
];

function loader(): string {
  let text = read('libfaust-wasm/libfaust-wasm.js').toString();
  for (const [pattern, replacement] of changes) {
    if (!pattern.test(text)) throw new Error(`faustwasm's loader no longer has ${pattern.source}`);
    text = text.replace(pattern, replacement);
  }
  return `${notice}${text}//# sourceURL=libfaust-wasm.js\n`;
}

/** The compiler as it ships: separate files that a user can replace, with their licence. */
export function compilerFiles() {
  return {
    'libfaust-wasm.js': Buffer.from(loader()),
    'libfaust-wasm.wasm': Buffer.from(
      withForeignFunctions(withDeepStack(read('libfaust-wasm/libfaust-wasm.wasm'))),
    ),
    'libfaust-wasm.data': read('libfaust-wasm/libfaust-wasm.data'),
    'COPYING.txt': read('COPYING.txt'),
  };
}

/** Where each library of the compiler's file system is in `libfaust-wasm.data`. */
export function standardRanges() {
  const entries = loader().matchAll(/"\/usr\/share\/faust\/([^"]+)",start:(\d+),end:(\d+)/g);
  return [...entries].map(([, file = '', start, end]) => ({
    file,
    start: Number(start),
    end: Number(end),
  }));
}

/** The text of each standard library, by filename. */
export function standardLibraries(): Record<string, string> {
  const data = read('libfaust-wasm/libfaust-wasm.data');
  return Object.fromEntries(
    standardRanges().map(({ file, start, end }) => [file, data.toString('utf8', start, end)]),
  );
}
