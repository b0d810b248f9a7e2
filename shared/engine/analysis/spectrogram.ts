import { floorDb, isZero } from './audio';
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
    for (let frame = 0; frame < frames; frame++) {
      const centre = from + (column + (frame + 0.5) / frames) * span;
      // A frame that hung over an end of the audio would show the cut as a click.
      const start = Math.max(0, Math.min(samples.length - size, Math.round(centre - size / 2)));
      const into = frame === 0 ? held : power;
      if (isZero(samples, start, start + size)) into.fill(0);
      else powerSpectrum(samples, start, blackman(size), size, into);
      for (let bin = 0; frame > 0 && bin < held.length; bin++)
        held[bin] = Math.max(held[bin]!, power[bin]!);
    }
    readRows(held, edges, scale, levels.subarray(column * rows, (column + 1) * rows));
  }
  return levels;
}

const faintest = 10 ** (floorDb / 10);
const dbOf = (power: number) => (power > faintest ? (10 / Math.LN10) * Math.log(power) : floorDb);

/** Each row gets its highest bin; one narrower than a bin, a blend of the two beside it. */
function readRows(power: Float64Array, edges: Float64Array, scale: number, rows: Float32Array) {
  let blended = -1;
  let below = 0;
  let above = 0;
  for (let row = 0; row < rows.length; row++) {
    const low = edges[row]!;
    const high = edges[row + 1]!;
    if (high - low >= 1) {
      let highest = 0;
      for (let bin = Math.ceil(low); bin < high && bin < power.length; bin++)
        if (power[bin]! > highest) highest = power[bin]!;
      rows[row] = dbOf(scale * highest);
      continue;
    }
    const bin = Math.floor((low + high) / 2);
    if (bin !== blended) {
      blended = bin;
      below = dbOf(scale * (power[bin] ?? 0));
      above = dbOf(scale * (power[bin + 1] ?? 0));
    }
    rows[row] = below + ((low + high) / 2 - bin) * (above - below);
  }
}
