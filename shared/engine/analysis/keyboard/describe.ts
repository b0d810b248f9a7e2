import type { NoteIssue, ScannedNote } from '../../../contract/tools/measure';
import { sayList } from '../../../contract/wording';
import { median, round } from '../audio';
import { noteName } from '../notes';
import { sayCents } from '../tuning';
import { sayTime, sentence } from '../words';
import { type JudgedKeyboard, distinct, sayKey, sayKeys } from './judge';

const verbs: Record<Exclude<NoteIssue['kind'], 'out_of_tune'>, string> = {
  dsp_trap: 'traps',
  non_finite: 'gives NaN or infinity',
  runaway: 'runs away',
  silence: 'is silent',
  clipping: 'clips',
  stuck_note: 'does not end',
  uneven: 'is uneven',
};

const keysOf = (notes: { note: number }[]) => distinct(notes.map(({ note }) => note));

/** The notes with the least and the most of a figure. */
function findExtremes(notes: ScannedNote[], figure: 'loudnessLufs' | 'lengthMs') {
  const sorted = notes
    .flatMap((it) => (it[figure] === null ? [] : { name: noteName(it.note), value: it[figure] }))
    .sort((a, b) => a.value - b.value);
  return sorted.length > 0 ? ([sorted[0]!, sorted.at(-1)!] as const) : null;
}

function sayPlayed({ notes }: JudgedKeyboard, timing: string): string {
  const keys = keysOf(notes);
  const velocities = sayList(distinct(notes.map((it) => it.velocity)).map(String));
  const which =
    keys.length > 1
      ? `${keys.length} keys from ${sayKey(keys[0]!)} to ${sayKey(keys.at(-1)!)}`
      : sayKey(keys[0]!);
  return `played ${which} at velocity ${velocities}, ${timing}`;
}

function sayTuning(judged: JudgedKeyboard): string | false {
  const { notes, failures, transposeCents, toleranceCents, isInharmonic } = judged;
  const sounding = notes.filter(({ loudnessLufs }) => loudnessLufs !== null);
  if (sounding.length === 0) return false;
  if (judged.isKit)
    return `it is a kit, with sounds on ${sayKeys(keysOf(sounding), keysOf(notes))}, so its tuning is not judged`;
  if (judged.isDrum)
    return 'it sounds far from the pitches of its keys, as a drum does, so its tuning is not judged';
  const pitched = sounding.flatMap(({ note, cents }) =>
    cents === null ? [] : { note, off: cents - transposeCents },
  );
  if (pitched.length === 0) return 'it has no pitch, so its tuning is not judged';

  const worst = pitched.reduce((a, b) => (Math.abs(b.off) > Math.abs(a.off) ? b : a));
  const mistuned = keysOf(failures.filter(({ kind }) => kind === 'out_of_tune'));
  const octaves = Math.abs(transposeCents) / 1200;
  const unpitched = keysOf(sounding).filter((key) => !pitched.some(({ note }) => note === key));
  return [
    mistuned.length === 0
      ? `it is in tune, within ${Math.max(0.1, round(Math.abs(worst.off), 1))} cents`
      : `it is over ${toleranceCents} cents out of tune on ${sayKeys(mistuned, keysOf(notes))}, at worst ${sayCents(worst.off)} on ${noteName(worst.note)}`,
    octaves > 0 &&
      `it sounds ${octaves > 1 ? `${octaves} octaves` : 'an octave'} ${transposeCents > 0 ? 'above' : 'below'} its keys, which is left out of that`,
    isInharmonic && 'it is inharmonic, so the partial nearest each key was read',
    unpitched.length > 0 && `it has no clear pitch on ${sayKeys(unpitched, keysOf(notes))}`,
  ]
    .filter(Boolean)
    .join('; ');
}

function sayEvenness({ notes, lasts }: JudgedKeyboard): string | false {
  const velocities = distinct(notes.map((it) => it.velocity));
  const row = notes.filter(({ velocity }) => velocity === Math.max(...velocities));
  const [levels, lengths] = [findExtremes(row, 'loudnessLufs'), findExtremes(row, 'lengthMs')];
  if (!levels || !lengths) return false;
  const [[soft, loud], [short, long]] = [levels, lengths];
  const level =
    loud.value - soft.value < 1
      ? `about ${round(loud.value)} LUFS${row.length > 1 ? ' on every key that sounds' : ''}`
      : `from ${soft.value} LUFS on ${soft.name} to ${loud.value} on ${loud.name}`;
  const longest = `${lasts ? 'at least ' : ''}${sayTime(long.value)}`;
  const length =
    long.value < 1.1 * short.value
      ? longest
      : `from ${sayTime(short.value)} on ${short.name} to ${longest} on ${long.name}`;
  const at = velocities.length > 1 ? `at velocity ${row[0]!.velocity}, ` : '';
  return `${at}its loudness is ${level}, and it lasts ${length}`;
}

function sayVelocity({ notes }: JudgedKeyboard): string | false {
  const velocities = distinct(notes.map((it) => it.velocity));
  const [soft, hard] = [Math.min(...velocities), Math.max(...velocities)];
  const gains = keysOf(notes).flatMap((key) => {
    const [from = null, to = null] = [soft, hard].map(
      (velocity) => notes.find((it) => it.note === key && it.velocity === velocity)?.loudnessLufs,
    );
    return from === null || to === null ? [] : to - from;
  });
  if (soft === hard || gains.length === 0) return false;
  const db = round(median(gains));
  return db === 0
    ? 'velocity does not change its loudness'
    : `velocity ${hard} is ${Math.abs(db)} dB ${db > 0 ? 'louder' : 'softer'} than ${soft}`;
}

function sayFaults({ notes, failures }: JudgedKeyboard): string {
  const said = Object.entries(verbs).flatMap(([kind, verb]) => {
    const keys = keysOf(failures.filter((it) => it.kind === kind));
    return keys.length > 0 ? `it ${verb} on ${sayKeys(keys, keysOf(notes))}` : [];
  });
  return said.join('; ') || 'no note traps, gives NaN, runs away, clips or sticks';
}

/** A scan of the keyboard in a few sentences. `timing` says how long each note was. */
export function describeKeyboard(judged: JudgedKeyboard, timing: string): string {
  if (judged.notes.length === 0) return '';
  const parts = [sayFaults, sayTuning, sayEvenness, sayVelocity].map((say) => say(judged));
  return [sayPlayed(judged, timing), ...parts].flatMap((it) => (it ? sentence(it) : [])).join(' ');
}
