import { deepStack, type DeepFunction, type Exports, type NativeFunction } from './emscripten';

/** JSPI gives a call a stack of its own, twice as deep as a worker's. */
const { promising } = WebAssembly as {
  promising?: (native: NativeFunction) => (...args: number[]) => Promise<unknown>;
};

/** A deep function that uses this much C stack uses about a third of one of the browser's stacks. */
const segmentBytes = 256 * 1024;

/** Gives the compiler deeper stacks than its thread has, where the browser can. */
export class DeepStacks {
  /** A call that failed on a later stack. Its error comes only through its promise. */
  #failed: Promise<unknown> | undefined;

  constructor(private readonly exports: Exports) {}

  /** Makes a call on a stack of its own. */
  async run(native: NativeFunction, args: number[]): Promise<unknown> {
    if (!promising) return native(...args);
    this.#failed = undefined;
    this.#limit[0] = this.exports.emscripten_stack_get_current() - segmentBytes;
    return promising(native)(...args).catch(async (thrown: unknown) => {
      await this.#failed;
      throw thrown;
    });
  }

  /** Answers the request that scripts/faust-stack.ts adds: makes the call on one more stack. */
  extend(name: DeepFunction, args: number[]): void {
    const { exports } = this;
    const [pointer, limit = 0] = [exports.emscripten_stack_get_current(), this.#limit[0]];
    if (!promising || pointer - 2 * segmentBytes < exports.emscripten_stack_get_end()) {
      throw new RangeError('The C stack is used up.');
    }
    this.#limit[0] = pointer - segmentBytes;
    // Nothing in it suspends, so it has ended by the next line.
    const call = promising(exports[name])(...args);
    this.#limit[0] = limit;
    if (exports.emscripten_stack_get_current() === pointer) return;
    call.catch(() => undefined);
    this.#failed ??= call;
    throw new Error('A call on a later stack failed.');
  }

  get #limit(): Uint32Array {
    return new Uint32Array(this.exports.memory.buffer, deepStack.limitAddress, 1);
  }
}
