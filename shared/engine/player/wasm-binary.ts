// As much of WebAssembly's binary format as it takes to rewrite one function.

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

const section = { types: 1, imports: 2, functions: 3, exports: 7, code: 10 };
const headerBytes = 8;

/** LEB128 at its full width, which reads the same signed and unsigned below 2³¹. */
export const leb128 = (value: number): number[] =>
  [0, 7, 14, 21, 28].map((shift) => ((value >>> shift) & 127) | (shift < 28 ? 128 : 0));

class Reader {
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

/** A function. Its parameters, locals and results are given by their types. */
export interface WasmFunction {
  parameters: number[];
  results: number[];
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
    this.#list(section.imports, (entry) => {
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
    this.#list(section.exports, (entry) => {
      const [name, kind, index] = [entry.name(), entry.byte(), entry.number()];
      if (kind === 0) this.exports.set(name, index);
    });
  }

  /** A function, by its exported name or its index. */
  readFunction(which: string | number): WasmFunction {
    const place = this.#placeOf(which);
    const types = this.#list(section.types, (entry) => {
      entry.byte();
      return { parameters: entry.list(entry.byte), results: entry.list(entry.byte) };
    });
    const type = types[this.#list(section.functions, (entry) => entry.number())[place]!]!;
    const body = new Reader(this.#bodies()[place]!);
    const locals = body.list(() => Array<number>(body.number()).fill(body.byte())).flat();
    return { ...type, locals, code: body.bytes.subarray(body.at) };
  }

  rewrite(which: string | number, locals: number[], code: ArrayLike<number>[]): this {
    const body = concatBytes([leb128(locals.length), locals.flatMap((type) => [1, type]), ...code]);
    const bodies = this.#bodies().with(this.#placeOf(which), body);
    this.#sections.set(section.code, concatBytes([leb128(bodies.length), ...bodies.map(sized)]));
    return this;
  }

  export(name: string, index: number): this {
    const old = new Reader(this.#sections.get(section.exports)!);
    const count = leb128(old.number() + 1);
    const entry = [name.length, ...Array.from(name, (c) => c.charCodeAt(0)), 0, ...leb128(index)];
    this.#sections.set(section.exports, concatBytes([count, old.bytes.subarray(old.at), entry]));
    return this;
  }

  bytes(): Bytes {
    const parts = [...this.#sections].flatMap(([id, bytes]) => [[id], sized(bytes)]);
    return concatBytes([this.wasm.subarray(0, headerBytes), ...parts]);
  }

  #placeOf(which: string | number): number {
    return (typeof which === 'string' ? this.exports.get(which)! : which) - this.imports.length;
  }

  #bodies(): Bytes[] {
    return this.#list(section.code, (entry) => entry.sized());
  }

  #list<T>(id: number, item: (entry: Reader) => T): T[] {
    const reader = new Reader(this.#sections.get(id) ?? new Uint8Array());
    return reader.list(() => item(reader));
  }
}

/** One instruction of a function's body. */
export interface Instruction {
  opcode: number;
  /** The index of the local, the function or the label that it names. */
  operand: number;
  bytes: Bytes;
}

/** Reads past an instruction's operands. It knows those that Faust and AssemblyScript write. */
function readOperand(opcode: number, reader: Reader): number {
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
    throw new Error(`Unknown wasm instruction 0x${opcode.toString(16)}.`);
  }
  return 0;
}

/** The instructions of a function's body. It throws at an opcode that it does not know. */
export function* readInstructions(code: Bytes): Generator<Instruction> {
  for (const reader = new Reader(code); !reader.isDone;) {
    const [start, opcode] = [reader.at, reader.byte()];
    const operand = readOperand(opcode, reader);
    yield { opcode, operand, bytes: code.subarray(start, reader.at) };
  }
}
