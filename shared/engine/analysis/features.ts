import { isZero, meanOf } from './audio';
import { hann, nextPowerOfTwo, powerSpectrum } from './fft';

/** The mean bin of a spectrum, by its weights. */
export function centroidBin(weights: Float64Array): number {
  let total = 0;
  let moment = 0;
  for (let bin = 0; bin < weights.length; bin++) {
    total += weights[bin]!;
    moment += bin * weights[bin]!;
  }
  return total > 0 ? moment / total : 0;
}

/** The first bin at which 95% of the weight has been passed. */
export function rolloffBin(weights: Float64Array): number {
  let left = 0;
  for (let bin = 0; bin < weights.length; bin++) left += 0.95 * weights[bin]!;
  let bin = 0;
  while (bin < weights.length - 1 && (left -= weights[bin]!) > 0) bin++;
  return bin;
}

/** The geometric mean over the arithmetic mean, with every value raised to at least `least`. */
export function spectralFlatness(values: Float64Array, least: number): number {
  let sum = 0;
  let logSum = 0;
  // One logarithm for a long product costs far less than one for each value.
  let product = 1;
  for (let bin = 0; bin < values.length; bin++) {
    const value = values[bin]! > least ? values[bin]! : least;
    sum += value;
    product *= value;
    if (product > 1e-150 && product < 1e150) continue;
    logSum += Math.log(product);
    product = 1;
  }
  return Math.exp((logSum + Math.log(product)) / values.length) / (sum / values.length);
}

export interface Features {
  centroidHz: number;
  rolloff95Hz: number;
  flatness: number;
  /** The mean L2 distance between successive magnitude frames. */
  flux: number;
}

/**
 * Means over centred Hann frames that overlap by three quarters, as librosa defines them: centroid and
 * rolloff on magnitudes, flatness on power. With no samples, all are 0.
 */
export function meanFeatures(samples: Float32Array, sampleRate: number, size: number): Features {
  const hop = size / 4;
  const frames = Math.floor(samples.length / hop) + 1;
  const mean = { centroidHz: 0, rolloff95Hz: 0, flatness: 0, flux: 0 };
  if (samples.length === 0) return mean;
  const power = new Float64Array(size / 2 + 1);
  const magnitudes = new Float64Array(power.length);
  for (let frame = 0; frame < frames; frame++) {
    powerSpectrum(samples, frame * hop - size / 2, hann(size), size, power);
    const distance = replaceMagnitudes(magnitudes, power);
    if (frame > 0) mean.flux += distance / (frames - 1);
    mean.centroidHz += (centroidBin(magnitudes) * sampleRate) / size / frames;
    mean.rolloff95Hz += (rolloffBin(magnitudes) * sampleRate) / size / frames;
    mean.flatness += spectralFlatness(power, 1e-10) / frames;
  }
  return mean;
}

/** Returns the L2 distance from the magnitudes that it replaces. */
function replaceMagnitudes(magnitudes: Float64Array, power: Float64Array): number {
  let sum = 0;
  for (let bin = 0; bin < power.length; bin++) {
    const magnitude = Math.sqrt(power[bin]!);
    const change = magnitude - magnitudes[bin]!;
    sum += change * change;
    magnitudes[bin] = magnitude;
  }
  return Math.sqrt(sum);
}

const mostFrames = 400;

/** Turns powers into magnitudes, with 0 for those over 60 dB under the highest. It gives their sum. */
function keepStrongMagnitudes(bins: Float64Array): number {
  let sum = 0;
  let highest = 0;
  for (let bin = 0; bin < bins.length; bin++) {
    sum += bins[bin]!;
    if (bins[bin]! > highest) highest = bins[bin]!;
  }
  for (let bin = 0; bin < bins.length; bin++) {
    bins[bin] = bins[bin]! > 1e-6 * highest ? Math.sqrt(bins[bin]!) : 0;
  }
  return sum;
}

/**
 * The centre of each frame's magnitudes, averaged by the frames' power: it follows brightness, and
 * silences weigh nothing. Neither does DC, or what lies over 60 dB below a frame's strongest bin.
 */
export function centroidHz(samples: Float32Array, sampleRate: number): number {
  const size = nextPowerOfTwo(sampleRate / 16);
  const hop = Math.max(size / 4, Math.ceil(samples.length / mostFrames));
  // The frames stay inside the audio, whose cut ends would read as brightness.
  const window = hann(Math.min(size, samples.length));
  const bins = new Float64Array(size / 2 + 1);
  let [moment, total] = [0, 0];
  for (let start = 0; start + window.length <= samples.length; start += hop) {
    if (isZero(samples, start, start + window.length)) continue;
    const weight = keepStrongMagnitudes(
      powerSpectrum(samples, start, window, size, bins).fill(0, 0, 2),
    );
    moment += weight * centroidBin(bins);
    total += weight;
  }
  return total > 0 ? (moment / total) * (sampleRate / size) : 0;
}

/** The nominal centres of the octaves that are measured. */
export const octaveCentresHz = [63, 125, 250, 500, 1000, 2000, 4000, 8000, 16_000];

/** The power in each of those octaves, and in all that lies above 30 Hz, on one arbitrary scale. */
export function octavePowers(samples: Float32Array, sampleRate: number) {
  const size = nextPowerOfTwo(sampleRate / 12);
  const total = new Float64Array(size / 2 + 1);
  const power = new Float64Array(total.length);
  const last = Math.max(-size / 2, samples.length - size);
  for (let start = -size / 2; start <= last; start += size / 2) {
    if (isZero(samples, start, start + size)) continue;
    powerSpectrum(samples, start, hann(size), size, power);
    for (let bin = 0; bin < total.length; bin++) total[bin]! += power[bin]!;
  }
  const binOf = (hz: number) => Math.min(total.length, Math.round((hz * size) / sampleRate));
  const sum = (from: number, to: number) => meanOf(total, from, to) * (to - from);
  return {
    all: sum(binOf(30), total.length),
    octaves: octaveCentresHz.map((hz) => sum(binOf(hz / Math.SQRT2), binOf(hz * Math.SQRT2))),
  };
}
