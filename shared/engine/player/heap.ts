import { MiB } from '../../contract/limits';
import type { Precision } from './program';

const pageBytes = 65_536;
const alignment = 16;

/** A memory never shrinks, so one that is larger than this is not reused. */
const largestSpareBytes = 64 * MiB;

/** A browser allows only about 120 memories, uncollected ones included, so each thread reuses its own. */
const spares: WebAssembly.Memory[] = [];

/** The one wasm memory of a player: its voices, its effect, its buffers and its sounds. */
export class Heap {
  readonly memory = spares.pop() ?? new WebAssembly.Memory({ initial: 1 });
  readonly realBytes: 4 | 8;
  /** These views are replaced when `allocate` grows the memory. */
  bytes!: Uint8Array;
  ints!: Int32Array;
  reals!: Float32Array | Float64Array;
  #used = 0;
  #image: Uint8Array | null;
  #filled = 0;

  /** Given the image of a heap that was laid out alike, it stays blank until it is filled. */
  constructor(precision: Precision, image?: Uint8Array) {
    this.#image = image ?? null;
    this.realBytes = precision === 'double' ? 8 : 4;
    this.#view();
  }

  /** True until the image is copied in. That overwrites everything, so slow writes can be skipped. */
  get blank(): boolean {
    return this.#image !== null;
  }

  image(): Uint8Array<ArrayBuffer> {
    return this.bytes.slice(0, this.#used);
  }

  /** Copies up to this many more bytes of its image, and says if that was all. */
  fill(most: number): boolean {
    if (!this.#image) return true;
    const piece = this.#image.subarray(this.#filled, this.#filled + most);
    this.bytes.set(piece, this.#filled);
    this.#filled += piece.length;
    if (this.#filled === this.#image.length) this.#image = null;
    return !this.blank;
  }

  /** The address of this many bytes, all zero. */
  allocate(size: number): number {
    const address = this.#used;
    const dirtyEnd = this.bytes.length;
    this.#used += Math.ceil(size / alignment) * alignment;
    if (this.#used > dirtyEnd) {
      this.memory.grow(Math.ceil((this.#used - dirtyEnd) / pageBytes));
      this.#view();
    }
    if (!this.blank) this.bytes.fill(0, address, Math.min(this.#used, dirtyEnd));
    return address;
  }

  /** Buffers of samples, as their indexes in `reals` and as the array of pointers that Faust reads. */
  allocateBuffers(count: number, frames: number): { starts: number[]; pointers: number } {
    const addresses = Array.from({ length: count }, () => this.allocate(frames * this.realBytes));
    return {
      starts: addresses.map((address) => address / this.realBytes),
      pointers: this.allocatePointers(addresses),
    };
  }

  allocatePointers(addresses: number[]): number {
    const array = this.allocate(addresses.length * 4);
    this.ints.set(addresses, array / 4);
    return array;
  }

  /** Hands the memory on to this thread's next heap. */
  release(): void {
    if (this.bytes.length <= largestSpareBytes) spares.push(this.memory);
  }

  #view(): void {
    const { buffer } = this.memory;
    this.bytes = new Uint8Array(buffer);
    this.ints = new Int32Array(buffer);
    this.reals = this.realBytes === 8 ? new Float64Array(buffer) : new Float32Array(buffer);
  }
}

/** Copies the caller's channels to a DSP's inputs. Fewer channels repeat; past their end is silence. */
export function writeInputs(
  { reals }: Heap,
  from: readonly Float32Array[],
  to: number[],
  offset: number,
  frames: number,
): void {
  for (let channel = 0; channel < to.length; channel++) {
    const start = to[channel]!;
    const samples = from.length > 0 ? from[channel % from.length]! : null;
    const given = samples ? Math.max(0, Math.min(frames, samples.length - offset)) : 0;
    for (let i = 0; i < given; i++) reals[start + i] = samples![offset + i]!;
    if (given < frames) reals.fill(0, start + given, start + frames);
  }
}

/** Connects two DSPs as Faust's `<:` and `:>` would: fewer channels repeat, and more are summed. */
export function connectChannels(
  { reals }: Heap,
  from: number[],
  to: number[],
  frames: number,
): void {
  for (let channel = 0; channel < to.length; channel++) {
    const start = to[channel]!;
    const first = from[channel % from.length]!;
    reals.copyWithin(start, first, first + frames);
    for (let extra = channel + to.length; extra < from.length; extra += to.length) {
      const source = from[extra]!;
      for (let i = 0; i < frames; i++) reals[start + i]! += reals[source + i]!;
    }
  }
}

/** Copies a DSP's outputs to as many channels as the caller has, and says if all were finite. */
export function readOutputs(
  { reals }: Heap,
  from: number[],
  to: readonly Float32Array[],
  offset: number,
  frames: number,
): boolean {
  let finite = true;
  for (let channel = 0; channel < from.length && channel < to.length; channel++) {
    const start = from[channel]!;
    const samples = to[channel]!;
    for (let i = 0; i < frames; i++) {
      const sample = Math.fround(reals[start + i]!);
      samples[offset + i] = sample;
      if (sample - sample !== 0) finite = false;
    }
  }
  return finite;
}
