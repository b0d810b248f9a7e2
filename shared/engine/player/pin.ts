import { WasmBinary, leb128, op } from './wasm-binary';
import { withInlineMath } from './math/inline';
import type { DspCode } from './program';

/** The wasm with `compute` first setting its state pointer, its first parameter, to a constant. */
function withConstantState(wasm: Uint8Array<ArrayBuffer>, state: number): Uint8Array<ArrayBuffer> {
  const binary = new WasmBinary(wasm);
  const { locals, code } = binary.readFunction('compute');
  const prologue = [op.i32Const, ...leb128(state), op.localSet, 0];
  return binary.rewrite('compute', locals, [prologue, code]).bytes();
}

const pinned = new WeakMap<WebAssembly.Module, { state: number; module: WebAssembly.Module }>();

/**
 * A module that gives the same samples, but only for the instance at this address. The engine can
 * then fold every address into its loads and stores, which is most of what a reverb does.
 */
export function compileForAddress(code: DspCode, state: number): WebAssembly.Module {
  let known = pinned.get(code.module);
  if (known?.state !== state) {
    const wasm = withConstantState(withInlineMath(code.wasm), state);
    known = { state, module: new WebAssembly.Module(wasm) };
    pinned.set(code.module, known);
  }
  return known.module;
}
