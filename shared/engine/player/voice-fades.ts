import { blockFrames, type Dsp } from './dsp';

const fadeSeconds = 0.008;

/**
 * Fades out stolen voices. Each fade is computed ahead, when the voice is stolen, so that the new
 * note starts on time and the old one ends without a click.
 */
export class StolenVoiceFades {
  readonly #dsp: Dsp;
  readonly #frames: number;
  /** For each channel, a ring of the frames to come, indexed by position. */
  readonly #rings: Float64Array[];
  #end = 0;

  constructor(dsp: Dsp, sampleRate: number) {
    this.#dsp = dsp;
    this.#frames = Math.ceil(fadeSeconds * sampleRate);
    this.#rings = dsp.outputs.map(() => new Float64Array(this.#frames));
  }

  /** Runs a voice on from this position, and keeps its output, fading to nothing. */
  capture(state: number, position: number): void {
    const { heap, outputs } = this.#dsp;
    const length = this.#frames;
    for (let done = 0; done < length; done += blockFrames) {
      const frames = Math.min(blockFrames, length - done);
      this.#dsp.compute(state, frames);
      for (let i = 0; i < frames; i++) {
        const gain = 0.5 + 0.5 * Math.cos((Math.PI * (done + i)) / length);
        const slot = (position + done + i) % length;
        for (let channel = 0; channel < outputs.length; channel++) {
          this.#rings[channel]![slot]! += gain * heap.reals[outputs[channel]! + i]!;
        }
      }
    }
    this.#end = position + length;
  }

  /** Starts the mix of a block with what is due in it. */
  drain(mix: number[], position: number, frames: number): void {
    const { reals } = this.#dsp.heap;
    const due = Math.min(frames, this.#end - position);
    for (let channel = 0; channel < mix.length; channel++) {
      const ring = this.#rings[channel]!;
      const start = mix[channel]!;
      reals.fill(0, start, start + frames);
      for (let i = 0; i < due; i++) {
        const slot = (position + i) % this.#frames;
        reals[start + i] = ring[slot]!;
        ring[slot] = 0;
      }
    }
  }

  reset(): void {
    for (const ring of this.#rings) ring.fill(0);
    this.#end = 0;
  }
}
