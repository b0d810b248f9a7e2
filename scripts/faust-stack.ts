import { createHash } from 'node:crypto';
import { deepStack } from '../shared/engine/compiler/faust/emscripten.ts';
import { leb128, op, WasmBinary } from '../shared/engine/player/wasm-binary.ts';

/**
 * The two functions that recurse once for each number in a `route`, of which a mesh has thousands.
 * The wasm has no names: they are found in the stack trace of a mesh that overflows.
 */
const indexes = { symbolicBox: 544, flattenRoute: 2099 };
const expectedSha1 = '83c5fd80f921cd43535c1ff360b36b84d687a1b0';
const stackPointer = 0;

const constant = (value: number) => [op.i32Const, ...leb128(value)];

/**
 * The compiler's wasm, in which those functions ask their host to call them again on a new stack
 * when they are deep. shared/engine/compiler/faust/stacks.ts is the other end.
 */
export function withDeepStack(wasm: Uint8Array<ArrayBuffer>): Uint8Array<ArrayBuffer> {
  if (createHash('sha1').update(wasm).digest('hex') !== expectedSha1) {
    throw new Error(
      'The compiler has changed: find the indexes in scripts/faust-stack.ts and faust-foreign.ts again.',
    );
  }
  const binary = new WasmBinary(wasm);
  const askHost = [op.call, binary.imports.indexOf('emscripten_asm_const_int'), op.drop];
  deepStack.functions.forEach((name, request) => {
    const { parameters, results, locals, code } = binary.readFunction(indexes[name]);
    const prologue = [
      [op.globalGet, stackPointer],
      [...constant(deepStack.limitAddress), op.i32Load, 2, 0],
      [op.i32LessUnsigned, op.if, op.noResult],
      [...constant(request), op.localGet, 0, op.localGet, parameters.length - 1, ...askHost],
      // The one with a result remembers it, so it goes on and finds it at once.
      results.length > 0 ? [op.end] : [op.return, op.end],
    ];
    binary.rewrite(indexes[name], locals, [...prologue, code]).export(name, indexes[name]);
  });
  return binary.bytes();
}
