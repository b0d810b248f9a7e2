import { peakOf } from '../../shared/engine/analysis/audio';
import { Limiter } from './limiter';

const duckSeconds = 0.01;

type Channels = readonly Float32Array[];

/** One side's sample: mono goes to both sides, and further channels to left and right in turn. */
function mixSide(channels: Channels, side: number, i: number): number {
  if (channels.length === 1) return channels[0]![i]!;
  let sum = 0;
  for (let channel = side; channel < channels.length; channel += 2) sum += channels[channel]![i]!;
  return sum || 0;
}

/** The last stage before the speakers: folds to stereo, lets a preview take over, and limits. */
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

  process(patch: Channels, preview: Channels, left: Float32Array, right: Float32Array): void {
    const step = preview.length > 0 ? -this.#duckStep : this.#duckStep;
    for (let i = 0; i < left.length; i++) {
      this.#patchGain = Math.max(0, Math.min(1, this.#patchGain + step));
      left[i] = this.#patchGain * mixSide(patch, 0, i) + mixSide(preview, 0, i);
      right[i] = this.#patchGain * mixSide(patch, 1, i) + mixSide(preview, 1, i);
    }
    this.levels[0] = Math.max(this.levels[0], peakOf(left));
    this.levels[1] = Math.max(this.levels[1], peakOf(right));
    this.#limiter.process(left, right);
  }
}
