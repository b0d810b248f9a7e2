import { indexOfMax } from '../../../shared/engine/analysis/audio';
import { blackmanHarris, powerSpectrum, vertex } from '../../../shared/engine/analysis/fft';
import type { FrequencyAxis } from './axes';

/** A level in dB for each bin, on which a full-scale sine reads 0. */
export interface Levels {
  db: Float32Array;
  binHz: number;
}

/** The bottom of the spectrum and of the spectrogram's colours. */
export const floorDb = -110;
/** The mean of the Blackman-Harris window. */
const windowGain = 0.35875;

/** The spectrum of the `size` samples before `end`. */
export function measureLevels(
  samples: Float32Array,
  end: number,
  size: number,
  rate: number,
): Levels {
  const power = powerSpectrum(samples, end - size, blackmanHarris(size));
  const fullScale = ((size * windowGain) / 2) ** 2;
  const db = new Float32Array(power.length);
  for (let bin = 0; bin < db.length; bin++) {
    db[bin] = 10 * Math.log10(power[bin]! / fullScale + 1e-20);
  }
  return { db, binHz: rate / size };
}

/** The highest level between two frequencies, so that no thin peak falls between two pixels. */
export function levelBetween({ db, binHz }: Levels, fromHz: number, toHz: number): number {
  const last = db.length - 1;
  const [from, to] = [Math.min(last, fromHz / binHz), Math.min(last, toHz / binHz)];
  const middle = (from + to) / 2;
  const below = Math.floor(middle);
  let level = db[below]! + (db[Math.ceil(middle)]! - db[below]!) * (middle - below);
  for (let bin = Math.ceil(from); bin <= to; bin++) level = Math.max(level, db[bin]!);
  return level;
}

/** The frequencies at the edges of `count` pixels along an axis. */
export const pixelEdges = (axis: FrequencyAxis, count: number): number[] =>
  Array.from({ length: count + 1 }, (_, edge) => axis.hzAt(edge / count));

/** The strongest partial, found between the bins; null in silence. */
export function findStrongestPartial({ db, binHz }: Levels): { hz: number; db: number } | null {
  const bin = indexOfMax(db, 1, db.length - 1);
  const { offset, height } = vertex(db[bin - 1]!, db[bin]!, db[bin + 1]!);
  return height > floorDb ? { hz: (bin + offset) * binHz, db: height } : null;
}
