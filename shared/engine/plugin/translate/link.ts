import foreign from '../../player/math/foreign.as';
import library from '../../player/math/math.as';
import quick from '../../player/math/quick.as';
import { WasmBinary, section, type WasmSignature } from '../../player/wasm-binary';
import { wrapList } from '../c-text';
import { decodeInstruction, sizeOf, toCType, untranslatable } from './decode';
import { FunctionTranslator, plain, type Scope, type Value } from './function';
import type { CType } from './operators';

/** One DSP to translate. Its functions' names start with `name`. */
export interface DspModule {
  name: 'process' | 'effect';
  wasm: Uint8Array<ArrayBuffer>;
  stateBytes: number;
}

/** A function as a call needs it. */
interface Callee extends WasmSignature {
  name: string;
  /** The arguments that go before wasm's own. */
  context: string[];
}

/** As many as `Machine` has in wasm.h. */
const mostGlobals = 8;

/** The definitions that have been written, each after those that it needs. */
class Output {
  readonly declarations: string[] = [];
  readonly definitions: string[] = [];
  globals = 0;
}

/** A wasm module, whose functions are translated when something first calls them. */
abstract class Module implements Scope {
  protected readonly binary: WasmBinary;
  readonly #callees = new Map<number, Callee>();

  constructor(
    protected readonly name: string,
    wasm: Uint8Array<ArrayBuffer>,
    protected readonly output: Output,
  ) {
    this.binary = new WasmBinary(wasm);
  }

  /** The declarations of what every function takes before its own parameters. */
  protected abstract context: string[];
  protected abstract imported(name: string): Callee;
  /** Whether this function's first parameter is the DSP's state. */
  protected abstract takesState(index: number): boolean;
  abstract locate(address: Value, offset: number, type: CType, use: 'load' | 'store'): string;
  abstract global(index: number): Value;

  exported(name: string): Callee | undefined {
    const index = this.binary.exports.get(name);
    return index === undefined ? undefined : this.callee(index, name.replace(/^_/, ''));
  }

  call(index: number, take: (count: number) => Value[]) {
    const { name, context, parameters, results } = this.callee(index, `function${index}`);
    const given = take(parameters.length);
    if (this.takesState(index) && !(given[0]?.inState && given.shift()?.constant === 0)) {
      throw untranslatable('a call without the state');
    }
    const [result] = results;
    const text = `${name}(${[...context, ...given.map(plain)].join(', ')})`;
    return { text, type: result === undefined ? undefined : toCType(result) };
  }

  protected callee(index: number, ownName: string): Callee {
    const importName = this.binary.imports[index];
    if (importName !== undefined) return this.imported(importName);
    const known = this.#callees.get(index);
    if (known) return known;

    const wasm = this.binary.readFunction(index);
    const context = this.context.map((declaration) => /\w+$/.exec(declaration)![0]);
    const callee = { ...wasm, name: `${this.name}_${ownName}`, context };
    this.#callees.set(index, callee);
    const translator = new FunctionTranslator(wasm, this, this.takesState(index));
    const result = wasm.results.map(toCType)[0] ?? 'void';
    const parameters = [...this.context, ...translator.parameters].join(', ');
    const head = `static inline ${result} ${callee.name}(${parameters})`;
    this.output.declarations.push(`${head};`);
    const body = translator.translate();
    this.output.definitions.push([`${head} {`, ...body, '}'].join('\n'));
    return callee;
  }
}

/** One of the player's maths modules, so that the plugin rounds as the player does. */
class MathModule extends Module {
  protected context = ['Machine* m'];
  readonly #globals = new Map<number, Value>();
  #tableBytes: number | undefined;

  constructor(
    name: string,
    wasm: Uint8Array<ArrayBuffer>,
    output: Output,
    private readonly base?: MathModule,
  ) {
    super(name, wasm, output);
  }

  protected takesState = () => false;

  /** The lowest module takes the sine, cosine and tangent of far angles from the host. */
  protected imported(name: string): Callee {
    return this.base?.exported(name) ?? { name, context: [], parameters: [0x7c], results: [0x7c] };
  }

  locate(address: Value, offset: number, type: CType, use: 'load' | 'store'): string {
    if (use === 'store') throw untranslatable('a maths function that writes to memory');
    const last = (this.#tableBytes ??= this.#writeTables()) - sizeOf(type) - offset;
    return `${this.name}_tables + ${offset} + inside(m, ${plain(address)}, ${last}u)`;
  }

  /** They are scratch, and start as 0. */
  global(index: number): Value {
    if (!this.#globals.has(index)) {
      const types = this.binary.readSection(section.globals, (entry) => {
        const [type] = [entry.byte(), entry.byte(), decodeInstruction(entry), entry.byte()];
        return toCType(type);
      });
      const [type, slot] = [types[index]!, this.output.globals++];
      if (slot >= mostGlobals) throw untranslatable('too many global variables');
      this.#globals.set(index, { type, text: `m->globals[${slot}].as_${type}` });
    }
    return this.#globals.get(index)!;
  }

  /** Writes the module's constant memory, and gives its size. */
  #writeTables(): number {
    const segments = this.binary.readSection(section.data, (entry) => {
      const [, start] = [entry.byte(), decodeInstruction(entry), entry.byte()];
      return { start: start.kind === 'constant' ? Number(start.value) : 0, bytes: entry.sized() };
    });
    // A last value may end in zeros that no segment holds.
    const size = Math.max(...segments.map(({ start, bytes }) => start + bytes.length)) + 8;
    const memory = new Uint8Array(size);
    for (const { start, bytes } of segments) memory.set(bytes, start);
    const bytes = wrapList(Array.from(memory, String));
    this.output.declarations.push(`static const u8 ${this.name}_tables[] = {\n${bytes}\n};`);
    return size;
  }
}

/** Faust's own code. It reaches its state, and `io`, which holds the buffers and the sounds. */
class FaustModule extends Module {
  protected context = ['Machine* m', 'u8* restrict state', 'u8* restrict io'];
  readonly #stateBytes: number;

  constructor(
    { name, wasm, stateBytes }: DspModule,
    output: Output,
    private readonly maths: MathModule[],
  ) {
    super(name, wasm, output);
    this.#stateBytes = stateBytes;
  }

  /** All do but the imports, and the integer `min` and `max`, which alone give a result. */
  protected takesState(index: number): boolean {
    return (
      index >= this.binary.imports.length && this.binary.readSignature(index).results.length === 0
    );
  }

  protected imported(name: string): Callee {
    for (const module of this.maths) {
      const callee = module.exported(name);
      if (callee) return callee;
    }
    throw untranslatable('a call to an unknown function');
  }

  locate({ text, constant, inState }: Value, offset: number, type: CType): string {
    const address = offset === 0 ? text : `${text} + ${offset}u`;
    if (!inState) {
      if (constant !== undefined) throw untranslatable('a fixed address');
      return `io + inside(m, ${address}, m->io_bytes - ${sizeOf(type)})`;
    }
    const last = this.#stateBytes - sizeOf(type);
    if (constant !== undefined && constant + offset <= last) return `state + ${constant + offset}`;
    return `state + inside(m, ${address}, ${Math.max(0, last)}u)`;
  }

  global(): never {
    throw untranslatable('a global variable');
  }
}

/**
 * C for the `init` and `compute` of each DSP, for `instanceClear` of the first, and for the maths
 * functions that they call. No text of the wasm gets into it, and every access is within bounds.
 */
export function translateToC(dsps: DspModule[]): string {
  const output = new Output();
  const base = new MathModule('math', library, output);
  const maths = [
    new MathModule('quick', quick, output, base),
    new MathModule('foreign', foreign, output, base),
    base,
  ];
  for (const dsp of dsps) {
    const module = new FaustModule(dsp, output, maths);
    for (const name of [...(dsp === dsps[0] ? ['instanceClear'] : []), 'init', 'compute']) {
      if (!module.exported(name)) throw untranslatable(`no function ${name}`);
    }
  }
  return [output.declarations.join('\n'), ...output.definitions].join('\n\n');
}
