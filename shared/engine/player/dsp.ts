import { MiB } from '../../contract/limits';
import type { Control } from './controls';
import type { Heap } from './heap';
import { mathImports } from './math/imports';
import { compileForAddress } from './math/inline';
import type { DspCode } from './program';

/** The most frames that one `compute` takes. */
export const blockFrames = 128;

/** Up to this size a copy of the fresh state is kept, since filling tables costs far more. */
const largestCopyBytes = 16 * MiB;

interface Exports {
  init(state: number, sampleRate: number): void;
  instanceClear(state: number): void;
  compute(state: number, frames: number, inputs: number, outputs: number): void;
}

/** How a `Dsp` is laid out and initialised. */
export interface DspOptions {
  sampleRate: number;
  instances: number;
  /** Whether there is time to compile the code again, for one instance's address. */
  offline: boolean;
  /** Where in the state each soundfile's pointer lies, and what it points to. */
  soundfiles: { offset: number; address: number }[];
}

/** Compiled code, with the states of its instances and the buffers that they share. */
export class Dsp {
  /** The address of each instance's state. */
  readonly states: number[];
  readonly stateBytes: number;
  /** Where each channel's block starts in the heap's `reals`. */
  readonly inputs: number[];
  readonly outputs: number[];
  readonly #exports: Exports;
  readonly #options: DspOptions;
  readonly #inputPointers: number;
  readonly #outputPointers: number;
  #fresh: Uint8Array | null = null;

  constructor(
    readonly heap: Heap,
    code: DspCode,
    options: DspOptions,
  ) {
    const { description } = code;
    this.#options = options;
    this.stateBytes = description.size;
    this.states = Array.from({ length: options.instances }, () => heap.allocate(this.stateBytes));
    const canPin = options.offline && options.instances === 1;
    const module = canPin ? compileForAddress(code, this.states[0]!) : code.module;
    const env = { ...mathImports(), memory: heap.memory };
    this.#exports = new WebAssembly.Instance(module, { env }).exports as unknown as Exports;
    const inputs = heap.allocateBuffers(description.inputs, blockFrames);
    const outputs = heap.allocateBuffers(description.outputs, blockFrames);
    [this.inputs, this.#inputPointers] = [inputs.starts, inputs.pointers];
    [this.outputs, this.#outputPointers] = [outputs.starts, outputs.pointers];
  }

  /** Makes every instance new: default values, fresh tables, empty delay lines. */
  reset(): void {
    if (this.heap.blank) return;
    const { bytes, ints } = this.heap;
    const first = this.states[0]!;
    const end = first + this.stateBytes;
    if (this.#fresh) {
      bytes.set(this.#fresh, first);
    } else {
      bytes.fill(0, first, end);
      this.#exports.init(first, this.#options.sampleRate);
      for (const { offset, address } of this.#options.soundfiles) {
        ints[(first + offset) / 4] = address;
      }
      if (this.stateBytes <= largestCopyBytes) this.#fresh = bytes.slice(first, end);
    }
    for (let i = 1; i < this.states.length; i++) bytes.copyWithin(this.states[i]!, first, end);
  }

  /** Empties one instance's delay lines and envelopes, and keeps its values. */
  clear(state: number): void {
    this.#exports.instanceClear(state);
  }

  compute(state: number, frames: number): void {
    this.#exports.compute(state, frames, this.#inputPointers, this.#outputPointers);
  }

  write(state: number, { offset }: Control, value: number): void {
    this.heap.reals[(state + offset) / this.heap.realBytes] = value;
  }

  read(state: number, { offset }: Control): number {
    return this.heap.reals[(state + offset) / this.heap.realBytes]!;
  }
}
