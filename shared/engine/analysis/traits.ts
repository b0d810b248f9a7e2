import type { SoundReport } from '../../contract/tools/report';
import { type Audio, meanOf, peakOf, powerToDb, round, silenceDb, toDb } from './audio';
import { centroidHz } from './features';
import { loudnessLufs } from './loudness';
import { centsBetween } from './notes';
import { detectPitch } from './pitch';
import { findBody, findStart, measureContour } from './shape';
import { measureStereo, mixForTone } from './stereo';
import { sayHz, sayTime, signed } from './words';

const projectionSums = 64;
const pitchMs = 600;

/** A sound in a few numbers, cheap enough to take at every setting of every control. */
export interface Traits {
  loudnessLufs: number;
  f0Hz: number | null;
  centroidHz: number;
  /** From the start to where it comes within 3 dB of its peak. */
  attackMs: number;
  /** How long it is within 40 dB of its peak, from first to last. */
  lengthMs: number;
  /** Whether it is still that loud at the end. */
  lasts: boolean;
  correlation: number;
  balanceDb: number;
  /** For an effect: figures that hold for more than the one note of the test phrase. */
  onNoise?: SoundReport['onNoise'] | null;
  /** Over time: the level of the wave, and that of its slope, which rises with brightness. */
  levels: Float32Array;
  slopes: Float32Array;
  /** Sums of the samples under fixed random signs: two projections differ as much as their waves. */
  projection: Float64Array;
}

function projectRandomly({ channels }: Audio): Float64Array {
  const sums = new Float64Array(projectionSums);
  let state = 1;
  for (const samples of channels) {
    for (let i = 0; i < samples.length; i++) {
      state = (Math.imul(state, 1_664_525) + 1_013_904_223) | 0;
      sums[(state >>> 24) % projectionSums]! += (1 | (state >> 31)) * samples[i]!;
    }
  }
  return sums;
}

/** Null for silence. */
export function measureTraits(audio: Audio): Traits | null {
  const { sampleRate } = audio;
  const { samples } = mixForTone(audio);
  if (toDb(peakOf(samples)) <= silenceDb) return null;
  const contour = measureContour(samples, sampleRate);
  const { levels, stepMs } = contour;
  const peak = peakOf(levels);
  const start = findStart(levels);
  const onset = levels.findIndex((level, i) => i >= start && level >= 0.01 * peak);
  const last = levels.findLastIndex((level) => level >= 0.01 * peak);
  const [from, to] = findBody(contour, pitchMs).map((ms) => Math.round((ms * sampleRate) / 1000));
  const pitch = detectPitch(samples.subarray(from, to), sampleRate);
  return {
    loudnessLufs: loudnessLufs(audio),
    f0Hz: pitch.kind === 'note' ? pitch.hz : null,
    centroidHz: centroidHz(samples, sampleRate),
    attackMs: (levels.findIndex((level) => level >= 0.7 * peak) - onset) * stepMs,
    lengthMs: (last - onset) * stepMs,
    lasts: last >= levels.length - 2,
    ...(measureStereo(audio) ?? { correlation: 1, balanceDb: 0 }),
    levels,
    slopes: measureContour(
      samples.map((x, i) => x - (samples[i - 1] ?? 0)),
      sampleRate,
    ).levels,
    projection: projectRandomly(audio),
  };
}

/** The difference between two waves against the louder of them, in dB. */
export function waveChangeDb({ projection: a }: Traits, { projection: b }: Traits): number {
  const power = (sums: Float64Array) => meanOf(sums.map((sum) => sum * sum));
  return powerToDb(power(a.map((sum, i) => sum - b[i]!)) / Math.max(power(a), power(b)));
}

/**
 * How far the level of `b` lies from that of `a`, at the least and at the most, if that is all that
 * differs: it varies over time, and at each moment they are equally bright. Else null.
 */
export function findGainChangeDb(a: Traits, b: Traits): [number, number] | null {
  const [leastA, leastB] = [a, b].map(({ levels }) => 0.1 * peakOf(levels));
  const sounding = [...a.levels.keys()].filter(
    (i) => a.levels[i]! > leastA! || b.levels[i]! > leastB!,
  );
  const gains = sounding.map((i) => toDb(b.levels[i]!) - toDb(a.levels[i]!));
  const tilts = sounding.map((i, at) =>
    Math.abs(toDb(b.slopes[i]!) - toDb(a.slopes[i]!) - gains[at]!),
  );
  const [least, most] = [
    gains.reduce((x, y) => Math.min(x, y), Infinity),
    gains.reduce((x, y) => Math.max(x, y), -Infinity),
  ];
  return most - least >= 0.5 && meanOf(tilts) < 0.25 ? [least, most] : null;
}

/** Something that a control may change. */
export interface Aspect {
  name: string;
  /** On a scale where a difference of 1 is just worth telling. Null where it does not apply. */
  scale: (traits: Traits) => number | null;
  say: (traits: Traits) => string;
  /** What a fall and a rise make the sound. */
  words: [down: string, up: string];
}

/** What a scan can say that a control changes. */
export const aspects: Aspect[] = [
  {
    name: 'pitch',
    scale: ({ f0Hz }) => f0Hz && centsBetween(440, f0Hz) / 8,
    say: ({ f0Hz }) => sayHz(f0Hz ?? 0),
    words: ['lower', 'higher'],
  },
  {
    name: 'brightness',
    scale: ({ centroidHz }) => (centroidHz > 0 ? Math.log2(centroidHz) / 0.15 : null),
    say: ({ centroidHz }) => `centroid ${sayHz(round(centroidHz))}`,
    words: ['darker', 'brighter'],
  },
  {
    name: 'attack',
    scale: ({ attackMs }) => Math.log2(attackMs + 40) / 0.6,
    say: ({ attackMs }) => sayTime(attackMs),
    words: ['quicker', 'slower'],
  },
  {
    name: 'length',
    scale: ({ lengthMs }) => Math.log2(lengthMs + 40) / 0.15,
    say: ({ lengthMs, lasts }) => `${lasts ? 'over ' : ''}${sayTime(lengthMs)}`,
    words: ['shorter', 'longer'],
  },
  {
    name: 'pan',
    scale: ({ balanceDb }) => Math.max(-20, Math.min(20, balanceDb)) / 2,
    say: ({ balanceDb: db }) =>
      Math.abs(db) > 60 ? `${db > 0 ? 'right' : 'left'} only` : `${signed(db)} dB`,
    words: ['further left', 'further right'],
  },
  {
    name: 'width',
    scale: ({ correlation, balanceDb }) => (Math.abs(balanceDb) > 60 ? null : -correlation / 0.2),
    say: ({ correlation }) => `correlation ${correlation}`,
    words: ['narrower', 'wider'],
  },
  {
    name: 'level',
    scale: ({ loudnessLufs }) => loudnessLufs / 1.5,
    say: ({ loudnessLufs }) => `${round(loudnessLufs, 1)} LUFS`,
    words: ['quieter', 'louder'],
  },
];
