import { type Audio, framesOf, mixToMono, peakOf, withoutNonFinite } from './audio';
import { hann, powerSpectrum } from './fft';

const melOf = (hz: number) => Math.log1p(hz / 700);
const lowHz = 20;

/** Sums one frame's spectrum into triangular mel bands. It allocates nothing after it is made. */
class MelBands {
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

/** Short frames follow attacks, and long ones tell harmonics apart. */
const resolutions = [
  { seconds: 0.0107, bands: 16 },
  { seconds: 0.0427, bands: 48 },
  { seconds: 0.1707, bands: 128 },
];
/** Hann windows this far apart, as a share of their size, miss nothing that the envelope does not see. */
const hopShare = 0.75;
const envelopeStepS = 0.01;
/** What lies further below the target's loudest band, or its loudest moment, counts as nothing. */
const spectrumRange = 1e-6;
const envelopeRange = 1e-5;
const weights = { spectrum: 0.7, envelope: 0.2, level: 0.1 };
/** The difference in level that earns half of its weight. */
const halfLevelDb = 12;
const highestHz = 16_000;

/** The first sample within 26 dB of the peak. */
export function findOnset(samples: Float32Array, length = samples.length): number {
  const least = 0.05 * peakOf(samples, 0, length);
  let onset = 0;
  while (onset < length && Math.abs(samples[onset]!) < least) onset++;
  return onset;
}

/** One representation of a sound: how to measure its powers, and the logarithms of the target's. */
interface View {
  read: (powers: Float64Array) => void;
  powers: Float64Array;
  wanted: Float64Array;
  floor: number;
}

/**
 * A recording, prepared once so that many renders can be held against it. The distance runs from 0
 * (the same) to 1 (nothing in common, silence or NaN). Onsets are aligned and levels matched; then
 * log-mel spectra at three resolutions make 70% of it, the envelope 20% and the level 10%.
 */
export class Target {
  readonly sampleRate: number;
  /** How much is compared, from the onset. A render that ends sooner is silent from there. */
  readonly frames: number;
  /** The sound being read: mono, from its onset. */
  readonly #aligned: Float32Array;
  /** The mean square of each step of the envelope. */
  readonly #steps: Float64Array;
  readonly #step: number;
  readonly #power: number;
  readonly #spectra: View[];
  readonly #envelope: View;
  #mix = new Float32Array();

  /** `highHz` leaves out what a recording at a lower rate could not have held. */
  constructor(recording: Audio, { longestS = 10, highHz = highestHz } = {}) {
    const { sampleRate } = recording;
    const { samples } = mixToMono(withoutNonFinite(recording));
    const onset = findOnset(samples);
    this.sampleRate = sampleRate;
    this.frames = Math.max(1, Math.min(samples.length - onset, Math.round(longestS * sampleRate)));
    this.#aligned = new Float32Array(this.frames);
    this.#step = Math.min(this.frames, Math.round(envelopeStepS * sampleRate));
    this.#steps = new Float64Array(Math.ceil(this.frames / this.#step));
    this.#power = this.#align(samples, samples.length);

    const top = Math.min(highHz, highestHz, 0.48 * sampleRate);
    this.#spectra = resolutions.map(({ seconds, bands }) => {
      const size = 2 ** Math.round(Math.log2(seconds * sampleRate));
      return this.#spectrumView(new MelBands(size, bands, sampleRate, top));
    });
    const readEnvelope = (powers: Float64Array) => this.#readEnvelope(powers);
    this.#envelope = this.#view(this.#steps.length, envelopeRange, readEnvelope);
  }

  /** `audio` is at the target's rate. Only audio longer than any before it makes an allocation. */
  distanceTo(audio: Audio): number {
    const power = this.#align(this.#monoOf(audio), framesOf(audio));
    if (power === 0 && this.#power === 0) return 0;
    if (!(power > 0 && power < Infinity && this.#power > 0)) return 1;
    let spectrum = 0;
    for (const view of this.#spectra) spectrum += mismatch(view, power) / this.#spectra.length;
    const levelDb = Math.abs(10 * Math.log10(power / this.#power));
    return (
      weights.spectrum * spectrum +
      weights.envelope * mismatch(this.#envelope, power) +
      (weights.level * levelDb) / (levelDb + halfLevelDb)
    );
  }

  /** The mean of the channels or, where that cancels, the first. */
  #monoOf({ channels }: Audio): Float32Array {
    const first = channels[0]!;
    if (channels.length === 1) return first;
    if (this.#mix.length < first.length) this.#mix = new Float32Array(first.length);
    const mix = this.#mix.fill(0);
    const share = 1 / channels.length;
    for (const channel of channels) {
      for (let i = 0; i < first.length; i++) mix[i]! += share * channel[i]!;
    }
    return peakOf(mix) < 0.1 * peakOf(first) ? first : mix;
  }

  /** Takes in a sound from its onset, and gives its mean square. */
  #align(samples: Float32Array, length: number): number {
    const onset = findOnset(samples, length);
    const count = Math.min(this.frames, length - onset);
    const aligned = this.#aligned.fill(0, count);
    let total = 0;
    for (let step = 0, i = 0; step < this.#steps.length; step++) {
      let sum = 0;
      for (const end = Math.min(count, i + this.#step); i < end; i++) {
        const sample = (aligned[i] = samples[onset + i]!);
        sum += sample * sample;
      }
      this.#steps[step] = sum / this.#step;
      total += sum;
    }
    return total / this.frames;
  }

  /** Three steps are summed, so that a low note's own cycles do not show. */
  #readEnvelope(powers: Float64Array): void {
    const steps = this.#steps;
    for (let i = 0; i < steps.length; i++) {
      powers[i] =
        steps[Math.max(0, i - 1)]! + steps[i]! + steps[Math.min(steps.length - 1, i + 1)]!;
    }
  }

  #spectrumView(mel: MelBands): View {
    const hop = hopShare * mel.size;
    // The first frame is centred on the onset; the last stays inside, or the cut would read as a click.
    const count = Math.max(1, 1 + Math.floor((this.frames - mel.size / 2) / hop));
    const bands = mel.powers.length;
    return this.#view(count * bands, spectrumRange, (powers) => {
      for (let frame = 0; frame < count; frame++) {
        mel.read(this.#aligned, frame * hop - mel.size / 2);
        powers.set(mel.powers, frame * bands);
      }
    });
  }

  #view(length: number, range: number, read: View['read']): View {
    const powers = new Float64Array(length);
    read(powers);
    const least = range * peakOf(powers) + Number.MIN_VALUE;
    const wanted = powers.map((power) => Math.log(1 + power / least));
    return { read, powers, wanted, floor: least / this.#power };
  }
}

/** The area between two sets of levels over the area under the higher: 0 to 1, however sparse. */
function mismatch({ read, powers, wanted, floor }: View, power: number): number {
  read(powers);
  const scale = 1 / (floor * power);
  let between = 0;
  let both = 0;
  for (let i = 0; i < powers.length; i++) {
    const level = Math.log(1 + scale * powers[i]!);
    between += Math.abs(level - wanted[i]!);
    both += level + wanted[i]!;
  }
  return between > 0 ? (2 * between) / (both + between) : 0;
}
