// Faust's wasm back end refuses nearly every C function. Once scripts/faust-foreign.ts has lifted
// that, it declares each such function without a body, in the order of the names. We give them names
// that sort first, so that they lie right after the imports and can become imports themselves.

import { findMathImports } from '../../player/math/imports';
import { WasmBinary } from '../../player/wasm-binary';
import type { Exports } from './emscripten';

/** Notes the C function whose name is at `address`, and gives the address of its new name. */
export function renameForeign(exports: Exports, address: number, names: Set<string>): number {
  const memory = () => new Uint8Array(exports.memory.buffer);
  const name = memory().slice(address, memory().indexOf(0, address));
  names.add(new TextDecoder().decode(name));
  const renamed = exports.malloc(name.length + 2);
  memory().set(['$'.charCodeAt(0), ...name, 0], renamed);
  return renamed;
}

/**
 * Links the C functions that a DSP calls to the player's maths. Where one cannot be linked, it gives
 * the complaint in the compiler's style, which diagnostics/causes.ts explains.
 */
export function linkForeign(
  wasm: Uint8Array<ArrayBuffer>,
  names: Set<string>,
): Uint8Array<ArrayBuffer> | string {
  if (names.size === 0) return wasm;
  const binary = new WasmBinary(wasm);
  for (const name of [...names].sort()) {
    const { parameters, results } = binary.readSignature(binary.imports.length);
    const candidates = findMathImports(name);
    const match = candidates.find(
      (it) => it.parameters.join() === parameters.join() && it.results.join() === results.join(),
    );
    if (!match) {
      const fault = candidates.length > 0 ? 'has the wrong types' : 'is not allowed';
      return `ERROR : calling foreign function '${name}' ${fault}`;
    }
    binary.importFirstFunction('env', match.name);
  }
  return binary.bytes();
}
