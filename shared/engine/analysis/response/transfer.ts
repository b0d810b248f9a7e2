import type { ResponsePoint } from '../../../contract/tools/measure';
import { indexOfMax, meanOf, peakOf, round, toDb } from '../audio';
import { blackmanHarris } from '../fft';

const nominalThirds = [1, 1.25, 1.6, 2, 2.5, 3.15, 4, 5, 6.3, 8];
/** The lowest frequency of a response. */
export const lowHz = 20;

/** The highest. */
export const topHz = (sampleRate: number): number => Math.min(20_000, 0.49 * sampleRate);

/** The nominal third octaves from 20 Hz up to what the rate can hold. */
export const thirdOctaves = (sampleRate: number): number[] =>
  [10, 100, 1000, 10_000]
    .flatMap((decade) => nominalThirds.map((it) => round(it * decade, 1)))
    .filter((hz) => hz >= lowHz && hz <= topHz(sampleRate));

export const wrapDegrees = (degrees: number): number => degrees - 360 * Math.round(degrees / 360);

/** A linear gain and a phase, rounded as a reply gives them. */
export const responsePoint = (hz: number, gain: number, radians: number): ResponsePoint => ({
  hz,
  gainDb: round(toDb(gain), 2),
  phaseDeg: round(wrapDegrees((radians * 180) / Math.PI), 1),
});

/** The Fourier sum at any one frequency, given in cycles a sample. */
export function fourierAt(samples: ArrayLike<number>, cycles: number) {
  const [cos, sin] = [Math.cos(2 * Math.PI * cycles), -Math.sin(2 * Math.PI * cycles)];
  let re = 0;
  let im = 0;
  // Horner's rule, from the last sample back.
  for (let i = samples.length - 1; i >= 0; i--) {
    const turned = re * cos - im * sin + samples[i]!;
    im = re * sin + im * cos;
    re = turned;
  }
  return { size: Math.hypot(re, im), radians: Math.atan2(im, re) };
}

/** Weights samples so that a sine's Fourier sum is its amplitude, with little leakage. */
export function windowed(samples: Float32Array): Float64Array {
  const window = blackmanHarris(samples.length);
  const scale = 2 / (meanOf(window) * window.length);
  return window.map((weight, i) => scale * weight * samples[i]!);
}

/** Where an impulse response begins: the foot of the slope that first comes within 60 dB of its peak. */
export function findArrival(response: Float32Array): number {
  const least = 1e-3 * peakOf(response);
  const sizeAt = (at: number) => Math.abs(response[at] ?? 0);
  let at = response.findIndex((sample) => Math.abs(sample) >= least);
  while (sizeAt(at - 1) > 0 && sizeAt(at - 1) < sizeAt(at)) at--;
  return at;
}

export const findPeakSample = (response: Float32Array): number =>
  indexOfMax(response.map(Math.abs));
