import { peakOf, powerToDb } from './audio';
import { blackman, nextPowerOfTwo, powerSpectrum } from './fft';

export interface SpectrogramGrid {
  columns: number;
  rows: number;
  lowHz: number;
  highHz: number;
  /** The stretch of samples that the columns divide; by default, all. */
  from?: number;
  to?: number;
}

const mostFramesAColumn = 4;

/**
 * Levels in dB, where a full-scale sine is 0, on a logarithmic frequency axis. They lie column after
 * column, each from its lowest row up.
 */
export function spectrogram(
  samples: Float32Array,
  sampleRate: number,
  { columns, rows, lowHz, highHz, from = 0, to = samples.length }: SpectrogramGrid,
): Float32Array {
  const size = nextPowerOfTwo(sampleRate / 24);
  const scale = (2 / (0.42 * size)) ** 2;
  const edges = Float64Array.from(
    { length: rows + 1 },
    (_, row) => (lowHz * (highHz / lowHz) ** (row / rows) * size) / sampleRate,
  );
  const span = (to - from) / columns;
  const frames = Math.min(mostFramesAColumn, Math.ceil((2 * span) / size));
  const power = new Float64Array(size / 2 + 1);
  const held = new Float64Array(power.length);
  const levels = new Float32Array(columns * rows);
  for (let column = 0; column < columns; column++) {
    held.fill(0);
    for (let frame = 0; frame < frames; frame++) {
      const centre = from + (column + (frame + 0.5) / frames) * span;
      // A frame that hung over an end of the audio would show the cut as a click.
      const start = Math.max(0, Math.min(samples.length - size, Math.round(centre - size / 2)));
      powerSpectrum(samples, start, blackman(size), size, power);
      for (let bin = 0; bin < held.length; bin++) held[bin] = Math.max(held[bin]!, power[bin]!);
    }
    for (let row = 0; row < rows; row++) {
      levels[column * rows + row] = levelBetween(held, edges[row]!, edges[row + 1]!, scale);
    }
  }
  return levels;
}

/** The highest bin of a row; for a row narrower than a bin, a blend of the two beside it. */
function levelBetween(power: Float64Array, low: number, high: number, scale: number): number {
  if (high - low >= 1) return powerToDb(scale * peakOf(power, Math.ceil(low), Math.ceil(high)));
  const bin = Math.floor((low + high) / 2);
  const share = (low + high) / 2 - bin;
  const dbAt = (at: number) => powerToDb(scale * (power[at] ?? 0));
  return (1 - share) * dbAt(bin) + share * dbAt(bin + 1);
}
