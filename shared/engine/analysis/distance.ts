import { type Audio, framesOf, meanOf, mixToMono, peakOf, withoutNonFinite } from './audio';
import { LevelGrid } from './level-grid';
import { type MelBands, createMelBands } from './mel';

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
/** Noise may exceed the target's by this much, in nepers of power, before it counts as hiss. */
const hissSlack = 0.4;
/** Hiss costs this many times what it could gain by filling in for partials. */
const hissCost = 2;

/** The first sample within 26 dB of the peak. */
export function findOnset(samples: Float32Array, length = samples.length): number {
  const least = 0.05 * peakOf(samples, 0, length);
  let onset = 0;
  while (onset < length && Math.abs(samples[onset]!) < least) onset++;
  return onset;
}

/**
 * A recording, prepared once so that many renders can be held against it. The distance runs from 0
 * (the same) to 1 (nothing in common, silence or NaN). Onsets are aligned and levels matched; then
 * log-mel spectra at three resolutions make 70% of it, the envelope 20% and the level 10%. Noise
 * where the recording has none adds to the spectra's part.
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
  readonly #spectra: { mel: MelBands; grid: LevelGrid }[];
  readonly #envelope: LevelGrid;
  /** What lies between the partials, in the longest frames and the widest bands. */
  readonly #noise: LevelGrid;
  readonly #noiseBands: Float64Array;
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
    this.#spectra = createMelBands(sampleRate, top).map((mel) => {
      // The first frame is centred on the onset; the last stays inside, or the cut would read as a click.
      const count = 1 + Math.floor((this.frames - mel.size / 2) / (hopShare * mel.size));
      return { mel, grid: new LevelGrid(mel.powers.length, Math.max(1, count)) };
    });
    const [shortest, longest] = [this.#spectra[0]!, this.#spectra.at(-1)!];
    this.#noiseBands = new Float64Array(shortest.mel.powers.length);
    this.#noise = new LevelGrid(this.#noiseBands.length, longest.grid.frames);
    this.#envelope = new LevelGrid(1, this.#steps.length);

    this.#read();
    const keep = (grid: LevelGrid, range: number) =>
      grid.keep(this.#power, (range * peakOf(grid.powers)) / this.#power);
    for (const { grid } of this.#spectra) keep(grid, spectrumRange);
    keep(this.#envelope, envelopeRange);
    this.#noise.keep(this.#power, shortest.grid.floor);
  }

  /** `audio` is at the target's rate. */
  distanceTo(audio: Audio): number {
    const power = this.#align(this.#monoOf(audio), framesOf(audio));
    if (power === 0 && this.#power === 0) return 0;
    if (!(power > 0 && power < Infinity && this.#power > 0)) return 1;
    this.#read();
    const hiss = hissCost * this.#noise.measureExcess(power, hissSlack);
    // The area between two sets of levels over the area under the higher: 0 to 1, however sparse.
    const mismatch = (grid: LevelGrid, added = 0) => {
      const { between, higher } = grid.compare(power);
      return (between + added) / (higher + added || 1);
    };
    const spectrum = meanOf(this.#spectra.map(({ grid }) => mismatch(grid, hiss)));
    const levelDb = Math.abs(10 * Math.log10(power / this.#power));
    return (
      weights.spectrum * spectrum +
      weights.envelope * mismatch(this.#envelope) +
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

  /** Fills every grid from the aligned sound. */
  #read(): void {
    for (const { mel, grid } of this.#spectra) {
      for (let frame = 0; frame < grid.frames; frame++) {
        mel.read(this.#aligned, (frame * hopShare - 0.5) * mel.size);
        grid.write(frame, mel.powers);
        // The first frame holds the onset, whose click depends on the oscillators' phases.
        if (frame === 0 || grid !== this.#spectra.at(-1)!.grid) continue;
        mel.readNoise(this.#noiseBands);
        this.#noise.write(frame, this.#noiseBands);
      }
    }
    // Three steps are summed, so that a low note's own cycles do not show.
    const steps = this.#steps;
    for (let i = 0; i < steps.length; i++) {
      this.#envelope.powers[i] =
        steps[Math.max(0, i - 1)]! + steps[i]! + steps[Math.min(steps.length - 1, i + 1)]!;
    }
  }
}
