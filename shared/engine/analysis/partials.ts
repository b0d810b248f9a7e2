import { indexOfMax, meanOf, median, powerToDb } from './audio';
import { hann, isLocalMaximum, nextPowerOfTwo, powerSpectrum, refinePeak } from './fft';

/** One transform of a whole stretch of sound. A sine of amplitude 1 peaks at a power of 1. */
export interface FineSpectrum {
  power: Float64Array;
  binHz: number;
  /** One over the stretch's length: the narrowest detail that it can show. */
  resolutionHz: number;
}

/** A sinusoid that stands clear of the noise around it. */
export interface Partial {
  hz: number;
  power: number;
}

/** Transforms all of the samples at once, under one window. */
export function fineSpectrum(
  samples: Float32Array,
  sampleRate: number,
  { windowOf = hann, leastSize = 0 } = {},
): FineSpectrum {
  const size = nextPowerOfTwo(Math.max(leastSize, samples.length));
  const window = windowOf(samples.length);
  const power = powerSpectrum(samples, 0, window, size);
  const scale = 4 / Math.max(1, meanOf(window) * window.length) ** 2;
  for (let bin = 0; bin < power.length; bin++) power[bin]! *= scale;
  return {
    power,
    binHz: sampleRate / size,
    resolutionHz: sampleRate / Math.max(1, samples.length),
  };
}

/** The bins that lie between two frequencies, as a start and an end. */
function binsBetween({ power, binHz }: FineSpectrum, lowHz: number, highHz: number) {
  const from = Math.max(0, Math.ceil(lowHz / binHz));
  return [from, Math.min(power.length, Math.floor(highHz / binHz) + 1)] as const;
}

/** The sum of the bins between two frequencies. */
export function powerBetween(spectrum: FineSpectrum, lowHz: number, highHz: number): number {
  const [from, to] = binsBetween(spectrum, lowHz, highHz);
  return meanOf(spectrum.power, from, to) * Math.max(0, to - from);
}

/** The power of the highest point within `reachHz` of a frequency; 0 beyond the spectrum's end. */
export function peakPowerNear(spectrum: FineSpectrum, hz: number, reachHz: number): number {
  const reach = Math.max(reachHz, spectrum.binHz / 2);
  const [from, to] = binsBetween(spectrum, hz - reach, hz + reach);
  if (from >= to) return 0;
  const { power } = spectrum;
  const bin = indexOfMax(power, from, to);
  return isLocalMaximum(power, bin) ? refinePeak(power, bin).power : power[bin]!;
}

/** The strongest partials, down to `rangeDb` below the first, in order of frequency. */
export function findPartials(spectrum: FineSpectrum, rangeDb: number, most = 80): Partial[] {
  const { power, binHz, resolutionHz } = spectrum;
  const lowest = Math.max(1, Math.ceil(Math.max(15, 1.5 * resolutionHz) / binHz));
  const least = (power[indexOfMax(power, lowest)] ?? 0) * 10 ** (-rangeDb / 10);
  const lobe = Math.ceil((3 * resolutionHz) / binHz);
  const bins: number[] = [];
  for (let bin = lowest; bin < power.length - 1; bin++) {
    if (power[bin]! <= least || !isLocalMaximum(power, bin)) continue;
    const to = Math.min(power.length, bin + lobe + 1);
    if (indexOfMax(power, Math.max(lowest, bin - lobe), to) === bin) bins.push(bin);
  }
  return bins
    .sort((a, b) => power[b]! - power[a]!)
    .slice(0, most)
    .filter((bin) => power[bin]! > 30 * floorAround(power, bin, Math.max(8 * lobe, bin >> 2)))
    .sort((a, b) => a - b)
    .map((bin) => refinePeak(power, bin))
    .map((peak) => ({ hz: peak.bin * binHz, power: peak.power }));
}

/** The median of some bins spread on both sides of one. */
function floorAround(power: Float64Array, bin: number, reach: number): number {
  const from = Math.max(0, bin - reach);
  const span = Math.min(power.length - 1, bin + reach) - from;
  return median(Array.from({ length: 49 }, (_, i) => power[from + Math.round((i * span) / 48)]!));
}

export const totalPower = (partials: Partial[]): number =>
  partials.reduce((sum, { power }) => sum + power, 0);

/**
 * How much of a spectrum is noise, in dB: 0 for noise alone. The median of a band is not moved by
 * the partials in it, and that of noise is ln 2 times its mean.
 */
export function noiseShareDb(spectrum: FineSpectrum): number {
  const topHz = Math.min(16_000, spectrum.binHz * spectrum.power.length);
  let noise = 0;
  for (let low = 30, high = 0; low < topHz; low = high) {
    high = Math.min(topHz, Math.max(low * 1.12, low + 40 * spectrum.resolutionHz));
    const band = spectrum.power.subarray(...binsBetween(spectrum, low, high));
    noise += (median(band) * band.length) / Math.LN2;
  }
  return Math.min(0, powerToDb(noise / (powerBetween(spectrum, 30, topHz) || 1)));
}
