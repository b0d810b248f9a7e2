import { hann, powerSpectrum } from './fft';

const melOf = (hz: number) => Math.log1p(hz / 700);
const lowHz = 20;
/** This many bins are summed to steady noise, and still fit between the harmonics of a low note. */
const valleyBins = 6;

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
    this.sum(powerSpectrum(samples, start, this.#window, this.size, this.#power));
  }

  /**
   * Fills fewer, wider bands with the power that the frame last read would have without its partials.
   * A harmonic mean follows the valleys of a spectrum, and hardly its peaks.
   */
  readNoise(bands: Float64Array): void {
    const power = this.#power;
    const width = this.#sums.length / bands.length;
    for (let band = 0, bin = 0; band < bands.length; band++) {
      let [count, inverses] = [0, 0];
      while (bin + valleyBins <= power.length && this.#lower[bin]! < (band + 1) * width) {
        let sum = 1e-30;
        for (const end = bin + valleyBins; bin < end; bin++) sum += power[bin]!;
        count++;
        inverses += 1 / sum;
      }
      bands[band] = count && (count * count) / inverses;
    }
  }

  /** How many bins, from 0 Hz up, the bands cover. */
  get bins(): number {
    return this.#power.length;
  }

  /** Fills `powers` from the mean square of each of those bins, or of those from `first` on. */
  sum(power: Float64Array, first = 0): void {
    const sums = this.#sums.fill(0);
    const lower = this.#lower;
    const upper = this.#upper;
    const end = Math.min(lower.length, first + power.length);
    for (let bin = first; bin < end;) {
      // The bins between the centres of two bands are summed in one go.
      const band = lower[bin]!;
      let whole = 0;
      let share = 0;
      for (; bin < end && lower[bin] === band; bin++) {
        whole += power[bin - first]!;
        share += power[bin - first]! * upper[bin]!;
      }
      sums[band]! += whole - share;
      sums[band + 1]! += share;
    }
  }
}

/** Short frames follow attacks, and long ones tell harmonics apart. */
const resolutions = [
  { seconds: 0.0107, bands: 16 },
  { seconds: 0.0427, bands: 48 },
  { seconds: 0.1707, bands: 128 },
];

/** The three resolutions at which sounds are compared, the shortest frames first. */
export const createMelBands = (sampleRate: number, highHz: number): MelBands[] =>
  resolutions.map(({ seconds, bands }) => {
    const size = 2 ** Math.round(Math.log2(seconds * sampleRate));
    return new MelBands(size, bands, sampleRate, highHz);
  });
