// What the notes of a scan say about an instrument, taken together.
import type { NoteFailure, NoteIssue, ScannedNote } from '../../../contract/tools/measure';
import { sayList } from '../../../contract/wording';
import { median, round } from '../audio';
import { noteName } from '../notes';
import { type Tuning, sayCents, tuningHint } from '../tuning';

type NoteFault = Pick<NoteIssue, 'kind' | 'message' | 'hint'>;

/** How one note played. A broken or silent one has no `sound`. */
export interface NoteReading {
  note: number;
  velocity: number;
  fault: NoteFault | null;
  sound: { tuning: Tuning | null; loudnessLufs: number; lengthMs: number; lasts: boolean } | null;
}

/** A scan's findings. Its notes rise, and so do the velocities of each. */
export interface JudgedKeyboard {
  notes: ScannedNote[];
  failures: NoteFailure[];
  /** One for each kind of failure, worst first. */
  issues: NoteIssue[];
  /** The whole octaves by which most notes lie from their keys, in cents. That is no fault. */
  transposeCents: number;
  toleranceCents: number;
  /** Its keys choose sounds and not pitches, so neither tuning nor evenness is judged. */
  isKit: boolean;
  /** It is short and far from its keys' pitches, or very far, so its tuning is not judged. */
  isDrum: boolean;
  /** Whether the pitches are those of a partial, for want of a period. */
  isInharmonic: boolean;
  /** Whether some note still sounded when its render ended. */
  lasts: boolean;
}

/** Each kind of failure, worst first, as its issue starts. */
const names: Record<NoteIssue['kind'], string> = {
  dsp_trap: 'A trap',
  non_finite: 'NaN or infinity',
  runaway: 'A runaway',
  silence: 'Silence',
  clipping: 'Clipping',
  stuck_note: 'A stuck note',
  out_of_tune: 'Out of tune',
  uneven: 'Uneven',
};
const warnings: NoteIssue['kind'][] = ['clipping', 'stuck_note', 'out_of_tune', 'uneven'];

/** A key that is this much louder or softer than those on both sides of it stands out. */
const unevenDb = 6;
const neighbourKeys = 3;
const longestDrumMs = 700;
const mostRuns = 5;

/** `C4 (60)`. */
export const sayKey = (key: number): string => `${noteName(key)} (${key})`;

/** Some of the keys that were played, with runs of neighbours as ranges. */
export function sayKeys(some: number[], played: number[]): string {
  if (played.length > 2 && some.length === played.length) return 'every key';
  const runs: number[][] = [];
  played.forEach((key, at) => {
    if (!some.includes(key)) return;
    if (some.includes(played[at - 1] ?? -1)) runs.at(-1)!.push(key);
    else runs.push([key]);
  });
  const said = runs.flatMap((run) =>
    run.length > 2 ? `${sayKey(run[0]!)} to ${sayKey(run.at(-1)!)}` : run.map(sayKey),
  );
  return sayList(said, mostRuns);
}

/** The different values of a list, in the order in which they first come. */
export const distinct = (values: number[]): number[] => [...new Set(values)];

function findUneven({ note, velocity, loudnessLufs }: ScannedNote, all: ScannedNote[]) {
  const row = all.filter((it) => it.velocity === velocity && it.loudnessLufs !== null);
  const sides = [row.findLast((it) => it.note < note), row.find((it) => it.note > note)];
  const steps = sides.map((it) =>
    it && loudnessLufs !== null && Math.abs(it.note - note) <= neighbourKeys
      ? loudnessLufs - it.loudnessLufs!
      : 0,
  );
  const db = Math.max(0, Math.min(...steps)) + Math.min(0, Math.max(...steps));
  if (Math.abs(db) < unevenDb) return null;
  return {
    kind: 'uneven' as const,
    size: Math.abs(db),
    message: `It is ${round(Math.abs(db))} dB ${db > 0 ? 'louder' : 'softer'} than the keys beside it.`,
    hint: 'A partial meets a fixed resonance or notch there. Lower that Q, or let its frequency follow freq.',
  };
}

type Finding = NoteFault & { note: number; velocity: number; size?: number };

/** One issue for the findings of a kind. It quotes the largest, or else the first. */
function summarize(found: Finding[], notes: ScannedNote[]): NoteIssue {
  const worst = found.reduce((a, b) => ((b.size ?? 0) > (a.size ?? 0) ? b : a));
  const { kind, message, hint, note, velocity } = worst;
  const keys = distinct(found.map((it) => it.note));
  const velocities = distinct(found.map((it) => it.velocity)).sort((a, b) => a - b);
  const isAtAll = velocities.length === distinct(notes.map((it) => it.velocity)).length;
  const at = isAtAll ? '' : `, at velocity ${sayList(velocities.map(String))}`;
  const where = `on ${sayKeys(keys, distinct(notes.map((it) => it.note)))}${at}`;
  const what = `${message.charAt(0).toLowerCase()}${message.slice(1)}`;
  const said =
    keys.length > 1
      ? `${names[kind]} ${where}; on ${noteName(note)} ${what}`
      : `${names[kind]} ${where}: ${what}`;
  return {
    kind,
    severity: warnings.includes(kind) ? 'warning' : 'severe',
    message: said,
    hint,
    note,
    velocity,
  };
}

/** Finds the notes that fail, by themselves or beside the others. */
export function judgeKeyboard(
  unsorted: NoteReading[],
  { toleranceCents, mayBeKit }: { toleranceCents: number; mayBeKit: boolean },
): JudgedKeyboard {
  const readings = unsorted.toSorted((a, b) => a.note - b.note || a.velocity - b.velocity);
  const sounds = readings.flatMap(({ sound }) => sound ?? []);
  const aperiodic = sounds.filter(({ tuning }) => !tuning?.isPeriodic);
  // Some key is near each fixed partial of a drum. One that follows the keys is near most of them.
  const follows = aperiodic.filter(({ tuning }) => tuning).length > aperiodic.length / 2;
  const notes = readings.map(({ note, velocity, sound }): ScannedNote => ({
    note,
    velocity,
    cents:
      sound?.tuning && (sound.tuning.isPeriodic || follows) ? round(sound.tuning.cents, 1) : null,
    loudnessLufs: sound && round(sound.loudnessLufs, 1),
    lengthMs: sound && round(sound.lengthMs),
  }));
  const pitches = notes.flatMap(({ cents }) => cents ?? []);
  const middle = median(pitches);
  const agreeing = pitches.filter((cents) => Math.abs(cents - middle) < 50).length;
  const octaves = 1200 * round(middle / 1200);
  const isTransposed = Math.abs(middle - octaves) < 100 && agreeing > pitches.length / 2;
  const transposeCents = isTransposed ? octaves : 0;
  const keysSounding = distinct(readings.flatMap(({ note, sound }) => (sound ? note : [])));
  const isFew = keysSounding.length <= distinct(readings.map(({ note }) => note)).length / 2;
  const isBroken = readings.some(({ sound, fault }) => !sound && fault?.kind !== 'silence');
  const isKit =
    mayBeKit && sounds.length > 0 && !isBroken && (isFew || agreeing <= sounds.length / 2);
  const isShort = median(sounds.map(({ lengthMs }) => lengthMs)) < longestDrumMs;
  const isDrum = Math.abs(middle) > (isShort ? 100 : 2500);

  const findings = notes.flatMap((scanned, at): Finding[] => {
    const { note, velocity, cents } = scanned;
    const { fault } = readings[at]!;
    const off = cents === null || isDrum ? 0 : cents - transposeCents;
    const mistuned = Math.abs(off) > toleranceCents && {
      kind: 'out_of_tune' as const,
      size: Math.abs(off),
      message: `It is ${sayCents(off)}.`,
      hint: tuningHint,
    };
    const all = isKit
      ? [fault?.kind !== 'silence' && fault]
      : [fault, mistuned, findUneven(scanned, notes)];
    return all.flatMap((it) => (it ? { ...it, note, velocity } : []));
  });
  const byKind = Object.keys(names)
    .map((kind) => findings.filter((it) => it.kind === kind))
    .filter((found) => found.length > 0);
  return {
    notes,
    failures: findings.map(({ kind, note, velocity }) => ({ kind, note, velocity })),
    issues: byKind.map((found) => summarize(found, notes)),
    transposeCents,
    toleranceCents,
    isKit,
    isDrum,
    isInharmonic: follows && aperiodic.length > sounds.length / 2,
    lasts: sounds.some(({ lasts }) => lasts),
  };
}
