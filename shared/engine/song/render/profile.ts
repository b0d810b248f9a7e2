// What the verdict needs of a track, in steps of 100 ms. Faders scale these figures, so a new mix measures nothing again.
import { meanOf, peakOf } from '../../analysis/audio';
import { hann, powerSpectrum } from '../../analysis/fft';
import { weightedPowers } from '../../analysis/loudness';
import { createStereo, readAudio, songSampleRate, type SongAudio } from './audio';

const stepFrames = songSampleRate / 10;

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

const [window, power] = [hann(fftSize), new Float64Array(fftSize / 2 + 1)];

/** The steps that are read at once, after some that let the weighting filter settle. */
const [batchSteps, leadSteps] = [64, 3];

/** The mean square in each band, of the samples from `from` on. */
function measureBands(samples: Float32Array, from: number, into: Float32Array): Float32Array {
  if (peakOf(samples, from, from + fftSize) < 1e-6) return into.fill(0);
  powerSpectrum(samples, from, window, fftSize, power);
  for (let band = 0; band < bandCount; band++) {
    let sum = 0;
    for (let bin = edges[band]!; bin < edges[band + 1]!; bin++) sum += power[bin]!;
    into[band] = sum * binScale;
  }
  return into;
}

/** Turns left and right into mid and side, and gives the sum of each. */
function toMidAndSide(left: Float32Array, right: Float32Array): [number, number] {
  let leftSum = 0;
  let rightSum = 0;
  for (let i = 0; i < left.length; i++) {
    const l = left[i]!;
    const r = right[i]!;
    leftSum += l;
    rightSum += r;
    left[i] = (l + r) / 2;
    right[i] = (l - r) / 2;
  }
  return [leftSum, rightSum];
}

export function measureProfile(audio: SongAudio): Profile {
  const steps = Math.floor(audio.frames / stepFrames);
  const series = (width = 1) => new Float32Array(steps * width);
  const profile: Profile = {
    ...{ steps, powers: [series(), series()], peaks: [series(), series()] },
    ...{ bands: series(bandCount), bassSides: series(), sides: series(), offset: 0 },
  };
  const batch = createStereo((batchSteps + leadSteps) * stepFrames);
  const [isMono, sides, sums] = [
    audio.chunks.every((it) => it?.length !== 2),
    new Float32Array(bandCount),
    [0, 0],
  ];
  for (let first = 0; first < steps; first += batchSteps) {
    const count = Math.min(batchSteps, steps - first);
    readAudio(audio, (first - leadSteps) * stepFrames, batch);
    const read = batch.map((samples) => samples.subarray(0, (leadSteps + count) * stepFrames));
    const own = read.map((samples) => samples.subarray(leadSteps * stepFrames));
    for (const side of isMono ? ([0] as const) : ([0, 1] as const)) {
      const powers = weightedPowers(read[side]!, songSampleRate, stepFrames);
      profile.powers[side].set(powers.subarray(leadSteps), first);
      for (let step = 0; step < count; step++)
        profile.peaks[side][first + step] = peakOf(
          own[side]!,
          step * stepFrames,
          (step + 1) * stepFrames,
        );
    }
    toMidAndSide(own[0]!, own[1]!).forEach((sum, side) => (sums[side]! += sum));
    for (let step = first; step < first + count; step++) {
      const from = (step - first) * stepFrames + (stepFrames - fftSize) / 2;
      measureBands(own[0]!, from, profile.bands.subarray(step * bandCount, (step + 1) * bandCount));
      if (isMono) continue;
      measureBands(own[1]!, from, sides);
      profile.bassSides[step] = meanOf(sides, 0, bassBands) * bassBands;
      profile.sides[step] = meanOf(sides) * bandCount;
    }
  }
  if (isMono) for (const both of [profile.powers, profile.peaks]) both[1] = both[0];
  return { ...profile, offset: peakOf(sums) / Math.max(1, steps * stepFrames) };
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
