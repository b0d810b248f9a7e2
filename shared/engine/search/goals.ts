import type { Difference } from '../../contract/tools/measure';
import type { Goals } from '../../contract/tools/search';
import { meanOf, round } from '../analysis/audio';
import { centsBetween } from '../analysis/notes';
import { sayHz, sayTime } from '../analysis/words';
import type { Measures } from './measures';

type Figure = Exclude<keyof Goals, 'harmonicsDb'>;

interface Rule {
  name: string;
  say: (value: number) => string;
  /** How far a value lies beyond what counts as met, where 1 is plainly another sound. */
  miss: (is: number, wanted: number) => number;
  hint: string;
}

const beyond = (gap: number, tolerance: number) => Math.max(0, Math.abs(gap) - tolerance);
/** Times compare by ratio, but for the shortest, where a millisecond is nothing. */
const timeMiss = (is: number, wanted: number) => beyond(Math.log2((is + 20) / (wanted + 20)), 0.04);

const rules: Record<Figure, Rule> = {
  f0Hz: {
    name: 'pitch',
    say: sayHz,
    miss: (is, wanted) => beyond(centsBetween(wanted, is), 3) / 600,
    hint: 'Give the oscillator a frequency slider that reaches it, in fine steps, or give that note.',
  },
  centroidHz: {
    name: 'centroid',
    say: sayHz,
    miss: (is, wanted) => beyond(Math.log2(Math.max(1, is) / wanted), 0.015),
    hint: 'Add a cutoff, an FM index or a drive, or widen its range.',
  },
  loudnessLufs: {
    name: 'loudness',
    say: (lufs) => `${round(lufs, 1)} LUFS`,
    miss: (is, wanted) => beyond(is - wanted, 0.2) / 10,
    hint: 'Add a level slider, or widen its range. Where it would clip first, add co.limiter_1176_R4_mono.',
  },
  attackMs: {
    name: 'attack',
    say: sayTime,
    miss: timeMiss,
    hint: "Give the envelope's attack a slider that reaches it, and hold the note for longer than that.",
  },
  rt60S: {
    name: 'reverb time',
    say: (seconds) => sayTime(1000 * seconds),
    miss: (is, wanted) => beyond(Math.log2(is / wanted), 0.04),
    hint: "Give the reverb's decay or feedback a slider that reaches it.",
  },
  width: {
    name: 'width',
    say: (width) => String(round(width, 2)),
    miss: (is, wanted) => beyond(is - wanted, 0.01) / 0.5,
    hint: 'Give the patch two outputs, and a slider for what sets them apart: detune, delay or spread.',
  },
  releaseMs: {
    name: 'release',
    say: sayTime,
    miss: timeMiss,
    hint: "Give the envelope's release a slider that reaches it. The note must sustain, and fade before the take ends.",
  },
};

/** Fainter harmonics are all alike. */
const faintestDb = -60;

interface Outcome extends Difference {
  /** Infinity where it could not be measured. */
  miss: number;
}

function harmonicsOutcome(measures: Measures, given: number[]): Outcome {
  const floored = (levels: number[]) =>
    levels.map((db) => round(Math.max(faintestDb, db - Math.max(...levels)), 1));
  const wanted = floored(given);
  const measured = measures.harmonicsDb(wanted.length);
  const is = measured && floored(measured);
  return {
    aspect: 'harmonicsDb',
    miss: is ? meanOf(is.map((db, k) => beyond(db - wanted[k]!, 0.5))) / 10 : Infinity,
    message: is
      ? `The harmonics are at ${is.join(', ')} dB; the goal is ${wanted.join(', ')}.`
      : 'The patch has no pitch, and so no harmonics.',
    hint: 'Give each harmonic a level slider of its own, or add a filter or a waveshaper.',
  };
}

function checkGoals(measures: Measures, { harmonicsDb, ...figures }: Goals): Outcome[] {
  const outcomes = (Object.keys(rules) as Figure[]).flatMap((aspect) => {
    const wanted = figures[aspect];
    if (wanted === undefined) return [];
    const { name, say, miss, hint } = rules[aspect];
    const is = measures[aspect]();
    const message = `The ${name} ${is === null ? 'cannot be measured' : `is ${say(is)}`}; the goal is ${say(wanted)}.`;
    return { aspect, miss: is === null ? Infinity : miss(is, wanted), message, hint };
  });
  return harmonicsDb ? [...outcomes, harmonicsOutcome(measures, harmonicsDb)] : outcomes;
}

/** From 0, where every goal is met, to 1. */
export const distanceToGoals = (measures: Measures, goals: Goals): number =>
  meanOf(checkGoals(measures, goals).map(({ miss }) => 1 - 1 / (1 + miss)));

/** Each goal that is missed, with what to change in the patch. */
export const unmetGoals = (measures: Measures, goals: Goals): Difference[] =>
  checkGoals(measures, goals).flatMap(({ miss, ...difference }) => (miss > 0 ? difference : []));
