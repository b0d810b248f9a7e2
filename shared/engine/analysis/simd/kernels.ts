import wasm from './kernels.as';

interface Exports {
  memory: WebAssembly.Memory;
  transform: (size: number, x: number, y: number, roots: number) => number;
  applyWindow: (to: number, samples: number, weights: number, count: number) => void;
  squareMagnitudes: (bins: number, count: number) => void;
  dot: (a: number, b: number, count: number) => number;
  addScaled: (to: number, from: number, count: number, gain: number) => void;
}

const pageBytes = 65_536;

let module: WebAssembly.Module | undefined;

/** The functions of kernels.as, with a memory of doubles. They take an index times 8 as an address. */
export class Kernels {
  readonly run = new WebAssembly.Instance((module ??= new WebAssembly.Module(wasm)))
    .exports as unknown as Exports;
  /** These views are replaced when `allocate` grows the memory. */
  values = new Float64Array(this.run.memory.buffer);
  singles = new Float32Array(this.run.memory.buffer);
  #used = 0;

  /** The index of room for an even number of values, which is never freed. */
  allocate(count: number): number {
    const start = this.#used;
    this.#used += count;
    if (this.#used > this.values.length) {
      this.run.memory.grow(Math.ceil((8 * (this.#used - this.values.length)) / pageBytes));
      this.values = new Float64Array(this.run.memory.buffer);
      this.singles = new Float32Array(this.run.memory.buffer);
    }
    return start;
  }
}

let shared: Kernels | undefined;

/** This thread's own. A browser allows only about 120 memories. */
export const sharedKernels = (): Kernels => (shared ??= new Kernels());
