// A recording as cells of time and frequency, and the share of each row of a model in those cells.

import { peakOf } from '../analysis/audio';
import { type MelBands, createMelBands } from '../analysis/mel';
import { type Model, type RowSource, controlFrames, highestHz, modelRate } from './model';

/** One window of one resolution. */
interface Frame {
  mel: MelBands;
  centre: number;
  /** Where its bands start among all the cells. */
  cell: number;
  /** The first of the instants that it covers, and the window's weight on each. */
  instant: number;
  weights: Float64Array;
}

/** The cells in which a model is held against a recording. */
export interface Grid {
  frames: Frame[];
  cells: number;
  /** The times at which envelopes are worked out: close together at the attack. */
  instantsS: number[];
}

/** Lays out the cells of a sound of this length, up to the highest frequency that it can hold. */
export function createGrid(length: number, highHz: number): Grid {
  const edges = [0];
  while (edges.at(-1)! < length) edges.push(edges.at(-1)! + Math.min(384, 32 + edges.at(-1)! / 24));
  const instants = edges.slice(1).map((end, i) => (edges[i]! + end) / 2);
  const frames: Frame[] = [];
  let cells = 0;
  for (const mel of createMelBands(modelRate, Math.min(highHz, highestHz))) {
    const { size } = mel;
    // The squared Hann window, summed up to a place in it.
    const summed = (at: number) => {
      const angle = 2 * Math.PI * Math.min(1, Math.max(0, at / size + 0.5));
      return (angle - (4 / 3) * Math.sin(angle) + Math.sin(2 * angle) / 6) / (2 * Math.PI);
    };
    // The last frame stays inside, or the cut would read as a click.
    for (
      let centre = 0;
      centre === 0 || centre + size / 2 <= length;
      centre += size / (centre < 2 * size ? 4 : 2)
    ) {
      const instant = edges.findIndex((edge) => edge > centre - size / 2 && edge > 0) - 1;
      const covered = instants
        .slice(instant)
        .filter((_, i) => edges[instant + i]! < centre + size / 2);
      const weights = Float64Array.from(
        covered,
        (_, i) => summed(edges[instant + i + 1]! - centre) - summed(edges[instant + i]! - centre),
      );
      frames.push({ mel, centre, cell: cells, instant, weights });
      cells += mel.powers.length;
    }
  }
  return { frames, cells, instantsS: instants.map((at) => at / modelRate) };
}

/** The power of a sound in each cell. */
export function measureCells({ frames, cells }: Grid, samples: Float32Array): Float64Array {
  const powers = new Float64Array(cells);
  for (const { mel, centre, cell } of frames) {
    mel.read(samples, centre - mel.size / 2);
    powers.set(mel.powers, cell);
  }
  return powers;
}

/** The power that a row at 0 dB puts into a frame's bands, from `band` on. */
export interface Footprint {
  band: number;
  powers: Float64Array;
}

function readFootprint({ powers }: MelBands): Footprint {
  const least = 1e-7 * peakOf(powers);
  const band = Math.max(
    0,
    powers.findIndex((power) => power > least),
  );
  return { band, powers: powers.slice(band, powers.findLastIndex((power) => power > least) + 1) };
}

const lineBins = 10;

/** Adds a sine of this mean square to bins that start at `first`, as a Hann window spreads it. */
function addLine(bins: Float64Array, first: number, at: number, power: number): void {
  const off = Math.abs(at - Math.round(at)) < 1e-4 ? at + 2e-4 : at;
  const scale = (power / 1.5) * (Math.sin(Math.PI * off) / Math.PI) ** 2;
  for (let bin = Math.round(at) - lineBins; bin <= at + lineBins; bin++) {
    const distance = bin - off;
    // What falls below 0 Hz is mirrored.
    const index = Math.abs(bin) - first;
    if (index >= 0 && index < bins.length)
      bins[index]! += scale / (distance * (1 - distance * distance)) ** 2;
  }
}

function partialFootprint({ mel, centre }: Frame, hz: number, pitch: Float64Array): Footprint {
  const offsets = [-0.19, -0.08, 0, 0.08, 0.19];
  const places = offsets.map((offset) => {
    const step = Math.round(Math.abs(centre + offset * mel.size) / controlFrames);
    return (hz * pitch[Math.min(step, pitch.length - 1)]! * mel.size) / modelRate;
  });
  const first = Math.max(0, Math.floor(Math.min(...places)) - lineBins);
  const bins = new Float64Array(Math.ceil(Math.max(...places)) + lineBins + 1 - first);
  for (const place of places) addLine(bins, first, place, 0.5 / places.length);
  mel.sum(bins, first);
  return readFootprint(mel);
}

function runFootprint(mel: MelBands, first: number, last: number, rootHz: number): Footprint {
  const bins = new Float64Array(mel.bins);
  for (let harmonic = first; harmonic <= last && harmonic * rootHz < highestHz; harmonic++) {
    addLine(bins, 0, (harmonic * rootHz * mel.size) / modelRate, 0.5);
  }
  mel.sum(bins);
  return readFootprint(mel);
}

const binCounts = new WeakMap<MelBands, Float64Array>();

/** How many bins each band takes in. */
export function countBins(mel: MelBands): Float64Array {
  if (!binCounts.has(mel)) {
    mel.sum(new Float64Array(mel.bins).fill(1));
    binCounts.set(mel, mel.powers.slice());
  }
  return binCounts.get(mel)!;
}

/** Uniform noise, scaled and filtered as the patch does it. */
function noiseFootprint(mel: MelBands, hz: number, q: number): Footprint {
  // Levels are compared in decibels, where the noise in a narrow band is usually under its mean.
  const usual = countBins(mel).map((bins) => (1 - 1 / (9 * Math.max(1, 0.75 * bins))) ** 3);
  const warped = (at: number) => Math.tan((Math.PI * at) / modelRate);
  const density = ((2 / 3) * modelRate) / hz / mel.size;
  mel.sum(
    Float64Array.from({ length: mel.bins }, (_, bin) => {
      const ratio = warped((Math.max(0.25, bin) * modelRate) / mel.size) / warped(hz);
      return density / (1 + (q * (ratio - 1 / ratio)) ** 2) ** 2;
    }).map(
      (_, bin, bins) => (bins[Math.abs(bin - 1)]! + 4 * bins[bin]! + (bins[bin + 1] ?? 0)) / 6,
    ),
  );
  mel.powers.forEach((power, band) => (mel.powers[band] = power * usual[band]!));
  return readFootprint(mel);
}

/** A row's footprint in each frame. `pitch` is the model's, from `tracePitch`. */
export function findFootprints(
  { frames }: Grid,
  model: Model,
  pitch: Float64Array,
  row: RowSource,
): Footprint[] {
  const { rootHz, noiseQ } = model;
  const moves = row.kind === 'partial' && pitch.some((ratio) => ratio !== 1);
  const find = (frame: Frame) => {
    if (row.kind === 'partial') return partialFootprint(frame, rootHz * row.ratio, pitch);
    if (row.kind === 'noise') return noiseFootprint(frame.mel, row.hz, noiseQ);
    return runFootprint(frame.mel, row.first, row.last, rootHz);
  };
  let last: Footprint;
  return frames.map((frame) => (last = moves || frame.centre === 0 ? find(frame) : last));
}
