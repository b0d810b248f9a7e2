/** What we use of Emscripten's file system. */
export interface FileSystem {
  streams: ({ fd: number } | null)[];
  open: (path: string, flags: number | string, mode?: number) => unknown;
  close(stream: { fd: number }): void;
  cwd(): string;
  chdir(path: string): void;
  mkdir(path: string): void;
  symlink(target: string, path: string): void;
  rmdir(path: string): void;
  unlink(path: string): void;
  readdir(path: string): string[];
  stat(path: string): { mode: number };
  isDir(mode: number): boolean;
  readFile(path: string): Uint8Array;
  writeFile(path: string, text: string): void;
}

/** A `std::vector<int>`, whose first two words point to its start and its end. */
interface IntVector {
  $$: { ptr: number };
}

export interface Factory {
  data: IntVector;
}

/** The compiler's C++ class. A call gives a promise when it runs on a stack of its own. */
export interface LibFaust {
  version(): string;
  getErrorAfterException(): string;
  createDSPFactory(
    name: string,
    code: string,
    flags: string,
    internalMemory: boolean,
  ): Factory | Promise<Factory>;
}

/** What the compiler's wasm and its host agree on, once scripts/faust-stack.ts has changed it. */
export const deepStack = {
  /** Each asks for a new stack with its place here, given as the address of an inline script. */
  functions: ['symbolicBox', 'flattenRoute'],
  /** Holds the C stack pointer below which they ask. Emscripten leaves its first KiB unused. */
  limitAddress: 512,
} as const;

/** The inline script by which the compiler asks for a C function's name: see foreign.ts. */
export const foreignNameRequest = deepStack.functions.length;

export type DeepFunction = (typeof deepStack.functions)[number];

export interface Exports extends Record<DeepFunction, NativeFunction> {
  memory: WebAssembly.Memory;
  emscripten_stack_get_base(): number;
  emscripten_stack_get_end(): number;
  emscripten_stack_get_current(): number;
  _emscripten_stack_restore(pointer: number): void;
  malloc(bytes: number): number;
}

export type NativeFunction = (...args: number[]) => unknown;

/** What the loader asks of its host, once scripts/faust-files.ts has changed it. */
interface LoaderHooks {
  getPreloadedPackage(): ArrayBuffer;
  instantiate(imports: WebAssembly.Imports): Promise<{ instance: WebAssembly.Instance }>;
  invoke(native: NativeFunction, args: number[], finish: (result: unknown) => unknown): unknown;
  log(line: string): void;
}

export type Loader = (
  hooks: LoaderHooks,
) => Promise<{ FS: FileSystem; libFaustWasm: new () => LibFaust }>;

/** The compiler's three files, as the platform has loaded them. */
export interface CompilerFiles {
  loader: Loader;
  module: WebAssembly.Module;
  data: ArrayBuffer;
}
