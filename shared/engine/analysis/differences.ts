import type { Difference } from '../../contract/tools/measure';
import { sayList } from '../../contract/wording';
import { fromDb, round } from './audio';
import { octaveCentresHz } from './features';
import { centsBetween, keyOfHz } from './notes';
import type { SoundProfile } from './profile';
import { isBroken } from './summary';
import { sayHz, sayTime, signed } from './words';

type Finding = Omit<Difference, 'aspect'> | null;
type Check = (patch: SoundProfile, target: SoundProfile) => Finding;

const times = (factor: number) => Number(factor.toPrecision(3));

/** The cents from the target up to the patch, where each has one steady pitch. */
const interval = ({ report: patch }: SoundProfile, { report: target }: SoundProfile) =>
  patch.pitch.kind === 'note' && target.pitch.kind === 'note'
    ? centsBetween(target.f0Hz!, patch.f0Hz!)
    : null;

function sayPitch({ report: { pitch, f0Hz } }: SoundProfile): string {
  return {
    note: `one pitch, ${pitch.notes[0]!} (${sayHz(f0Hz ?? 0)})`,
    moving: `a pitch that moves between ${sayList(pitch.notes)}`,
    chord: `a chord of ${sayList(pitch.notes)}`,
    inharmonic: 'inharmonic partials',
    none: 'no pitch',
  }[pitch.kind];
}

const pitchHints = {
  note: 'Use one oscillator at that frequency, with less noise and whole-number FM ratios.',
  moving: 'Move the frequency with an envelope or an LFO, or play several notes in turn.',
  chord: 'Give those notes in the take.',
  inharmonic: 'Use FM at a ratio such as 1.41, or a bank of pm.modeFilter.',
  none: 'Start from no.noise through a filter, rather than from an oscillator.',
};

const pitch: Check = (patch, target) => {
  const cents = interval(patch, target);
  if (cents === null) {
    const [is, wanted] = [patch.report.pitch, target.report.pitch];
    const sameNotes = is.kind !== 'chord' || is.notes.join() === wanted.notes.join();
    if (is.kind === wanted.kind && sameNotes) return null;
    return {
      message: `The patch has ${sayPitch(patch)}; the recording has ${sayPitch(target)}.`,
      hint: pitchHints[wanted.kind],
    };
  }
  const size = Math.abs(cents);
  if (size < 6) return null;
  const [is, wanted] = [patch.report.f0Hz!, target.report.f0Hz!];
  const distance = size < 150 ? `${round(size)} cents` : `${round(size / 100, 1)} semitones`;
  return {
    message: `The patch is ${distance} ${cents > 0 ? 'higher' : 'lower'} in pitch: ${sayHz(is)} against ${sayHz(wanted)}.`,
    hint: `Multiply its frequency by ${round(wanted / is, 4)}, to ${round(wanted, 1)} Hz (MIDI note ${round(keyOfHz(wanted), 1)}).`,
  };
};

const loudness: Check = (patch, target) => {
  const db = patch.report.loudnessLufs - target.report.loudnessLufs;
  if (Math.abs(db) < 1) return null;
  return {
    message: `The patch is ${round(Math.abs(db), 1)} dB ${db > 0 ? 'louder' : 'quieter'}.`,
    hint: `Multiply its output by ${times(fromDb(-db))}, once the rest matches.`,
  };
};

const brightness: Check = (patch, target) => {
  const [is, wanted] = [patch.report.centroidHz, target.report.centroidHz];
  // A spectrum that differs only as the pitch does has the same timbre.
  const octaves = Math.log2(is / wanted) - (interval(patch, target) ?? 0) / 1200;
  if (!Number.isFinite(octaves) || Math.abs(octaves) < 0.15) return null;
  const even = Math.abs(interval(patch, target) ?? 0) > 50 ? ' for its pitch' : '';
  return {
    message: `The patch is ${octaves > 0 ? 'brighter' : 'darker'}${even}: its centroid is ${sayHz(is)} against ${sayHz(wanted)}.`,
    hint:
      octaves > 0
        ? 'Lower the cutoff, the FM index or the drive, or add fi.lowpass.'
        : 'Raise the cutoff, the FM index or the drive, or use a richer wave.',
  };
};

/** The few levels that differ most, in their own order. Levels under `floor` are all alike. */
function largestGaps(is: number[], wanted: number[], floor: number, least: number) {
  return wanted
    .map((db, index) => ({ index, db: Math.max(floor, db) - Math.max(floor, is[index] ?? floor) }))
    .filter(({ db }) => Math.abs(db) >= least)
    .sort((a, b) => Math.abs(b.db) - Math.abs(a.db))
    .slice(0, 4)
    .sort((a, b) => a.index - b.index);
}

const harmonics: Check = ({ report: { harmonicsDb: is } }, { report: { harmonicsDb: wanted } }) => {
  const gaps = is && wanted ? largestGaps(is, wanted, -45, 3) : [];
  if (!is || !wanted || gaps.length === 0) return null;
  const told = gaps.map(
    ({ index, db }) =>
      `harmonic ${index + 1} is too ${db > 0 ? 'weak' : 'strong'} (${round(is[index]!)} dB against ${round(wanted[index]!)})`,
  );
  const amplitudes = wanted.map((db) => round(fromDb(db), 2)).join(', ');
  const hollow = wanted[1]! < wanted[2]! - 15 && wanted[3]! < wanted[2]! - 15;
  return {
    message: `In the patch, ${sayList(told)}.`,
    hint: `Aim for the amplitudes ${amplitudes}${hollow ? ': odd harmonics, as in a square or a triangle' : ''}.`,
  };
};

const balance: Check = (patch, target) => {
  // Another pitch or other harmonics explain the octaves, and are the better thing to mend.
  if (Math.abs(interval(patch, target) ?? 0) > 50 || harmonics(patch, target)) return null;
  const gaps = largestGaps(patch.octavesDb, target.octavesDb, -35, 5);
  if (gaps.length === 0) return null;
  const worst = gaps.reduce((a, b) => (Math.abs(b.db) > Math.abs(a.db) ? b : a));
  const hz = octaveCentresHz[worst.index]!;
  const told = gaps.map(
    ({ index, db }) => `${signed(-db)} dB at ${sayHz(octaveCentresHz[index]!)}`,
  );
  return {
    message: `At the same level, the patch's octaves differ by ${sayList(told)}.`,
    hint:
      worst.db > 15
        ? `Add a source around ${sayHz(hz)}: a partial, or noise through fi.resonbp(${hz}, 1, 1).`
        : `Equalise it, starting with fi.peak_eq(${round(worst.db)}, ${hz}, ${round(0.7 * hz)}).`,
  };
};

/** Noise further down than this is not heard beside the partials. */
const faintestNoiseDb = -45;

const noise: Check = (patch, target) => {
  const [is, wanted] = [patch, target].map(({ noiseDb }) => noiseDb) as [number, number];
  const db = Math.max(faintestNoiseDb, is) - Math.max(faintestNoiseDb, wanted);
  if (Math.abs(db) < 6) return null;
  const say = (share: number) => (share < -80 ? 'under -80' : round(share));
  return {
    message: `The patch is ${db > 0 ? 'noisier' : 'less noisy'}: what lies between its partials is at ${say(is)} dB against ${say(wanted)}.`,
    hint:
      db > 0
        ? `Lower its noise by ${round(db)} dB. Where the noise stands in for partials, add those.`
        : 'Add a little filtered no.noise under the same envelope, or vibrato or detuning.',
  };
};

const differ = (is: number, wanted: number, leastMs: number) =>
  Math.abs(is - wanted) > Math.max(leastMs, 0.2 * Math.min(is, wanted));

const attack: Check = (patch, target) => {
  const [is, wanted] = [patch, target].map(
    ({ report, durationMs }) => report.envelope.attackMs ?? 0.8 * durationMs,
  ) as [number, number];
  if (!differ(is, wanted, 8)) return null;
  return {
    message: `The patch's attack is ${is > wanted ? 'slower' : 'faster'}: ${sayTime(is)} against ${sayTime(wanted)}.`,
    hint: `Set the envelope's attack to about ${round(Math.max(1, wanted / 0.8) / 1000, 3)} s.`,
  };
};

const fall =
  (field: 'fallMs' | 'lengthMs', db: number, what: string): Check =>
  (patch, target) => {
    const [is, wanted] = [patch[field], target[field]];
    if (is === wanted || !differ(is ?? patch.durationMs, wanted ?? target.durationMs, 30))
      return null;
    const longer = (is ?? Infinity) > (wanted ?? Infinity);
    const when = (ms: number | null) => (ms === null ? 'not by the end' : `after ${sayTime(ms)}`);
    const factor = is && wanted ? `, to about ${times(wanted / is)} of what it is` : '';
    return {
      message: `The patch ${longer ? 'lasts longer' : 'dies sooner'}: it is ${db} dB down ${when(is)}, the recording ${when(wanted)}.`,
      hint: `${longer ? 'Shorten' : 'Lengthen'} ${what}${factor}.`,
    };
  };

const stereo: Check = ({ report: patch }, { report: target }) => {
  const [is, wanted] = [patch.stereo?.correlation ?? 1, target.stereo?.correlation ?? 1];
  const lean = (patch.stereo?.balanceDb ?? 0) - (target.stereo?.balanceDb ?? 0);
  if (Math.abs(lean) >= 3) {
    return {
      message: `The patch lies further ${lean > 0 ? 'right' : 'left'}, by ${round(Math.abs(lean))} dB.`,
      hint: `Pan it ${lean > 0 ? 'left' : 'right'} with sp.panner.`,
    };
  }
  if (Math.abs(is - wanted) < 0.2) return null;
  return {
    message: `The patch is ${is > wanted ? 'narrower' : 'wider'}: its channels correlate by ${is} against ${wanted}.`,
    hint:
      is > wanted
        ? 'Detune or delay the two sides differently, or add a stereo reverb.'
        : 'Mix each channel into the other, or use less stereo reverb.',
  };
};

/** In the order in which to mend them: each may change those that follow. */
const checks: [Difference['aspect'], Check][] = [
  ['pitch', pitch],
  ['attack', attack],
  ['decay', fall('fallMs', 10, 'the decay or the time that the note is held')],
  ['length', fall('lengthMs', 40, 'the whole sound, by its decay, release or reverb')],
  ['brightness', brightness],
  ['harmonics', harmonics],
  ['noise', noise],
  ['balance', balance],
  ['stereo', stereo],
  ['loudness', loudness],
];

/** How a patch differs from a recording, each difference with what to change in the patch. */
export function findDifferences(patch: SoundProfile, target: SoundProfile): Difference[] {
  const [broken] = [patch, target].filter(({ report }) => isBroken(report.issues));
  if (broken) {
    const { message, hint } = broken.report.issues[0]!;
    const who = broken === patch ? 'patch' : 'recording';
    return [{ aspect: 'fault', message: `The ${who} cannot be compared. ${message}`, hint }];
  }
  return checks.flatMap(([aspect, check]) => {
    const told = check(patch, target);
    return told ? { aspect, ...told } : [];
  });
}
