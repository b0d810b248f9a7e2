// Finds the one note in a recording as people make them, and says what kind of note it is.

import { Failure } from '../../contract/errors';
import { sayList } from '../../contract/wording';
import {
  type Audio,
  clamp,
  fromDb,
  indexOfMax,
  meanOf,
  median,
  mixToMono,
  peakOf,
  silenceDb,
  toDb,
  withoutNonFinite,
} from '../analysis/audio';
import { findOnset } from '../analysis/distance';
import { hzOfKey, keyInName, keyOfHz, nearestNote, noteName } from '../analysis/notes';
import { findPartials, fineSpectrum, powerBetween, totalPower } from '../analysis/partials';
import { findPeriod } from '../analysis/period';
import { detectPitch } from '../analysis/pitch';
import { measureContour } from '../analysis/shape';
import { sayTime } from '../analysis/words';
import { type NoteFacts, modelRate } from './model';

/** One note in mono, from its onset, with a peak of 1. */
export interface Excerpt extends NoteFacts {
  samples: Float32Array;
  /** The peak that it had in the recording. */
  peak: number;
  /** Whether its partials are near whole multiples of the root. */
  isHarmonic: boolean;
  /** What the person should know of how the recording was read. Each follows its name. */
  remarks: string[];
}

const longestS = 3;
const shortestS = 0.02;
const middleCHz = 261.63;
/** The step of `measureContour`. */
const stepS = 0.0025;

const steps = (seconds: number) => Math.round(seconds / stepS);
const frames = (seconds: number) => Math.round(seconds * modelRate);
const contourDb = (samples: Float32Array) => measureContour(samples, modelRate).levels.map(toDb);

/** Where the first loud sound starts. A click or a noise that a gap parts from it is passed over. */
function findStart(samples: Float32Array): { start: number; noiseDb: number } {
  const levels = contourDb(samples);
  const topDb = levels[indexOfMax(levels)]!;
  const loud = levels.findIndex((db) => db > topDb - 9);
  const before = levels.subarray(0, Math.max(0, loud - steps(0.05)));
  const noiseDb = before.length > steps(0.05) ? median(before) : -Infinity;
  // A slow attack also lies before the loud part, but it is not level as the room is.
  const roomDb = noiseDb < topDb - 25 ? noiseDb : -Infinity;
  const quiet = levels.findLastIndex((db, i) => i < loud && db < Math.max(topDb - 40, roomDb + 4));
  const from = frames(Math.max(0, quiet) * stepS);
  const onset = findOnset(samples.subarray(from, from + frames(longestS)));
  return { start: Math.max(0, from + onset - frames(0.001)), noiseDb: roomDb };
}

/** Where the level leaps again after it has fallen, in the treble too. */
function findSecondAttack(samples: Float32Array): number | null {
  const levels = contourDb(samples);
  const treble = contourDb(samples.map((sample, i) => sample - (samples[i - 1] ?? 0)));
  const leapDb = (of: Float32Array, i: number) => of[i]! - (of[i - steps(0.03)] ?? Infinity);
  let [topDb, leastDb] = [-Infinity, Infinity];
  for (const [i, db] of levels.entries()) {
    const leaps = leapDb(levels, i) > 6 && leapDb(treble, i) > 6;
    if (i > steps(0.1) && leastDb < topDb - 6 && db > topDb - 10 && leaps) return i * stepS - 0.015;
    [topDb, leastDb] = db > topDb ? [db, db] : [topDb, Math.min(leastDb, db)];
  }
  return null;
}

/** Where one steady pitch gives way to another. Octaves and twelfths are the detector's own slips. */
function findSecondPitch(samples: Float32Array): number | null {
  const [hopS, steady] = [0.04, 4];
  const keys: number[] = [];
  for (let atS = 0; frames(atS + 2 * hopS) < samples.length; atS += hopS) {
    const frame = samples.subarray(frames(atS), frames(atS + 2 * hopS));
    const period = peakOf(frame) > 0.05 ? findPeriod(frame, modelRate, 40) : null;
    keys.push(period && period.clarity > 0.9 ? keyOfHz(period.hz) : NaN);
  }
  const keyFrom = (at: number) => {
    const run = keys.slice(at, at + steady);
    return run.length === steady && Math.max(...run) - Math.min(...run) < 0.4 ? meanOf(run) : NaN;
  };
  const firstAt = keys.findIndex((_, at) => !Number.isNaN(keyFrom(at)));
  if (firstAt < 0) return null;
  const isOther = (interval: number) =>
    [0, 12, 19, 24].every((slip) => Math.abs(Math.abs(interval) - slip) > 0.85);
  const at = keys.findIndex((_, i) => i > firstAt && isOther(keyFrom(i) - keyFrom(firstAt)));
  return at < 0 ? null : (at - 1) * hopS;
}

/** Tells a held note from a struck one, and finds where a held one is let go. */
function readEnvelope(levels: Float32Array): Pick<NoteFacts, 'isHeld' | 'releaseAtS' | 'releaseS'> {
  const topDb = levels[indexOfMax(levels)]!;
  const last = levels.findLastIndex((db) => db > topDb - 12);
  const part = (from: number, to: number) => median(levels.subarray(from * last, to * last));
  const [earlyDb, lateDb] = [part(0.05, 0.4), part(0.45, 0.8)];
  const fallDbPerS = (earlyDb - lateDb) / (0.4 * last * stepS);
  const isHeld = last > steps(0.25) && (fallDbPerS < 2 || earlyDb - lateDb < 1.5);
  if (!isHeld) return { isHeld, releaseAtS: null, releaseS: 0.8 };

  const end = levels.findLastIndex((db) => db > lateDb - 3);
  const gone = levels.findLastIndex((db) => db > lateDb - 30);
  const droppedDb = levels[end]! - levels[gone]!;
  if (droppedDb < 12) return { isHeld, releaseAtS: null, releaseS: 0.25 };
  const releaseS = clamp((60 * (gone - end) * stepS) / droppedDb, 0.03, 4);
  return { isHeld, releaseAtS: end * stepS, releaseS };
}

/** Whether a struck sound is heard as a note. A drum dies too soon, and a cymbal has too many partials. */
function ringsWithNote(body: Float32Array, hz: number, ringS: number): boolean {
  const spectrum = fineSpectrum(body, modelRate);
  const partials = findPartials(spectrum, 25);
  const harmonics = partials.filter(
    (partial) => Math.abs(partial.hz / (hz * Math.round(partial.hz / hz)) - 1) < 0.015,
  );
  const strongest = partials.toSorted((a, b) => b.power - a.power).slice(0, 8);
  // A Hann window spreads a partial over 1.5 times the resolution.
  const whole =
    (powerBetween(spectrum, 20, modelRate / 2) * spectrum.binHz) / spectrum.resolutionHz / 1.5;
  if (harmonics.length >= 4 && totalPower(harmonics) > 0.4 * whole) return true;
  return totalPower(strongest) > 0.5 * whole && (ringS > 0.7 || hz > 400);
}

function readPitch(samples: Float32Array, isHeld: boolean, name: string, given?: number) {
  const levels = contourDb(samples);
  const topDb = levels[indexOfMax(levels)]!;
  const ringS = levels.findLastIndex((db) => db > topDb - 30) * stepS;
  const fromS = isHeld ? 0.2 * ringS : Math.min(0.03, 0.1 * ringS);
  const body = samples.subarray(frames(fromS), frames(Math.min(fromS + 1, Math.max(ringS, 0.05))));
  const pitch = detectPitch(body, modelRate);
  const hasPeriod = pitch.kind === 'note' || (pitch.kind === 'moving' && isHeld);
  const hasPartials = pitch.kind === 'chord' || pitch.kind === 'inharmonic';
  const lowest = hasPartials ? findPartials(fineSpectrum(body, modelRate), 15)[0] : undefined;
  const guessHz = hasPeriod ? pitch.hz : lowest?.hz;
  // A file that is cut short would have rung on.
  const wholeRingS =
    ringS * Math.max(1, 30 / Math.max(1, topDb - (levels.at(-steps(0.08)) ?? -Infinity)));
  const named = keyInName(name);
  const isAsNamed = guessHz && named !== null && Math.abs(keyOfHz(guessHz) - named) < 1;
  const isNote =
    guessHz &&
    (isHeld || isAsNamed || given !== undefined || ringsWithNote(body, guessHz, wholeRingS));
  const heardHz = isNote ? guessHz : null;
  const isHarmonic = hasPeriod && heardHz !== null;

  const remarks: string[] = [];
  // A bell's note need not be one of its partials, so its file's name is the better guess.
  const note = given ?? (heardHz && hasPartials ? (named ?? undefined) : undefined);
  if (heardHz && hasPartials && given === undefined) {
    remarks.push(
      named !== null
        ? `has no one pitch, so its note, ${noteName(named)}, is taken from its name.`
        : pitch.kind === 'chord'
          ? `sounds like a chord of ${sayList(pitch.notesHz.map((hz) => nearestNote(hz).note))}, so each key plays all of it. One note makes a better instrument.`
          : `has inharmonic partials, so its note, ${nearestNote(heardHz).note}, is a guess. If you know the note, put it in the file's name, as in bell-C5.wav.`,
    );
  }
  if (note === undefined) {
    return { rootHz: heardHz ?? middleCHz, isPitched: heardHz !== null, isHarmonic, remarks };
  }
  // The given note names the key; the recording's own tuning is taken out where it can be heard.
  const off = heardHz ? keyOfHz(heardHz) - note : NaN;
  const detune = off - 12 * Math.round(off / 12);
  const agrees = Math.abs(detune) < 0.7;
  if (isHarmonic && heardHz && !agrees) {
    remarks.push(
      `sounds like ${nearestNote(heardHz).note}, but was taken as the note that was given.`,
    );
  }
  const rootHz = hzOfKey(note + (agrees ? detune : 0));
  return { rootHz, isPitched: true, isHarmonic: isHarmonic && agrees && off > -1, remarks };
}

/** Cuts the first note out of a recording at `modelRate`. `note` is its MIDI note, if known. */
export function findExcerpt(name: string, recording: Audio, note?: number): Excerpt {
  const mono = mixToMono(withoutNonFinite(recording)).samples;
  const offset = meanOf(mono);
  const hasOffset = mono.length > modelRate / 2 && Math.abs(offset) > 0.001 * peakOf(mono);
  const whole = hasOffset ? mono.map((sample) => sample - offset) : mono;
  const hint = 'Give a recording of one note or one hit.';
  if (peakOf(whole) <= fromDb(silenceDb))
    throw new Failure('invalid_args', `${name} is silent.`, hint);

  const { start, noiseDb } = findStart(whole);
  const rest = whole.subarray(start, start + frames(longestS));
  const peak = peakOf(rest);
  let samples = rest.map((sample) => sample / peak);
  const remarks: string[] = [];
  const nextS = Math.min(
    findSecondAttack(samples) ?? Infinity,
    findSecondPitch(samples) ?? Infinity,
  );
  if (nextS < Infinity) {
    samples = samples.subarray(0, frames(nextS));
    remarks.push(
      `has more than one note, so only its first ${sayTime(1000 * nextS)} were used. ${hint}`,
    );
  }

  const levels = contourDb(samples);
  const topDb = levels[indexOfMax(levels)]!;
  const audible =
    1 + levels.findLastIndex((db) => db > Math.max(topDb - 66, noiseDb - toDb(peak) + 3));
  // A file that ends in mid-note has usually been faded out, which is no part of the note.
  const isCut = (levels[levels.length - steps(0.08)] ?? -Infinity) > topDb - 45;
  const lengthS = Math.min(
    audible * stepS,
    samples.length / modelRate -
      (isCut && nextS === Infinity && levels.length > steps(0.4) ? 0.06 : 0),
  );
  if (lengthS < shortestS) {
    const message = `${name} sounds for under ${sayTime(1000 * shortestS)}, which is too short to remake.`;
    throw new Failure('invalid_args', message, hint);
  }
  samples = samples.slice(0, frames(lengthS));

  const envelope = readEnvelope(levels.subarray(0, steps(lengthS)));
  const pitch = readPitch(samples, envelope.isHeld, name, note);
  // A drum rings out however briefly its key is touched.
  const releaseS = pitch.isPitched || envelope.isHeld ? envelope.releaseS : 4;
  return {
    ...envelope,
    ...pitch,
    samples,
    peak,
    lengthS,
    releaseS,
    remarks: [...remarks, ...pitch.remarks],
  };
}
