import { peakOf } from '../../shared/engine/analysis/audio';

const ceiling = 0.98;
const lookAhead = 64;
const holdSeconds = 0.03;
const releaseDbPerSecond = 60;

/** Anything louder is cut off first, so that the gain is back within a second of any blast. */
const loudest = 1000;

const bound = (sample: number) => Math.max(-loudest, Math.min(loudest, sample)) || 0;

/**
 * A stereo look-ahead limiter. Below its ceiling it only delays. The gain is held at its lowest and
 * then averaged over the look-ahead, so it has come down smoothly by the time that a peak is out.
 */
export class Limiter {
  readonly #left = new Float32Array(lookAhead);
  readonly #right = new Float32Array(lookAhead);
  readonly #gains = new Float64Array(lookAhead).fill(1);
  readonly #holdFrames: number;
  readonly #release: number;
  #sum = lookAhead;
  #gain = 1;
  #hold = 0;
  #at = 0;

  constructor(sampleRate: number) {
    this.#holdFrames = holdSeconds * sampleRate;
    this.#release = 10 ** (releaseDbPerSecond / 20 / sampleRate);
  }

  /** Works in place. */
  process(left: Float32Array, right: Float32Array): void {
    for (let i = 0; i < left.length; i++) {
      const l = (this.#left[this.#at] = bound(left[i]!));
      const r = (this.#right[this.#at] = bound(right[i]!));
      const needed = ceiling / Math.max(ceiling, Math.abs(l), Math.abs(r));
      if (this.#hold > 0) this.#hold--;
      else this.#gain *= this.#release;
      if (needed <= this.#gain) {
        this.#gain = needed;
        this.#hold = this.#holdFrames;
      }
      this.#sum += this.#gain - this.#gains[this.#at]!;
      this.#gains[this.#at] = this.#gain;
      this.#at = (this.#at + 1) % lookAhead;
      left[i] = (this.#left[this.#at]! * this.#sum) / lookAhead;
      right[i] = (this.#right[this.#at]! * this.#sum) / lookAhead;
    }
  }
}

/** A preview silences the patch over this time. */
const duckSeconds = 0.01;

type Channels = readonly Float32Array[];

/** One side's sample: mono goes to both sides, and further channels to left and right in turn. */
function mixSide(channels: Channels, side: number, i: number): number {
  if (channels.length === 1) return channels[0]![i]!;
  let sum = 0;
  for (let channel = side; channel < channels.length; channel += 2) sum += channels[channel]![i]!;
  return sum || 0;
}

/** The last stage before the speakers: folds to stereo, adds a song, lets a preview take over, and limits. */
export class OutputMixer {
  /** The peaks before the limiter, since they were last cleared. */
  readonly levels: [number, number] = [0, 0];
  readonly #limiter: Limiter;
  readonly #duckStep: number;
  #patchGain = 1;

  constructor(sampleRate: number) {
    this.#limiter = new Limiter(sampleRate);
    this.#duckStep = 1 / (duckSeconds * sampleRate);
  }

  process(
    patch: Channels,
    preview: Channels,
    left: Float32Array,
    right: Float32Array,
    song: Channels = [],
  ): void {
    const step = preview.length > 0 ? -this.#duckStep : this.#duckStep;
    for (let i = 0; i < left.length; i++) {
      this.#patchGain = Math.max(0, Math.min(1, this.#patchGain + step));
      left[i] =
        this.#patchGain * (mixSide(patch, 0, i) + mixSide(song, 0, i)) + mixSide(preview, 0, i);
      right[i] =
        this.#patchGain * (mixSide(patch, 1, i) + mixSide(song, 1, i)) + mixSide(preview, 1, i);
    }
    this.levels[0] = Math.max(this.levels[0], peakOf(left));
    this.levels[1] = Math.max(this.levels[1], peakOf(right));
    this.#limiter.process(left, right);
  }
}
