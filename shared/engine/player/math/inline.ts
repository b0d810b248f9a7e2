import type { DspCode } from '../program';
import { leb128, op, readInstructions, WasmBinary, type WasmFunction } from '../wasm-binary';
import quick from './quick.as';

/** A loop with more calls than this would outgrow the processor's cache, and be slow to compile. */
const mostCopies = 256;

/** A routine as a block, with its variables from `firstLocal` on and `callee` for its one call. */
function asBlock(routine: WasmFunction, firstLocal: number, callee: number): number[] {
  const onLocal = (opcode: number, index: number) => [opcode, ...leb128(firstLocal + index)];
  const block = routine.parameters.map((_, index) => onLocal(op.localSet, index)).reverse();
  block.push([op.block, ...routine.results]);
  let depth = 0;
  for (const { opcode, operand, bytes } of readInstructions(routine.code)!) {
    if (opcode >= op.block && opcode <= op.if) depth++;
    else if (opcode === op.end) depth--;

    if (opcode === op.return) block.push([op.br, depth]);
    else if (opcode === op.call) block.push([op.call, ...leb128(callee)]);
    else if (opcode >= op.localGet && opcode <= op.localTee) block.push(onLocal(opcode, operand));
    else block.push([...bytes]);
  }
  return block.flat();
}

/**
 * Faust's wasm with the functions of quick.as written out in its sample loop. The samples are the
 * same, but no register is lost to a call, and a constant argument chooses its branch once. Code
 * with an unknown opcode is left as it is.
 */
export function withInlineMath(wasm: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  const [dsp, math] = [new WasmBinary(wasm), new WasmBinary(quick)];
  const { parameters, locals, code } = dsp.readFunction('compute');
  const blocks = dsp.imports.map((name, callee) => {
    if (!math.exports.has(name)) return undefined;
    const routine = math.readFunction(name);
    const firstLocal = parameters.length + locals.length;
    locals.push(...routine.parameters, ...routine.locals);
    return asBlock(routine, firstLocal, callee);
  });
  const instructions = blocks.some(Boolean) && readInstructions(code);
  if (!instructions) return wasm;

  const parts: ArrayLike<number>[] = [];
  let [from, at, copies, isInLoop] = [0, 0, 0, false];
  for (const { opcode, operand, bytes } of instructions) {
    isInLoop ||= opcode === op.loop;
    const block = isInLoop && opcode === op.call && blocks[operand];
    if (block) {
      if (++copies > mostCopies) return wasm;
      parts.push(code.subarray(from, at), block);
      from = at + bytes.length;
    }
    at += bytes.length;
  }
  return dsp.rewrite('compute', locals, [...parts, code.subarray(from)]).bytes();
}

/** Faust's wasm, made ready for the player. */
export const compileModule = (wasm: Uint8Array<ArrayBuffer>): Promise<WebAssembly.Module> =>
  WebAssembly.compile(withInlineMath(wasm));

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
