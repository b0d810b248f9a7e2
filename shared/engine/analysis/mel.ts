import { hann, powerSpectrum } from './fft';

const melOf = (hz: number) => Math.log1p(hz / 700);
const lowHz = 20;

/** Sums one frame's spectrum into triangular mel bands. It allocates nothing after it is made. */
export class MelBands {
  readonly #window: Float64Array;
  readonly #power: Float64Array<ArrayBuffer>;
  /** Each bin is shared between the sum that it names and the next, which gets `upper` of it. */
  readonly #lower: Uint16Array;
  readonly #upper: Float64Array;
  /** The first and the last sum lie outside the bands. */
  readonly #sums: Float64Array;
  /** What `read` found: the mean square of the samples, by band. */
  readonly powers: Float64Array;

  constructor(
    readonly size: number,
    count: number,
    sampleRate: number,
    highHz: number,
  ) {
    const scale = Math.sqrt(2 / 0.375) / size;
    this.#window = hann(size).map((weight) => weight * scale);
    const bins = Math.min(size / 2, Math.ceil((highHz * size) / sampleRate));
    const places = Float64Array.from({ length: bins }, (_, bin) => {
      const mel = melOf((bin * sampleRate) / size) - melOf(lowHz);
      return Math.max(0, ((count + 1) * mel) / (melOf(highHz) - melOf(lowHz)));
    });
    this.#power = new Float64Array(bins);
    this.#lower = Uint16Array.from(places);
    this.#upper = places.map((place) => place % 1);
    this.#sums = new Float64Array(count + 2);
    this.powers = this.#sums.subarray(1, count + 1);
  }

  read(samples: Float32Array, start: number): void {
    const power = powerSpectrum(samples, start, this.#window, this.size, this.#power);
    const sums = this.#sums.fill(0);
    const lower = this.#lower;
    const upper = this.#upper;
    for (let bin = 0; bin < power.length; bin++) {
      const share = power[bin]! * upper[bin]!;
      sums[lower[bin]!]! += power[bin]! - share;
      sums[lower[bin]! + 1]! += share;
    }
  }
}
