import library from './math.as';
import quick from './quick.as';

const instantiate = (wasm: Uint8Array<ArrayBuffer>, imports: WebAssembly.Imports) =>
  new WebAssembly.Instance(new WebAssembly.Module(wasm), imports).exports;

let shared: WebAssembly.Exports | undefined;

/** The functions that a DSP imports. They keep no state, so a thread needs only one set. */
export function mathImports(): WebAssembly.Exports {
  if (!shared) {
    const env = instantiate(library, { Math: { sin: Math.sin, cos: Math.cos, tan: Math.tan } });
    shared = { ...env, ...instantiate(quick, { env }) };
  }
  return shared;
}
