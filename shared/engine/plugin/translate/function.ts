import { Reader, type WasmFunction } from '../../player/wasm-binary';
import { cDouble, cFloat } from '../c-text';
import { decodeInstruction, opcodes, toCType, untranslatable, type Decoded } from './decode';
import { operators, type CType } from './operators';

/** An entry of wasm's stack, as a C expression that has not been written out yet. */
export interface Value {
  type: CType;
  text: string;
  /** No statement can change it. */
  isFixed?: boolean;
  /** Its value, if it is a constant of 32 bits. */
  constant?: number;
  /** It is an address in the DSP's state, and `text` is its distance from the start. */
  inState?: boolean;
}

/** What a function's translation asks of its module. */
export interface Scope {
  /** The C pointer to a value of this type. */
  locate(address: Value, offset: number, type: CType, use: 'load' | 'store'): string;
  /** Takes a call's arguments from the stack, and gives the call. */
  call(index: number, take: (count: number) => Value[]): { text: string; type?: CType };
  global(index: number): Value;
}

/** A block, a loop, an `if`, or the function's body. */
interface Frame {
  opcode: number;
  label: string;
  isJumpedTo: boolean;
  /** Where it starts, among the lines and on the stack. */
  line: number;
  height: number;
  result: Value | null;
}

/** A longer expression goes into a variable, since compilers limit how deep brackets nest. */
const longestExpression = 200;

const stateItself: Value = { type: 'u32', text: '0u', isFixed: true, constant: 0, inState: true };

function literal(type: CType, value: number | bigint): Value {
  if (typeof value === 'bigint') return { type, text: `UINT64_C(${value})`, isFixed: true };
  if (type === 'u32') return { type, text: `${value}u`, isFixed: true, constant: value };
  const text = type === 'f32' ? cFloat(value) : cDouble(value);
  return { type, text: text.startsWith('-') ? `(${text})` : text, isFixed: true };
}

/** A value's text, where an address in the state would make no sense. */
export function plain({ text, inState }: Value): string {
  if (inState) throw untranslatable('a use of the state other than as an address');
  return text;
}

/**
 * Writes one function's body as C. Expressions stay whole until a statement could change what they
 * read. With `takesState`, the first parameter is the DSP's state: every address that derives from
 * it is known as such, so that most need no check and none can alias the audio buffers.
 */
export class FunctionTranslator {
  readonly #lines: string[] = [];
  readonly #stack: Value[] = [];
  readonly #frames: Frame[] = [];
  readonly #locals: Value[];
  #names = 0;

  constructor(
    private readonly wasm: WasmFunction,
    private readonly scope: Scope,
    takesState: boolean,
  ) {
    this.#locals = [...wasm.parameters, ...wasm.locals].map((type, index) =>
      takesState && index === 0 ? stateItself : { type: toCType(type), text: `v${index}` },
    );
  }

  /** Its own parameters, as C declares them. */
  get parameters(): string[] {
    const all = this.#locals.slice(0, this.wasm.parameters.length);
    return all.flatMap(({ type, text, inState }) => (inState ? [] : `${type} ${text}`));
  }

  translate(): string[] {
    const { parameters, results, code } = this.wasm;
    for (const { type, text } of this.#locals.slice(parameters.length)) {
      this.#write(`${type} ${text} = 0;`);
    }
    const { result } = this.#open(opcodes.block, results[0] ?? opcodes.noResult);
    for (const reader = new Reader(code); this.#frames.length > 0;) {
      if (reader.isDone) throw untranslatable('a function with no end');
      if (this.#take(decodeInstruction(reader)) === 'left') this.#skipUnreachable(reader);
    }
    if (result) this.#write(`return ${result.text};`);
    return this.#lines.filter(Boolean);
  }

  /** Says `left` if the code that follows cannot be reached. */
  #take(instruction: Decoded): 'left' | undefined {
    if (instruction.kind === 'other')
      return this.#control(instruction.opcode, instruction.operands);
    if (instruction.kind === 'operator') this.#operate(instruction.opcode);
    else if (instruction.kind === 'constant')
      this.#push(literal(instruction.type, instruction.value));
    else if ('offset' in instruction) {
      const { kind, type, offset } = instruction;
      const stored = kind === 'store' && plain(this.#pop());
      const pointer = this.scope.locate(this.#pop(), offset, type, kind);
      if (stored) this.#statement(`store_${type}(${pointer}, ${stored});`);
      else this.#push({ type, text: `load_${type}(${pointer})` });
    }
  }

  #operate(opcode: number): void {
    const { result: type, text } = operators.get(opcode)!;
    const [a, b] = this.#popMany(text.includes('B') ? 2 : 1) as [Value, Value | undefined];
    if (opcode === opcodes.i32Add && b && (a === stateItself || b === stateItself)) {
      const distance = a === stateItself ? b : a;
      this.#push({ ...distance, text: plain(distance), inState: true });
    } else {
      this.#push({ type, text: text.replace(/[AB]/g, (it) => plain(it === 'A' ? a : b!)) });
    }
  }

  #control(opcode: number, operands: number[]): 'left' | undefined {
    const operand = operands.at(-1) ?? 0;
    switch (opcode) {
      case opcodes.nop:
        return;
      case opcodes.block:
      case opcodes.loop:
      case opcodes.if:
        this.#open(opcode, operand);
        return;
      case opcodes.else:
      case opcodes.end:
        this.#close(opcode, true);
        return;
      case opcodes.unreachable:
        this.#statement('trap(m);');
        this.#write(this.wasm.results.length > 0 ? 'return 0;' : 'return;');
        return 'left';
      case opcodes.return:
      case opcodes.br:
        this.#statement(this.#jump(opcode === opcodes.br ? operand : this.#frames.length - 1));
        return 'left';
      case opcodes.brIf: {
        const condition = plain(this.#pop());
        this.#statement(`if (${condition}) { ${this.#jump(operand)} }`);
        return;
      }
      case opcodes.brTable: {
        const choice = plain(this.#pop());
        const cases = operands.map(
          (depth, at) =>
            `${at < operands.length - 1 ? `case ${at}` : 'default'}: ${this.#jump(depth)}`,
        );
        this.#statement(`switch (${choice}) { ${cases.join(' ')} }`);
        return 'left';
      }
      default:
        this.#move(opcode, operand);
    }
  }

  /** The instructions that move values about. */
  #move(opcode: number, index: number): void {
    if (opcode === opcodes.call) {
      const { text, type } = this.scope.call(index, (count) => this.#popMany(count));
      if (!type) this.#statement(`${text};`);
      else {
        this.#settle();
        this.#push(this.#fix({ type, text }));
      }
    } else if (opcode === opcodes.drop) {
      this.#statement(`(void)${this.#pop().text};`);
    } else if (opcode === opcodes.select) {
      const [a, b, condition] = this.#popMany(3) as [Value, Value, Value];
      this.#push({ type: a.type, text: `(${plain(condition)} ? ${plain(a)} : ${plain(b)})` });
    } else if (opcode >= opcodes.localGet && opcode <= opcodes.globalSet) {
      const variable = opcode >= opcodes.globalGet ? this.scope.global(index) : this.#locals[index];
      if (!variable) throw untranslatable('an unknown variable');
      const sets = opcode !== opcodes.localGet && opcode !== opcodes.globalGet;
      if (sets) this.#statement(`${plain(variable)} = ${plain(this.#pop())};`);
      if (!sets || opcode === opcodes.localTee) this.#push(variable);
    } else {
      throw untranslatable(`the instruction 0x${opcode.toString(16)}`);
    }
  }

  #open(opcode: number, resultType: number): Frame {
    const condition = opcode === opcodes.if && plain(this.#pop());
    this.#settle();
    const name = this.#names++;
    const type = resultType === opcodes.noResult ? null : toCType(resultType);
    if (type) this.#write(`${type} t${name} = 0;`);
    const frame = {
      opcode,
      label: `label${name}`,
      isJumpedTo: false,
      line: this.#lines.length,
      height: this.#stack.length,
      result: type && { type, text: `t${name}`, isFixed: true },
    };
    // A loop's label goes in this line, if anything jumps to it.
    if (condition) this.#write(`if (${condition}) {`);
    else this.#lines.push('');
    this.#frames.push(frame);
    return frame;
  }

  #close(opcode: number, isReached: boolean): void {
    const frame = this.#frames.at(-1)!;
    if (frame.result && isReached) this.#write(`${frame.result.text} = ${plain(this.#pop())};`);
    this.#stack.length = frame.height;
    this.#frames.pop();
    if (opcode === opcodes.else) {
      this.#write('} else {');
      this.#frames.push(frame);
      return;
    }
    if (frame.opcode === opcodes.if) this.#write('}');
    if (frame.isJumpedTo) {
      this.#lines[frame.opcode === opcodes.loop ? frame.line : this.#lines.length] =
        `${frame.label}:;`;
    }
    if (frame.result) this.#stack.push(frame.result);
  }

  #skipUnreachable(reader: Reader): void {
    for (let depth = 0; !reader.isDone;) {
      const instruction = decodeInstruction(reader);
      if (instruction.kind !== 'other') continue;
      const { opcode } = instruction;
      if (depth === 0 && (opcode === opcodes.end || opcode === opcodes.else)) {
        this.#close(opcode, false);
        return;
      }
      if (opcode >= opcodes.block && opcode <= opcodes.if) depth++;
      else if (opcode === opcodes.end) depth--;
    }
  }

  /** The statements of a branch, which takes the top of the stack to a block that has a result. */
  #jump(depth: number): string {
    const frame = this.#frames.at(-1 - depth);
    if (!frame) throw untranslatable('a branch to nowhere');
    frame.isJumpedTo = true;
    this.#settle();
    const result = frame.opcode !== opcodes.loop && frame.result;
    const top = this.#stack.at(-1);
    return `${result && top ? `${result.text} = ${plain(top)}; ` : ''}goto ${frame.label};`;
  }

  #push(value: Value): void {
    this.#stack.push(value.text.length > longestExpression ? this.#fix(value) : value);
  }

  #pop = (): Value => this.#popMany(1)[0]!;

  #popMany(count: number): Value[] {
    if (count > this.#stack.length) throw untranslatable('an instruction with no operand');
    return this.#stack.splice(this.#stack.length - count);
  }

  #fix(value: Value): Value {
    if (value.isFixed) return value;
    const text = `t${this.#names++}`;
    this.#write(`const ${value.type} ${text} = ${value.text};`);
    return { ...value, text, isFixed: true };
  }

  /** Evaluates what waits on the stack, before a statement changes what it reads. */
  #settle(): void {
    this.#stack.forEach((value, at) => (this.#stack[at] = this.#fix(value)));
  }

  #statement(text: string): void {
    this.#settle();
    this.#write(text);
  }

  #write(text: string): void {
    const depth = this.#frames.filter(({ opcode }) => opcode === opcodes.if).length;
    this.#lines.push('  '.repeat(1 + depth) + text);
  }
}
