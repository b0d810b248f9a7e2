// WebAssembly's numeric instructions as C. The helpers that they name are in template/dsp/player/wasm.h.

/** Integers are unsigned in C, where only those wrap round. */
export type CType = 'u32' | 'u64' | 'f32' | 'f64';

/** By the byte that stands for each in the binary format. */
export const valueTypes: Partial<Record<number, CType>> = {
  0x7f: 'u32',
  0x7e: 'u64',
  0x7d: 'f32',
  0x7c: 'f64',
};

/** In `text`, A and B stand for the operands. */
export interface Operator {
  result: CType;
  text: string;
}

const from = (first: number, result: CType, texts: (string | null)[]) =>
  texts.flatMap((text, at) => (text ? [[first + at, { result, text }] as const] : []));

const compare = (signs: string[], cast = '') => signs.map((it) => `(u32)(${cast}A ${it} ${cast}B)`);
const infix = (...signs: string[]) => signs.map((sign) => `(A ${sign} B)`);

const integerTests = (signed: string) => [
  '(u32)(A == 0)',
  ...compare(['==', '!=']),
  ...['<', '>', '<=', '>='].flatMap((sign) => [...compare([sign], signed), ...compare([sign])]),
];
const realTests = compare(['==', '!=', '<', '>', '<=', '>=']);

const bitwise = (bits: number) => [
  ...infix('&', '|', '^'),
  `(A << (B & ${bits - 1}))`,
  `(u${bits})((s${bits})A >> (B & ${bits - 1}))`,
  `(A >> (B & ${bits - 1}))`,
];

const realArithmetic = (type: CType, suffix: string) => [
  `fabs${suffix}(A)`,
  '(-A)',
  ...['ceil', 'floor', 'trunc', 'rint', 'sqrt'].map((name) => `${name}${suffix}(A)`),
  ...infix('+', '-', '*', '/'),
  `min_${type}(A, B)`,
  `max_${type}(A, B)`,
  `copysign${suffix}(A, B)`,
];

const conversions = (type: CType) => ['(s32)', '', '(s64)', ''].map((it) => `(${type})${it}A`);

/** An instruction with the prefix 0xfc counts as this plus its second byte. */
export const prefixed = 0xfc00;

/** Those that Faust or our maths functions use, by opcode. */
export const operators = new Map<number, Operator>([
  ...from(0x45, 'u32', [...integerTests('(s32)'), ...integerTests('(s64)')]),
  ...from(0x5b, 'u32', [...realTests, ...realTests]),
  ...from(0x6a, 'u32', infix('+', '-', '*')),
  ...from(0x6d, 'u32', ['divide_s32(m, A, B)', 'divide_u32(m, A, B)', 'remainder_s32(m, A, B)']),
  ...from(0x71, 'u32', bitwise(32)),
  ...from(0x79, 'u64', ['leading_zeros(A)', null, null, ...infix('+', '-', '*')]),
  ...from(0x83, 'u64', bitwise(64)),
  ...from(0x8b, 'f32', realArithmetic('f32', 'f')),
  ...from(0x99, 'f64', realArithmetic('f64', '')),
  ...from(0xa7, 'u32', ['(u32)A', 'whole_f32(m, A)', null, 'whole_f64(m, A)']),
  ...from(0xac, 'u64', ['(u64)(s32)A', '(u64)A']),
  ...from(0xb2, 'f32', [...conversions('f32'), '(f32)A']),
  ...from(0xb7, 'f64', [...conversions('f64'), '(f64)A']),
  ...from(0xbc, 'u32', ['bits_of_f32(A)']),
  ...from(0xbd, 'u64', ['bits_of_f64(A)']),
  ...from(0xbe, 'f32', ['f32_of_bits(A)']),
  ...from(0xbf, 'f64', ['f64_of_bits(A)']),
  ...from(prefixed, 'u32', ['saturate_s32(A)', null, 'saturate_s32(A)']),
  ...from(prefixed + 7, 'u64', ['saturate_u64(A)']),
]);
