import wasm from './math.as';

let shared: WebAssembly.Exports | undefined;

/** The functions that a DSP imports. They keep no state, so a thread needs only one instance. */
export function mathImports(): WebAssembly.Exports {
  return (shared ??= new WebAssembly.Instance(new WebAssembly.Module(wasm)).exports);
}
