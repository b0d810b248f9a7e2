import { clamp, indexOfMax, meanOf, peakOf, round, toDb } from './audio';
import type { Playback } from './playback';

/** The level over time, without DC and smooth enough for the lowest notes. */
export interface Contour {
  levels: Float32Array;
  stepMs: number;
}

const stepS = 0.0025;
const stepsAWindow = 16;
/** A sound has died away once it has fallen by 40 dB. */
const gone = 0.01;

/** The RMS in windows of 40 ms, every 2.5 ms. */
export function measureContour(samples: Float32Array, sampleRate: number): Contour {
  const step = Math.round(stepS * sampleRate);
  const length = Math.max(1, Math.ceil(samples.length / step));
  const [means, squares] = [new Float64Array(length), new Float64Array(length)];
  for (let at = 0; at < length; at++) {
    const end = Math.min(samples.length, (at + 1) * step);
    let sum = 0;
    let sumOfSquares = 0;
    for (let i = at * step; i < end; i++) {
      sum += samples[i]!;
      sumOfSquares += samples[i]! * samples[i]!;
    }
    means[at] = sum / (end - at * step || 1);
    squares[at] = sumOfSquares / (end - at * step || 1);
  }
  const levels = new Float32Array(length).map((_, i) => {
    const [from, to] = [i - stepsAWindow / 2, i + stepsAWindow / 2];
    return Math.sqrt(Math.max(0, meanOf(squares, from, to) - meanOf(means, from, to) ** 2));
  });
  return { levels, stepMs: (1000 * step) / sampleRate };
}

/** The body of a sound, as a start and an end in milliseconds: where pitch and timbre are read. */
export function findBody({ levels, stepMs }: Contour, longestMs: number): [number, number] {
  const peak = peakOf(levels);
  const from = levels.findIndex((level) => level >= 0.5 * peak) * stepMs;
  const to = (levels.findLastIndex((level) => level >= 0.15 * peak) + 1) * stepMs;
  return [from, Math.min(to, from + longestMs)];
}

export interface Shape {
  /** From 10% to 90% of the peak. Null where it was still rising when it was let go. */
  attackMs: number | null;
  /** From the peak to 40 dB below it, where it dies away by itself. */
  decayMs: number | null;
  /** The level just before the release, against the peak. */
  sustainDb: number | null;
  /** From the release to 40 dB below the level then. Null where the audio ends first. */
  releaseMs: number | null;
  /** The level at the very end, against the peak. */
  endDb: number;
  /** How many times the level comes near its peak from well below it. */
  pulses: number;
}

/** Measures the envelope. The playback says when the sound was started and released. */
export function measureShape(
  samples: Float32Array,
  sampleRate: number,
  contour: Contour,
  { marks = [], releasedAtMs }: Playback,
): Shape {
  const { levels, stepMs } = contour;
  const indexAt = (ms = Infinity) => clamp(Math.round(ms / stepMs), 1, levels.length);
  const top = indexOfMax(levels);
  const peak = levels[top]!;
  const released = indexAt(releasedAtMs);
  const blur = stepsAWindow / 2;
  /** The time from one point until the level is for ever under `least`, less the window's blur. */
  const timeToFall = (from: number, least: number) => {
    const last = levels.findLastIndex((level) => level >= least);
    if (last >= levels.length - blur) return null;
    let end = Math.min(samples.length, Math.ceil(((last + blur) * stepMs * sampleRate) / 1000));
    const start = Math.max(0, end - Math.ceil((2 * blur * stepMs * sampleRate) / 1000));
    const rest = meanOf(samples, end, 2 * end - start);
    while (end > start && Math.abs(samples[end - 1]! - rest) < Math.SQRT2 * least) end--;
    const endMs = Math.min((1000 * end) / sampleRate, (last + blur) * stepMs);
    return round(Math.max(0, endMs - from * stepMs));
  };

  const held = meanOf(levels, released - 3 * blur, released - blur);
  const sustains = released < levels.length && held > gone * peak;
  const starts = marks.filter(({ kind }) => kind === 'on').map(({ atMs }) => atMs);
  const secondStart = starts.find((atMs) => atMs > starts[0]! + 50);
  const firstEnd = Math.min(released, indexAt(secondStart));
  // A sound that comes only after the release, as an echo does, is read as a whole.
  const first = peakOf(levels, 0, firstEnd) > 0.1 * peak ? levels.subarray(0, firstEnd) : levels;
  const start = findStart(first, first === levels ? 0 : indexAt(starts[0] ?? 0) - 1);
  const pulses = pulsesIn(levels, peak);
  return {
    pulses,
    attackMs: measureAttack(
      samples.subarray(Math.round((start * stepMs * sampleRate) / 1000)),
      sampleRate,
      { levels: first.subarray(start), stepMs },
    ),
    decayMs:
      sustains || secondStart || pulses > 1
        ? null
        : timeToFall(Math.max(0, top - blur), gone * peak),
    sustainDb: sustains ? round(toDb(held / peak), 1) : null,
    releaseMs: sustains ? timeToFall(released, gone * held) : null,
    endDb: round(toDb(meanOf(levels, levels.length - 2 * blur) / peak)),
  };
}

/**
 * The last step of silence before the sound first reaches half its peak, both sought from
 * `earliest`. What came before that, such as the thump of a DC blocker, is no part of its attack.
 */
export function findStart(levels: Float32Array, earliest = 0): number {
  const peak = peakOf(levels, earliest);
  const loud = levels.findIndex((level, i) => i >= earliest && level >= 0.5 * peak);
  return Math.max(
    0,
    levels.findLastIndex((level, i) => i < loud && level < 0.003 * peak),
  );
}

function pulsesIn(levels: Float32Array, peak: number): number {
  let [count, low] = [0, true];
  for (const level of levels) {
    if (low && level > 0.6 * peak) count++;
    low = level < (low ? 0.6 : 0.3) * peak;
  }
  return count;
}

function measureAttack(samples: Float32Array, sampleRate: number, { levels, stepMs }: Contour) {
  const peak = peakOf(levels);
  const reaches = (share: number) => levels.findIndex((level) => level >= share * peak);
  const onset = reaches(0.1);
  // The samples are measured from the level at which they rest, which need not be 0.
  const rest = meanOf(samples, 0, Math.round((onset > 0 ? stepS : 0.1) * sampleRate));
  if (peakOf(levels, onset, onset + stepsAWindow + 2) < 0.6 * peak) {
    const end = levels.length - stepsAWindow / 2;
    const rising = reaches(0.9) > 0.8 * end && meanOf(levels, end - 8, end) > 0.93 * peak;
    // The contour's window sees the onset coming, so the samples have a say in it.
    const first = samples.findIndex((sample) => Math.abs(sample - rest) >= 0.1 * Math.SQRT2 * peak);
    const onsetMs = Math.max(onset * stepMs, (1000 * first) / sampleRate);
    return rising ? null : round(Math.max(0, reaches(0.9) * stepMs - onsetMs));
  }
  // The contour blurs a quick attack, so that is read from the samples.
  const from = Math.max(0, Math.floor(((onset * stepMs - 20) * sampleRate) / 1000));
  const start = samples.subarray(from, from + Math.round(0.1 * sampleRate)).map((x) => x - rest);
  const crest = peakOf(start);
  const passes = (share: number) => start.findIndex((sample) => Math.abs(sample) >= share * crest);
  return round((1000 * (passes(0.9) - passes(0.1))) / sampleRate);
}
