// What the verdict needs of a track, in steps of 100 ms. Faders scale these figures, so a new mix measures nothing again.
import { meanOf, peakOf } from '../../analysis/audio';
import { hann, powerSpectrum } from '../../analysis/fft';
import { weightedPowers } from '../../analysis/loudness';
import { createStereo, readAudio, songSampleRate, type SongAudio } from './audio';

export const stepFrames = songSampleRate / 10;

/** Half an octave wide, from 31 Hz to 16 kHz. */
export const bandCount = 18;
export const bandEdgeHz = (band: number): number => 31.25 * 2 ** (band / 2);
/** The bands under 177 Hz. */
export const bassBands = 5;

export interface Profile {
  steps: number;
  /** For each side, the K-weighted mean square and the peak of each step. */
  powers: [Float32Array, Float32Array];
  peaks: [Float32Array, Float32Array];
  /** The mean square of (L + R) / 2 in each band, step after step. */
  bands: Float32Array;
  /** That of (L − R) / 2 in each step: under 177 Hz, and in all bands. */
  bassSides: Float32Array;
  sides: Float32Array;
  /** The mean of the samples, in the side where it is larger. */
  offset: number;
}

const fftSize = 4096;
const binAt = (band: number) => Math.round((bandEdgeHz(band) * fftSize) / songSampleRate);
const edges = Array.from({ length: bandCount + 1 }, (_, band) => binAt(band));
/** From the power of a Hann window's bins to a mean square. */
const binScale = 2 / (0.375 * fftSize * fftSize);

/** The steps that are read at once, after some that let the weighting filter settle. */
const [batchSteps, leadSteps] = [64, 3];

function createBandMeter() {
  const [samples, power] = [new Float32Array(fftSize), new Float64Array(fftSize / 2 + 1)];
  const [window, bands] = [hann(fftSize), new Float32Array(bandCount)];
  /** The bands of the mid (1) or the side (−1) from a frame on. */
  return (left: Float32Array, right: Float32Array, from: number, sign: 1 | -1) => {
    for (let i = 0; i < fftSize; i++) samples[i] = (left[from + i]! + sign * right[from + i]!) / 2;
    if (peakOf(samples) < 1e-6) return bands.fill(0);
    powerSpectrum(samples, 0, window, fftSize, power);
    for (let band = 0; band < bandCount; band++) {
      const [low, high] = [edges[band]!, edges[band + 1]!];
      bands[band] = meanOf(power, low, high) * (high - low) * binScale;
    }
    return bands;
  };
}

export function measureProfile(audio: SongAudio): Profile {
  const steps = Math.floor(audio.frames / stepFrames);
  const series = (width = 1) => new Float32Array(steps * width);
  const profile: Profile = {
    ...{ steps, powers: [series(), series()], peaks: [series(), series()] },
    ...{ bands: series(bandCount), bassSides: series(), sides: series(), offset: 0 },
  };
  const batch = createStereo((batchSteps + leadSteps) * stepFrames);
  const measureBands = createBandMeter();
  const sums = [0, 0];
  for (let first = 0; first < steps; first += batchSteps) {
    const count = Math.min(batchSteps, steps - first);
    readAudio(audio, (first - leadSteps) * stepFrames, batch);
    for (const side of [0, 1] as const) {
      const samples = batch[side].subarray(0, (leadSteps + count) * stepFrames);
      const powers = weightedPowers(samples, songSampleRate, stepFrames);
      profile.powers[side].set(powers.subarray(leadSteps), first);
      sums[side]! += meanOf(samples, leadSteps * stepFrames) * count;
      for (let step = 0; step < count; step++) {
        const from = (leadSteps + step) * stepFrames;
        profile.peaks[side][first + step] = peakOf(samples, from, from + stepFrames);
      }
    }
    for (let step = 0; step < count; step++) {
      const from = (leadSteps + step) * stepFrames + (stepFrames - fftSize) / 2;
      profile.bands.set(measureBands(...batch, from, 1), (first + step) * bandCount);
      const sides = measureBands(...batch, from, -1);
      profile.bassSides[first + step] = meanOf(sides, 0, bassBands) * bassBands;
      profile.sides[first + step] = meanOf(sides) * bandCount;
    }
  }
  return { ...profile, offset: peakOf(sums) / Math.max(1, steps) };
}

/** The centre of its spectrum's amplitudes. */
export function centroidHz({ bands }: Profile): number {
  const powers = new Float64Array(bandCount);
  bands.forEach((power, at) => (powers[at % bandCount]! += power));
  // A band has bins in proportion to its frequency, which share its power.
  const amplitudes = powers.map((power, band) => Math.sqrt(power * bandEdgeHz(band)));
  return (
    meanOf(amplitudes.map((it, band) => it * bandEdgeHz(band + 0.5))) / meanOf(amplitudes) || 0
  );
}
