import { Failure } from '../../../contract/errors';
import { op, Reader } from '../../player/wasm-binary';
import { operators, prefixed, valueTypes, type CType } from './operators';

/** The opcodes that are no operators, beside those that the player's rewrites know. */
export const opcodes = {
  ...op,
  unreachable: 0x00,
  nop: 0x01,
  else: 0x05,
  brTable: 0x0e,
  select: 0x1b,
  globalSet: 0x24,
  i32Store: 0x36,
  i32Add: 0x6a,
} as const;

/** An instruction, with its immediate operands. */
export type Decoded =
  | { kind: 'constant'; type: CType; value: number | bigint }
  | { kind: 'load' | 'store'; type: CType; offset: number }
  | { kind: 'operator' | 'other'; opcode: number; operands: number[] };

/** The failure for wasm that Faust does not write. */
export const untranslatable = (what: string): Failure =>
  new Failure(
    'internal',
    `The patch's WebAssembly cannot be translated to C: it has ${what}.`,
    'This is a fault in Famulus. Please report it with the patch.',
  );

export function toCType(byte: number): CType {
  const type = valueTypes[byte];
  if (!type) throw untranslatable(`a value of type ${byte}`);
  return type;
}

/** In the order of the loads, of the stores and of the constants. */
const types: CType[] = ['u32', 'u64', 'f32', 'f64'];

const { block, loop, br, brIf, call, localGet, localSet, localTee, globalGet, globalSet } = opcodes;
const withOperand: number[] = [block, loop, opcodes.if, br, brIf, call];
withOperand.push(localGet, localSet, localTee, globalGet, globalSet);

function readSigned(reader: Reader): bigint {
  let [value, bits] = [0n, 0];
  for (let byte = 128; byte >= 128; bits += 7) {
    byte = reader.byte();
    value |= BigInt(byte & 127) << BigInt(bits);
  }
  return BigInt.asIntN(bits, value);
}

function readConstant(reader: Reader, type: CType): number | bigint {
  if (type === 'u32') return Number(BigInt.asUintN(32, readSigned(reader)));
  if (type === 'u64') return BigInt.asUintN(64, readSigned(reader));
  const view = new DataView(Uint8Array.from({ length: sizeOf(type) }, reader.byte).buffer);
  return type === 'f32' ? view.getFloat32(0, true) : view.getFloat64(0, true);
}

/** In bytes. */
export const sizeOf = (type: CType): number => (type.endsWith('32') ? 4 : 8);

/** Reads the next instruction. */
export function decodeInstruction(reader: Reader): Decoded {
  const first = reader.byte();
  const opcode = first === prefixed >> 8 ? prefixed + reader.number() : first;
  const constant = types[opcode - opcodes.i32Const];
  if (constant) return { kind: 'constant', type: constant, value: readConstant(reader, constant) };

  const [loaded, stored] = [types[opcode - opcodes.i32Load], types[opcode - opcodes.i32Store]];
  const type = loaded ?? stored;
  if (type) {
    // The first number is a hint about alignment.
    reader.number();
    return { kind: loaded ? 'load' : 'store', type, offset: reader.number() };
  }
  if (operators.has(opcode)) return { kind: 'operator', opcode, operands: [] };
  const operands = opcode === opcodes.brTable ? reader.list(reader.number) : [];
  if (opcode === opcodes.brTable || withOperand.includes(opcode)) operands.push(reader.number());
  return { kind: 'other', opcode, operands };
}
