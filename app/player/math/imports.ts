import wasm from './math.as';

const imports = { Math: { sin: Math.sin, cos: Math.cos, tan: Math.tan } };

let shared: WebAssembly.Instance | undefined;

/** The functions that a DSP imports. They keep no state, so a thread needs only one instance. */
export function mathImports(): WebAssembly.Exports {
  shared ??= new WebAssembly.Instance(new WebAssembly.Module(wasm), imports);
  return shared.exports;
}
