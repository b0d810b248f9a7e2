import type { SoundReport } from '../../contract/tools/report';
import { sayList } from '../../contract/wording';
import { round } from './audio';
import { centsBetween } from './notes';
import { type NullTest, type SoundChange, describeAlignment, describeNullTest } from './null-test';
import { isBroken, issueNames } from './summary';
import { sayHz, sayTime, sentence } from './words';

type Change = (before: SoundReport, after: SoundReport) => string | null;

const loudness: Change = (before, after) => {
  const change = after.loudnessLufs - before.loudnessLufs;
  if (Math.abs(change) < 0.5) return null;
  return `${round(Math.abs(change), 1)} dB ${change > 0 ? 'louder' : 'quieter'}`;
};

function sayPitch({ pitch: { kind, notes } }: SoundReport): string {
  if (kind === 'moving') return 'a moving pitch';
  if (kind === 'chord') return `a chord of ${sayList(notes)}`;
  return notes[0] ?? (kind === 'inharmonic' ? 'inharmonic' : 'unpitched');
}

/** The cents between two steady pitches; null unless both reports have one. */
const interval = (before: SoundReport, after: SoundReport) =>
  before.pitch.kind === 'note' && after.pitch.kind === 'note'
    ? centsBetween(before.f0Hz!, after.f0Hz!)
    : null;

const pitch: Change = (before, after) => {
  const cents = interval(before, after);
  const [was, is] = [sayPitch(before), sayPitch(after)];
  if (cents === null) return was === is ? null : `now ${is} (was ${was})`;
  const size = Math.abs(cents);
  if (size < 5) return null;
  const semitones = round(size / 100, 1);
  const distance =
    size < 95 ? `${round(size)} cents` : `${semitones} semitone${semitones > 1 ? 's' : ''}`;
  return `${distance} ${cents > 0 ? 'higher' : 'lower'} (${is}, ${sayHz(after.f0Hz!)})`;
};

const brightness: Change = (before, after) => {
  const octaves = Math.log2(after.centroidHz / before.centroidHz);
  // A spectrum that only moved with the pitch keeps its timbre.
  const beyondPitch = octaves - (interval(before, after) ?? 0) / 1200;
  if (!Number.isFinite(octaves) || Math.min(Math.abs(octaves), Math.abs(beyondPitch)) < 0.1) {
    return null;
  }
  return `${octaves > 0 ? 'brighter' : 'darker'} (centroid ${before.onNoise && after.onNoise ? 'of pink noise ' : ''}${sayHz(before.centroidHz)} to ${sayHz(after.centroidHz)})`;
};

const harmonic: Change = ({ harmonicsDb: was = [] }, { harmonicsDb: is = [] }) => {
  const heard = (db = -Infinity) => Math.max(-40, db);
  const changes = was.length > 0 ? is.map((db, k) => heard(db) - heard(was[k])) : [];
  const most = changes.reduce((a, b) => (Math.abs(b) > Math.abs(a) ? b : a), 0);
  const k = changes.indexOf(most);
  if (Math.abs(most) < 3) return null;
  return `harmonic ${k + 1} is ${most > 0 ? 'stronger' : 'weaker'} (${round(was[k]!)} to ${round(is[k]!)} dB)`;
};

const phase =
  (field: 'attackMs' | 'decayMs' | 'releaseMs', name: string): Change =>
  (before, after) => {
    const [was, is] = [before.envelope[field], after.envelope[field]];
    if (was === null || is === null || Math.abs(is - was) < Math.max(8, 0.15 * was)) return null;
    return `a ${is > was ? 'longer' : 'shorter'} ${name} (${sayTime(was)} to ${sayTime(is)})`;
  };

const hold: Change = ({ envelope: was }, { envelope: is }) => {
  if (was.decayMs === null && is.decayMs !== null) return 'it now dies away by itself';
  if (was.decayMs !== null && is.decayMs === null) return 'it no longer dies away by itself';
  if (was.sustainDb === null || is.sustainDb === null) return null;
  if (was.releaseMs !== null && is.releaseMs === null) return 'it now rings on past the end';
  if (was.releaseMs === null && is.releaseMs !== null) return 'it now ends after the release';
  const change = is.sustainDb - was.sustainDb;
  if (Math.abs(change) < 2) return null;
  return `it sustains ${round(Math.abs(change))} dB ${change > 0 ? 'higher' : 'lower'}`;
};

const width: Change = (before, after) => {
  const change = (before.stereo?.correlation ?? 1) - (after.stereo?.correlation ?? 1);
  const oneSided = [before, after].some(({ stereo }) => Math.abs(stereo?.balanceDb ?? 0) > 60);
  return Math.abs(change) < 0.1 || oneSided ? null : change > 0 ? 'wider' : 'narrower';
};

const balance: Change = (before, after) => {
  const change = (after.stereo?.balanceDb ?? 0) - (before.stereo?.balanceDb ?? 0);
  return Math.abs(change) < 1.5 ? null : `further ${change > 0 ? 'right' : 'left'}`;
};

/** An effect's level, brightness and width on noise: a single note may fall in any notch of a reverb. */
function asOnNoise(report: SoundReport): SoundReport {
  const { gainDb, centroidHz, ...sides } = report.onNoise!;
  const stereo = report.stereo && { ...report.stereo, ...sides };
  return { ...report, loudnessLufs: gainDb, centroidHz, stereo, harmonicsDb: undefined };
}

const soundChanges: Record<string, Change> = {
  loudness,
  pitch,
  timbre: (before, after) => brightness(before, after) ?? harmonic(before, after),
  attack: phase('attackMs', 'attack'),
  decay: phase('decayMs', 'decay'),
  sustain: hold,
  release: phase('releaseMs', 'release'),
  width,
  balance,
};

/** The audible differences from one report to another. */
export function findChanges(before: SoundReport, after: SoundReport): SoundChange[] {
  const only = (one: SoundReport, other: SoundReport) =>
    one.issues
      .map(({ kind }) => kind)
      // The load is timed, so it comes and goes with the machine's other work.
      .filter((kind) => kind !== 'heavy' && !other.issues.some((it) => it.kind === kind));
  const isBroad = before.onNoise && after.onNoise;
  const [was, is] = isBroad ? [asOnNoise(before), asOnNoise(after)] : [before, after];
  const comparable = !isBroken(before.issues) && !isBroken(after.issues);
  // A broken sound hides the lesser faults, which are not gone for that.
  const gone = isBroken(after.issues) && !isBroken(before.issues) ? [] : only(before, after);
  const heard = Object.entries(comparable ? soundChanges : {}).flatMap(([aspect, change]) => {
    const phrase = change(was, is);
    return phrase === null ? [] : { aspect, phrase };
  });
  const faults = [
    ...gone.map((kind) => `the ${issueNames[kind]} is gone`),
    ...only(after, before).map((kind) => `new: ${issueNames[kind]}`),
  ];
  return [...heard, ...faults.map((phrase) => ({ aspect: 'fault', phrase }))];
}

/** Those differences as one sentence. A null test adds what only the samples show. */
export function sayChanges(before: SoundReport, after: SoundReport, test?: NullTest): string {
  const heard = findChanges(before, after);
  if (test && !test.identical && heard.length === 0) return sentence(describeNullTest(test));
  const aligned = test ? describeAlignment(test).filter(({ aspect }) => aspect !== 'loudness') : [];
  const phrases = [...heard, ...aligned].map(({ phrase }) => phrase);
  return sentence(phrases.join(', ') || 'no measured change');
}
