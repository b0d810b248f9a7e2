import { foreignNameRequest } from '../shared/engine/compiler/faust/emscripten.ts';
import { leb128, op, WasmBinary } from '../shared/engine/player/wasm-binary.ts';

/** The function that compiles an `ffunction`: the one that throws "calling foreign function". */
const generateFFun = 1379;
/** In it, the call that gives the function's name, and the load of `gAllowForeignFunction`. */
const getName = [op.localGet, 2, op.call, 0xfa, 0x10];
const loadIsAllowed = [0x2d, 0, 0xac, 0x04];

function replaceFirst(code: Uint8Array, old: number[], fresh: number[]): Uint8Array {
  const at = Buffer.from(code).indexOf(Buffer.from(old));
  if (at < 0) throw new Error('The compiler has changed: see scripts/faust-foreign.ts.');
  return Uint8Array.from([...code.subarray(0, at), ...fresh, ...code.subarray(at + old.length)]);
}

/**
 * The compiler's wasm, in which every C function is allowed and takes the name that the host gives
 * it. shared/engine/compiler/faust/foreign.ts is the other end.
 */
export function withForeignFunctions(wasm: Uint8Array<ArrayBuffer>): Uint8Array {
  const binary = new WasmBinary(wasm);
  const { locals, code } = binary.readFunction(generateFFun);
  const askHost = [
    op.i32Const,
    0,
    op.call,
    ...leb128(binary.imports.indexOf('emscripten_asm_const_int')),
  ];
  const renaming = replaceFirst(code, getName, [
    op.i32Const,
    foreignNameRequest,
    ...getName,
    ...askHost,
  ]);
  const allowing = replaceFirst(renaming, loadIsAllowed, [op.drop, op.i32Const, 1]);
  return binary.rewrite(generateFFun, locals, [allowing]).bytes();
}
