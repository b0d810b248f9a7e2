import { WasmBinary, type WasmSignature } from '../wasm-binary';
import foreign from './foreign.as';
import library from './math.as';
import quick from './quick.as';

const instantiate = (wasm: Uint8Array<ArrayBuffer>, imports: WebAssembly.Imports) =>
  new WebAssembly.Instance(new WebAssembly.Module(wasm), imports).exports;

let shared: WebAssembly.Exports | undefined;

/** The functions that a DSP imports. They keep no state, so a thread needs only one set. */
export function mathImports(): WebAssembly.Exports {
  if (!shared) {
    const env = instantiate(library, { Math: { sin: Math.sin, cos: Math.cos, tan: Math.tan } });
    shared = { ...env, ...instantiate(foreign, { env }), ...instantiate(quick, { env }) };
  }
  return shared;
}

/**
 * The imports that can stand for a function of C's <math.h>, one for each precision, whichever of
 * `cbrtf`, `cbrt` and `cbrtl` is named. There are none for any other C.
 */
export function findMathImports(cName: string): (WasmSignature & { name: string })[] {
  const names = [cName, cName.replace(/[fl]$/, '')].flatMap((stem) => [`_${stem}`, `_${stem}f`]);
  return [library, quick, foreign].flatMap((wasm) => {
    const binary = new WasmBinary(wasm);
    return names
      .filter((name) => binary.exports.has(name))
      .map((name) => ({ name, ...binary.readSignature(name) }));
  });
}
