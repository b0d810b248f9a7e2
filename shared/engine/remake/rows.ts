// The rows that a recording might need, with first guesses at their levels. The fit drops most.

import { clamp, meanOf, peakOf, powerToDb } from '../analysis/audio';
import { hann, isLocalMaximum } from '../analysis/fft';
import { pickPartials } from '../analysis/modes';
import { type FineSpectrum, fineSpectrum, peakPowerNear } from '../analysis/partials';
import type { Excerpt } from './excerpt';
import { type Row, type RowSource, centreHz, controlFrames, highestHz, modelRate } from './model';

/** Above this harmonic, neighbours are about half a semitone apart, and share a row. */
const lastSingleHarmonic = 28;
const runGrowth = 1.3;
const mostPartials = 110;
const quietestDb = -110;

/** The sound with its pitch held still, so that a moving partial shows as one line. */
export function flattenPitch(samples: Float32Array, pitch: Float64Array): Float32Array {
  const flat: number[] = [];
  for (let at = 0; at < samples.length - 2; at += 1 / pitch[Math.floor(at / controlFrames)]!) {
    const i = Math.floor(at);
    const [a, b, c, d] = [samples[i - 1] ?? 0, samples[i]!, samples[i + 1]!, samples[i + 2]!];
    const x = at - i;
    flat.push(b + 0.5 * x * (c - a + x * (2 * a - 5 * b + 4 * c - d + x * (3 * (b - c) + d - a))));
  }
  return Float32Array.from(flat);
}

const halfHann = (length: number) => hann(2 * length).slice(length);

/** The spectrum of a drum's first moments, under a window that is widest open at the hit. */
const measureHit = (samples: Float32Array) =>
  fineSpectrum(samples.subarray(0, 0.3 * modelRate), modelRate, {
    windowOf: halfHann,
    leastSize: 2 ** 16,
  });

/** How far a drum's strongest line stands over the rest. Taking out a real glide raises it. */
export function measureFocus(samples: Float32Array): number {
  const { power } = measureHit(samples);
  return peakOf(power) / meanOf(power);
}

/** A drum's low modes are too brief to stand clear of each other, but sines play them better than noise does. */
function listLowPeaks(samples: Float32Array): number[] {
  const { power, binHz } = measureHit(samples);
  const bins = Array.from({ length: Math.floor(600 / binHz) }, (_, bin) => bin);
  return bins
    .filter((bin) => bin * binHz > 20 && isLocalMaximum(power, bin))
    .sort((a, b) => power[b]! - power[a]!)
    .slice(0, 24)
    .map((bin) => bin * binHz);
}

function listTones(
  { rootHz, isPitched, isHeld, isHarmonic, lengthS }: Excerpt,
  flat: Float32Array,
): RowSource[] {
  const top = highestHz / rootHz;
  let ratios = pickPartials(flat.subarray(0, lengthS * modelRate), modelRate, { isHeld })
    .map(({ hz }) => hz / rootHz)
    .filter((ratio) => ratio < top);
  // What lies far under a note is the room's rumble.
  if (isHarmonic) ratios = ratios.filter((ratio) => ratio > 0.45);
  if (!isPitched) {
    const [main = 0, ...lows] = listLowPeaks(flat).map((hz) => hz / rootHz);
    const isNew = (ratio: number) => ratios.every((it) => Math.abs(it - ratio) * rootHz > 4);
    // The fit's bands are too wide to tell the main mode from a neighbour, and might keep the wrong one.
    const isApart = (ratio: number) => Math.abs(ratio - main) * rootHz > 12;
    ratios = [main, ...[...lows.filter(isNew), ...ratios].filter(isApart)].filter(Boolean);
  }
  const runs: RowSource[] = [];
  if (isHarmonic) {
    const singles = Array.from(
      { length: Math.min(lastSingleHarmonic, Math.floor(top)) },
      (_, i) => i + 1,
    );
    const isHarmonicRatio = (ratio: number) =>
      Math.abs(ratio - Math.round(ratio)) < 0.15 && ratio > 0.5;
    // A held note repeats exactly, and what spreads its harmonics is no partial.
    if (isHeld)
      ratios = [
        ...singles,
        ...ratios.filter((it) => it < lastSingleHarmonic && !isHarmonicRatio(it)).slice(0, 20),
      ];
    for (let first = lastSingleHarmonic + 1, last; first < top; first = last + 1) {
      last = Math.round(first * runGrowth) - 1;
      runs.push({ kind: 'harmonics', first, last });
    }
  }
  const partials = ratios.slice(0, mostPartials).sort((a, b) => a - b);
  return [...partials.map((ratio): RowSource => ({ kind: 'partial', ratio, phase: 0 })), ...runs];
}

/** Bands of noise from 45 Hz up. A drum is mostly noise, and gets narrower ones. */
export function listBands(isPitched: boolean): { bands: RowSource[]; noiseQ: number } {
  const count = isPitched ? 16 : 26;
  const step = (15_000 / 45) ** (1 / (count - 1));
  const bands = Array.from({ length: count }, (_, i): RowSource => ({
    kind: 'noise',
    hz: Number((45 * step ** i).toPrecision(2)),
  }));
  return { bands, noiseQ: isPitched ? 2 : 3.5 };
}

/** Every source that the excerpt might need. */
export const listSources = (excerpt: Excerpt, flat: Float32Array): RowSource[] => [
  ...listTones(excerpt, flat),
  ...listBands(excerpt.isPitched).bands,
];

/** The mean power of a range of bins, and that of the noise between its peaks. */
function readRange({ power, binHz }: FineSpectrum, lowHz: number, highHz: number) {
  const from = Math.min(power.length - 1, Math.floor(lowHz / binHz));
  const bins = power.slice(from, Math.max(from + 1, Math.ceil(highHz / binHz))).sort();
  // A quarter of the bins of noise lie under 0.29 of their mean.
  return { mean: meanOf(bins), noise: Math.min(meanOf(bins), bins[bins.length >> 2]! / 0.29) };
}

function guessLevel(
  source: RowSource,
  spectrum: FineSpectrum,
  rootHz: number,
  sources: RowSource[],
): number {
  const hz = centreHz(source, rootHz);
  /** A Hann window shows as one line whatever lies within this many hertz. */
  const lineHz = 1.5 * spectrum.resolutionHz;
  if (source.kind === 'partial') {
    const sharing = sources.filter(
      (it) => it.kind === 'partial' && Math.abs(centreHz(it, rootHz) - hz) < lineHz,
    );
    return powerToDb(peakPowerNear(spectrum, hz, spectrum.resolutionHz / 2) / sharing.length);
  }
  if (source.kind === 'noise')
    return powerToDb((0.5 * hz * readRange(spectrum, 0.8 * hz, 1.25 * hz).noise) / lineHz);
  const { mean, noise } = readRange(spectrum, source.first * rootHz, source.last * rootHz);
  return powerToDb((Math.max(mean - noise, 0.05 * mean) * rootHz) / lineHz);
}

/** Reads each source's level from the spectrum around each time. */
export function guessLevels(
  sources: RowSource[],
  { rootHz, isHarmonic }: Excerpt,
  flat: Float32Array,
  timesS: number[],
): Row[] {
  // Eight periods leave room between the harmonics, where the noise is read.
  const shortestS = isHarmonic ? clamp(8 / rootHz, 0.02, 0.25) : 0.02;
  const spectra = timesS.map((atS, i) => {
    const spanS = (timesS[i + 1] ?? atS) - (timesS[i - 1] ?? atS);
    const length = Math.min(flat.length, Math.round(clamp(spanS / 2, shortestS, 0.25) * modelRate));
    const start = clamp(Math.round(atS * modelRate - length / 2), 0, flat.length - length);
    return fineSpectrum(flat.subarray(start, start + length), modelRate, { leastSize: 2 * length });
  });
  return sources.map((source) => ({
    ...source,
    levels: spectra.map((spectrum) =>
      Math.max(quietestDb, guessLevel(source, spectrum, rootHz, sources)),
    ),
  }));
}
