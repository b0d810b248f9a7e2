import type { DspCode } from './program';

const [exportSection, codeSection] = [7, 10];
const [i32Const, localSet] = [0x41, 0x21];
const headerBytes = 8;

/** LEB128 at its full width, which reads the same signed and unsigned below 2³¹. */
const encoded = (value: number) =>
  [0, 7, 14, 21, 28].map((shift) => ((value >>> shift) & 127) | (shift < 28 ? 128 : 0));

/** The wasm with `compute` first setting its state pointer, its first parameter, to a constant. */
function withConstantState({ wasm, module }: DspCode, state: number): Uint8Array<ArrayBuffer> {
  let at = headerBytes;
  const readNumber = () => {
    let value = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = wasm[at++] ?? 0;
      value += (byte & 127) * 2 ** shift;
    }
    return value;
  };
  /** Steps over the length of a section, a body or a name, and tells where things lie. */
  const enter = () => {
    const [lengthAt, length] = [at, readNumber()];
    return { lengthAt, start: at, end: at + length };
  };
  const enterSection = (id: number) => {
    while (at < wasm.length && wasm[at++] !== id) at = enter().end;
    return enter();
  };

  const exported = WebAssembly.Module.exports(module).findIndex(({ name }) => name === 'compute');
  const exports = enterSection(exportSection);
  readNumber();
  let index = 0;
  for (let entry = 0; entry <= exported; entry++) {
    // A name, a byte for its kind, then its index.
    at = enter().end + 1;
    index = readNumber();
  }
  at = exports.end;

  const code = enterSection(codeSection);
  readNumber();
  const imported = WebAssembly.Module.imports(module).filter(({ kind }) => kind === 'function');
  for (let skipped = imported.length; skipped < index; skipped++) at = enter().end;
  const body = enter();
  // Each group of locals is a count and a type, and a type reads as a number of one byte.
  for (let numbers = 2 * readNumber(); numbers > 0; numbers--) readNumber();

  const prologue = [i32Const, ...encoded(state), localSet, 0];
  const bodyLength = encoded(body.end - body.start + prologue.length);
  const growth = prologue.length + bodyLength.length - (body.start - body.lengthAt);
  return new Uint8Array([
    ...wasm.subarray(0, code.lengthAt),
    ...encoded(code.end - code.start + growth),
    ...wasm.subarray(code.start, body.lengthAt),
    ...bodyLength,
    ...wasm.subarray(body.start, at),
    ...prologue,
    ...wasm.subarray(at),
  ]);
}

const pinned = new WeakMap<WebAssembly.Module, { state: number; module: WebAssembly.Module }>();

/**
 * A module that gives the same samples, but only for the instance at this address. The engine can
 * then fold every address into its loads and stores, which is most of what a reverb does.
 */
export function pinnedTo(code: DspCode, state: number): WebAssembly.Module {
  let known = pinned.get(code.module);
  if (known?.state !== state) {
    known = { state, module: new WebAssembly.Module(withConstantState(code, state)) };
    pinned.set(code.module, known);
  }
  return known.module;
}
