// As much of WebAssembly's binary format as it takes to read or rewrite a function, or add an import.

type Bytes = Uint8Array<ArrayBuffer>;

/** The opcodes that our rewrites read or write. */
export const op = {
  block: 0x02,
  loop: 0x03,
  if: 0x04,
  end: 0x0b,
  br: 0x0c,
  brIf: 0x0d,
  return: 0x0f,
  call: 0x10,
  drop: 0x1a,
  localGet: 0x20,
  localSet: 0x21,
  localTee: 0x22,
  globalGet: 0x23,
  i32Load: 0x28,
  noResult: 0x40,
  i32Const: 0x41,
  i32LessUnsigned: 0x49,
} as const;

/** The id of each section. */
export const section = {
  types: 1,
  imports: 2,
  functions: 3,
  globals: 6,
  exports: 7,
  code: 10,
  data: 11,
};
const headerBytes = 8;

/** LEB128 at its full width, which reads the same signed and unsigned below 2³¹. */
export const leb128 = (value: number): number[] =>
  [0, 7, 14, 21, 28].map((shift) => ((value >>> shift) & 127) | (shift < 28 ? 128 : 0));

/** Reads the binary format's numbers, names and lists. */
export class Reader {
  constructor(
    readonly bytes: Bytes,
    public at = 0,
  ) {}

  get isDone(): boolean {
    return this.at >= this.bytes.length;
  }

  byte = (): number => this.bytes[this.at++] ?? 0;

  number = (): number => {
    let value = 0;
    for (let shift = 0, byte = 128; byte >= 128; shift += 7) {
      byte = this.byte();
      value += (byte & 127) * 2 ** shift;
    }
    return value;
  };

  /** A section, a body or a name: a length, and that many bytes. */
  sized = (): Bytes => {
    const length = this.number();
    return this.bytes.subarray(this.at, (this.at += length));
  };

  name(): string {
    return String.fromCharCode(...this.sized());
  }

  list<T>(item: () => T): T[] {
    return Array.from({ length: this.number() }, item);
  }
}

function concatBytes(parts: ArrayLike<number>[]): Bytes {
  const bytes = new Uint8Array(parts.reduce((sum, { length }) => sum + length, 0));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}

const sized = (bytes: Bytes) => concatBytes([leb128(bytes.length), bytes]);

const encodeName = (name: string) => [name.length, ...Array.from(name, (c) => c.charCodeAt(0))];

/** The types of a function's parameters and results. */
export interface WasmSignature {
  parameters: number[];
  results: number[];
}

/** A function, with the types of its locals. */
export interface WasmFunction extends WasmSignature {
  locals: number[];
  code: Bytes;
}

/** A module that imports only functions and a memory. */
export class WasmBinary {
  /** The names of the functions that it imports, which have the first indexes. */
  readonly imports: string[] = [];
  /** The index of each function that it exports. */
  readonly exports = new Map<string, number>();
  readonly #sections = new Map<number, Bytes>();

  constructor(private readonly wasm: Bytes) {
    const file = new Reader(wasm, headerBytes);
    while (!file.isDone) this.#sections.set(file.byte(), file.sized());
    this.readSection(section.imports, (entry) => {
      const [, name, kind, typeOrFlags] = [
        entry.name(),
        entry.name(),
        entry.byte(),
        entry.number(),
      ];
      if (kind === 0) this.imports.push(name);
      // A memory has a least size, and may have a greatest.
      else for (let sizes = 1 + (typeOrFlags & 1); sizes > 0; sizes--) entry.number();
    });
    this.readSection(section.exports, (entry) => {
      const [name, kind, index] = [entry.name(), entry.byte(), entry.number()];
      if (kind === 0) this.exports.set(name, index);
    });
  }

  /** The signature of a function that is not imported, by its exported name or its index. */
  readSignature(which: string | number): WasmSignature {
    const types = this.readSection(section.types, (entry) => {
      entry.byte();
      return { parameters: entry.list(entry.byte), results: entry.list(entry.byte) };
    });
    return types[this.#typeIndexes()[this.#placeOf(which)]!]!;
  }

  /** The same with its body. */
  readFunction(which: string | number): WasmFunction {
    const body = new Reader(this.#bodies()[this.#placeOf(which)]!);
    const locals = body.list(() => Array<number>(body.number()).fill(body.byte())).flat();
    return { ...this.readSignature(which), locals, code: body.bytes.subarray(body.at) };
  }

  /** The entries of a section, each read by `item`. */
  readSection<T>(id: number, item: (entry: Reader) => T): T[] {
    const reader = new Reader(this.#sections.get(id) ?? new Uint8Array());
    return reader.list(() => item(reader));
  }

  rewrite(which: string | number, locals: number[], code: ArrayLike<number>[]): this {
    const body = concatBytes([leb128(locals.length), locals.flatMap((type) => [1, type]), ...code]);
    const bodies = this.#bodies().with(this.#placeOf(which), body);
    this.#sections.set(section.code, concatBytes([leb128(bodies.length), ...bodies.map(sized)]));
    return this;
  }

  export(name: string, index: number): this {
    this.#append(section.exports, [...encodeName(name), 0, ...leb128(index)]);
    return this;
  }

  /** Imports the first function that is declared, and that has no body. No index changes. */
  importFirstFunction(module: string, name: string): void {
    const [type, ...rest] = this.#typeIndexes();
    this.#sections.set(section.functions, concatBytes([rest.length, ...rest].map(leb128)));
    this.#append(section.imports, [
      ...encodeName(module),
      ...encodeName(name),
      0,
      ...leb128(type!),
    ]);
    this.imports.push(name);
  }

  bytes(): Bytes {
    const parts = [...this.#sections].flatMap(([id, bytes]) => [[id], sized(bytes)]);
    return concatBytes([this.wasm.subarray(0, headerBytes), ...parts]);
  }

  #placeOf(which: string | number): number {
    return (typeof which === 'string' ? this.exports.get(which)! : which) - this.imports.length;
  }

  #append(id: number, entry: number[]): void {
    const old = new Reader(this.#sections.get(id)!);
    const count = leb128(old.number() + 1);
    this.#sections.set(id, concatBytes([count, old.bytes.subarray(old.at), entry]));
  }

  #typeIndexes(): number[] {
    return this.readSection(section.functions, (entry) => entry.number());
  }

  #bodies(): Bytes[] {
    return this.readSection(section.code, (entry) => entry.sized());
  }
}

/** One instruction of a function's body. */
export interface Instruction {
  opcode: number;
  /** The index of the local, the function or the label that it names. */
  operand: number;
  bytes: Bytes;
}

/** Reads past an instruction's operands. It gives null for an opcode that it does not know. */
function readOperand(opcode: number, reader: Reader): number | null {
  const within = (first: number, last: number) => opcode >= first && opcode <= last;
  const [isLoadOrStore, isIntConstant] = [within(op.i32Load, 0x3e), within(op.i32Const, 0x42)];
  const isBranch = within(op.block, op.if) || within(op.br, op.brIf) || opcode === op.call;
  if (isLoadOrStore) reader.number();
  if (isLoadOrStore || isIntConstant || isBranch || within(op.localGet, op.localTee)) {
    return reader.number();
  }
  // Constants of 32 and of 64 bits.
  if (within(0x43, 0x44)) reader.at += opcode === 0x43 ? 4 : 8;
  // Arithmetic; unreachable, nop, else, end, return, drop and select.
  else if (!within(0x45, 0xc4) && ![0, 1, 5, op.end, op.return, op.drop, 0x1b].includes(opcode)) {
    return null;
  }
  return 0;
}

/** The instructions of a function's body; null if it has an opcode that is not known here. */
export function readInstructions(code: Bytes): Instruction[] | null {
  const instructions: Instruction[] = [];
  for (const reader = new Reader(code); !reader.isDone;) {
    const [start, opcode] = [reader.at, reader.byte()];
    const operand = readOperand(opcode, reader);
    if (operand === null) return null;
    instructions.push({ opcode, operand, bytes: code.subarray(start, reader.at) });
  }
  return instructions;
}
