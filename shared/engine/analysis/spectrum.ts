import type {
  SpectrumAggregate,
  SpectrumSeries,
  SpectrumSummary,
} from '../../contract/tools/metrics';
import {
  type Audio,
  cancelsWarning,
  clamp,
  framesOf,
  indexOfMax,
  meanOf,
  mixToMono,
  peakOf,
  powerToDb,
  rmsOf,
  round,
  silenceDb,
  sliceAudio,
  toDb,
  withoutNonFinite,
} from './audio';
import { findClicks } from './clicks';
import { centroidBin, rolloffBin, spectralFlatness } from './features';
import { blackman, isLocalMaximum, powerSpectrum, refinePeak } from './fft';

const frame = { fftSize: 2048, fmin: 20, fmax: 20_000, floorDb: -110, bandsCount: 32 };
const { fftSize, floorDb } = frame;
const peakFloorDb = -80;
const peakCount = 8;

/**
 * spectrum_summary_v1. The spectrum is of the 2,048 frames from `start`, by default the last;
 * `audioQuality` covers all of the audio. Telling a click from a waveform's edge takes some 120 ms.
 */
export function spectrumSummary(audio: Audio, start = framesOf(audio) - fftSize): SpectrumSummary {
  const finite = withoutNonFinite(audio);
  const { samples, cancels } = mixToMono(sliceAudio(finite, start, Math.max(0, start) + fftSize));
  const binHz = audio.sampleRate / fftSize;
  // Audio shorter than the transform gets a window of its own length, at the same scale.
  const power = powerSpectrum(samples, 0, blackman(samples.length), fftSize)
    .subarray(0, fftSize / 2)
    .map((value) => value / Math.max(1, samples.length) ** 2);
  const rmsDb = toDb(rmsOf(samples));
  const sounds = rmsDb > floorDb;
  return {
    type: 'spectrum_summary_v1',
    frame: { sampleRate: audio.sampleRate, ...frame },
    bandsDbQ: bandLevels(power, binHz),
    peaks: strongestPeaks(power, binHz),
    features: {
      rmsDbQ: quantize(rmsDb),
      centroidHz: sounds ? round(centroidBin(power) * binHz) : 0,
      rolloff95Hz: sounds ? round(rolloffBin(power) * binHz) : 0,
      flatnessQ: sounds ? round(100 * spectralFlatness(power.map(Math.sqrt), 1e-12)) : 0,
      crestDbQ: sounds ? round(toDb(peakOf(samples)) - rmsDb) : 0,
    },
    audioQuality: qualityOf(finite),
    ...(cancels && { warning: cancelsWarning }),
    ...(finite !== audio && { warning: 'The audio holds NaN or infinity, read here as 0.' }),
  };
}

/** The summary of a whole render: at 80% of it or, if that is silent, where it is loudest. */
export function lightSummary(audio: Audio): SpectrumSummary {
  const { samples } = mixToMono(withoutNonFinite(audio));
  const last = Math.max(0, samples.length - fftSize);
  const levelAt = (start: number) => toDb(rmsOf(samples, start, start + fftSize));
  const hop = fftSize / 4;
  const levels = Array.from({ length: Math.floor(last / hop) + 1 }, (_, i) => levelAt(i * hop));
  const loudest = indexOfMax(levels);
  const usual = clamp(Math.floor(0.8 * samples.length) - fftSize, 0, last);
  const silentBelow = Math.max(silenceDb, levels[loudest]! - 60);
  const moves = levelAt(usual) < silentBelow && levels[loudest]! > levelAt(usual);
  const start = moves ? loudest * hop : usual;
  const end = Math.min(samples.length, start + fftSize);
  return { ...spectrumSummary(audio, start), windowAtMs: round((1000 * end) / audio.sampleRate) };
}

const quantize = (db: number) => round(Math.max(floorDb, db));

function bandLevels(power: Float64Array, binHz: number): number[] {
  const { fmin, fmax, bandsCount } = frame;
  const binAt = (band: number) => (fmin * (fmax / fmin) ** (band / bandsCount)) / binHz;
  const dbAt = (bin: number) => Math.max(floorDb, powerToDb(power[bin] ?? 0));
  return Array.from({ length: bandsCount }, (_, band) => {
    const [from, to] = [Math.ceil(binAt(band)), Math.ceil(binAt(band + 1))];
    if (from < to) return quantize(powerToDb(peakOf(power, from, to)));
    const share = binAt(band + 0.5) - (from - 1);
    return quantize((1 - share) * dbAt(from - 1) + share * dbAt(from));
  });
}

function strongestPeaks(power: Float64Array, binHz: number): SpectrumSummary['peaks'] {
  const least = 10 ** (peakFloorDb / 10);
  const bins: number[] = [];
  for (let bin = 1; bin < power.length - 1; bin++) {
    if (power[bin]! > least && isLocalMaximum(power, bin)) bins.push(bin);
  }
  bins.sort((a, b) => power[b]! - power[a]!);
  return bins.slice(0, peakCount).map((bin) => {
    const { bin: centre, power: top } = refinePeak(power, bin);
    const half = Math.min(top / 2, 0.9 * power[bin]!);
    const width = binFallenTo(half, power, bin, 1) - binFallenTo(half, power, bin, -1);
    const dbQ = round(powerToDb(power[bin]!));
    return { hz: round(centre * binHz, 1), dbQ, q: round(centre / width, 1) };
  });
}

/** Where the spectrum has fallen to a power, on one side of a peak. */
function binFallenTo(half: number, power: Float64Array, peak: number, side: 1 | -1): number {
  let bin = peak;
  while ((power[bin + side] ?? 0) > half) bin += side;
  return bin + (side * (power[bin]! - half)) / (power[bin]! - (power[bin + side] ?? 0));
}

/** How many samples, over every channel, reach a size. */
export function countReaching({ channels }: Audio, size: number): number {
  let count = 0;
  for (const channel of channels) {
    for (let i = 0; i < channel.length; i++) if (Math.abs(channel[i]!) >= size) count++;
  }
  return count;
}

function qualityOf(audio: Audio): SpectrumSummary['audioQuality'] {
  const { channels } = audio;
  const clipped = countReaching(audio, 0.999);
  const clicks = findClicks(audio);
  const clickWeight = clicks.reduce((sum, { size }) => sum + 10 + 90 * size, 0);
  return {
    peakDbFSQ: quantize(toDb(peakOf(channels.map((channel) => peakOf(channel))))),
    clipSampleCount: clipped,
    clipRatioQ: round((1000 * clipped) / Math.max(1, framesOf(audio) * channels.length)),
    dcOffsetQ: round(1000 * peakOf(channels.map((channel) => meanOf(channel)))),
    clickCount: clicks.length,
    clickScoreQ: round(Math.min(100, clickWeight)),
  };
}

/** Gives each frame after the first its `delta`: how every feature changed since the one before. */
export function withDeltas(series: SpectrumSeries): SpectrumSeries {
  return series.map(({ tMs, summary }, index) => {
    const before: Record<string, number> | undefined = series[index - 1]?.summary.features;
    if (!before) return { tMs, summary };
    const changes = Object.entries(summary.features).map(
      ([name, value]) => [name, value - before[name]!] as const,
    );
    return { tMs, summary: { ...summary, delta: Object.fromEntries(changes) } };
  });
}

/** The most that each band, peak and figure reached in the frames that are not silent. */
export function maxHold(series: SpectrumSeries): SpectrumAggregate {
  const all = series.map(({ summary }) => summary);
  const sounding = all.filter(({ features, frame }) => features.rmsDbQ > frame.floorDb);
  const held = sounding.length > 0 ? sounding : all;
  const last = held.at(-1);
  if (!last) throw new RangeError('A series has at least one frame.');
  const { delta, ...rest } = last;
  const warning = all.find((summary) => summary.warning)?.warning;
  const summary = {
    ...rest,
    bandsDbQ: last.bandsDbQ.map((_, band) => Math.max(...held.map((s) => s.bandsDbQ[band]!))),
    peaks: heldPeaks(held, last.frame.sampleRate / last.frame.fftSize),
    features: maxOfEach(held.map(({ features }) => features)),
    // A note's last click lies in a frame whose own window is already silent.
    audioQuality: maxOfEach(all.map(({ audioQuality }) => audioQuality)),
    ...(warning && { warning }),
  };
  return { mode: 'max_hold', summary };
}

function maxOfEach<Name extends string>(records: Record<Name, number>[]): Record<Name, number> {
  return records.reduce((most, record) => {
    const next = { ...most };
    for (const name in record) next[name] = Math.max(most[name], record[name]);
    return next;
  });
}

/** Peaks within a bin of each other are one partial, seen in several frames. */
function heldPeaks(summaries: SpectrumSummary[], binHz: number): SpectrumSummary['peaks'] {
  const held: SpectrumSummary['peaks'] = [];
  for (const peak of summaries.flatMap(({ peaks }) => peaks).sort((a, b) => b.dbQ - a.dbQ)) {
    if (held.every(({ hz }) => Math.abs(hz - peak.hz) > binHz)) held.push(peak);
  }
  return held.slice(0, peakCount);
}
