// Keys and chords, by name or by numeral, and the notes that voice them.
import { ChordType, Note, Scale, ScaleType } from 'tonal';
import { nearestNames } from '../../contract/nearest';

/** Pitch classes count semitones from C. */
export interface Key {
  tonic: number;
  /** The seven degrees, in semitones above the tonic. */
  degrees: number[];
}

export interface Harmony {
  root: number;
  bass: number;
  /** In semitones above the root, rising. */
  intervals: number[];
}

const major = [0, 2, 4, 5, 7, 9, 11];
const numerals = ['i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii'];
const mod12 = (semitones: number) => ((semitones % 12) + 12) % 12;
const plain = (text: string) => text.trim().replaceAll('♭', 'b').replaceAll('♯', '#');
const semitonesOf = (interval: string) => Note.midi(Note.transpose('C4', interval))! - 60;

function splitKey(name: string): [tonic: string, mode: string] {
  const [, tonic = '', mode = ''] = /^([A-G][#b]?)?\s*(.*)$/is.exec(plain(name)) ?? [];
  const short = new Map(Object.entries({ '': 'major', maj: 'major', m: 'minor', min: 'minor' }));
  return [tonic, short.get(mode) ?? mode.toLowerCase()];
}

/** `A minor`, `F# dorian`, `Bb` or `Am`. Null unless it is a scale of seven notes. */
export function parseKey(name: string): Key | null {
  const [tonic, mode] = splitKey(name);
  if (!tonic || !ScaleType.names().concat('aeolian', 'ionian').includes(mode)) return null;
  const { intervals } = Scale.get(mode);
  if (intervals.length !== 7) return null;
  return { tonic: Note.chroma(tonic), degrees: intervals.map(semitonesOf) };
}

/** The key that a wrong one may be a slip for. */
export function nearestKey(name: string): string | undefined {
  const [tonic, mode] = splitKey(name);
  const modes = ScaleType.names().filter((it) => parseKey(`C ${it}`));
  const [nearest] = tonic ? nearestNames(mode, modes) : [];
  return nearest && `${tonic} ${nearest}`;
}

const chordTypes = new Map(
  ChordType.all().flatMap(({ aliases, intervals }) =>
    aliases.map((alias) => [alias, intervals.map(semitonesOf)] as const),
  ),
);

/** The chord type that follows a root. Brackets are only for the eye: `m(maj7)`. */
const intervalsOf = (type: string) =>
  chordTypes.get(type.replace(/[()]/g, '').replace(/^mmaj/, 'mMaj'));

const numeralForm = /^([b#]?)(VII|VI|IV|V|III|II|I|vii|vi|iv|v|iii|ii|i)(.*)$/s;
const namedForm = /^([A-Ga-g][#b]?)(.*?)(?:\/([A-Ga-g][#b]?))?$/s;

function parseNumeral([, accidental, numeral = '', suffix = '']: string[], key: Key) {
  const degree = numerals.indexOf(numeral.toLowerCase());
  const isDiminished = /^(°|o|dim|ø|m7b5)/.test(suffix);
  const isMinor = numeral === numerals[degree] && !/^(°|o|dim|ø|sus|5|m(?!aj))/.test(suffix);
  const intervals = intervalsOf(isMinor ? `m${suffix}` : suffix);
  // An accidental alters the major scale, so bVII is the same chord in every mode.
  let above = accidental ? major[degree]! + (accidental === 'b' ? -1 : 1) : key.degrees[degree]!;
  if (degree === 6 && isDiminished && !accidental) above = major[6]!;
  const root = mod12(key.tonic + above);
  return intervals ? { root, bass: root, intervals } : null;
}

/** `Am`, `Cmaj7` or `G/B`, or a numeral that counts along the key's scale: `i`, `VI`, `V7`, `bVII`. */
export function parseChord(symbol: string, key: Key): Harmony | null {
  const numeral = numeralForm.exec(plain(symbol));
  if (numeral) return parseNumeral(numeral, key);
  const [, tonic, type = '', bass = tonic] = namedForm.exec(plain(symbol)) ?? [];
  const intervals = intervalsOf(type);
  if (!tonic || !bass || !intervals) return null;
  return { root: Note.chroma(tonic), bass: Note.chroma(bass), intervals };
}

/** The chord that a wrong one may be a slip for. */
export function nearestChord(symbol: string, key: Key): string | undefined {
  const [, root = '', type = ''] = /^([b#]?[IViv]+|[A-Ga-g][#b]?)(.*)$/s.exec(plain(symbol)) ?? [];
  const common = ['m', '7', 'm7', 'maj7', 'dim', 'aug', 'sus2', 'sus4', 'add9', 'min', 'maj'];
  const nearestOf = (types: string[]) =>
    nearestNames(
      root + type,
      types.map((it) => root + it),
    );
  const near = root ? [common, [...chordTypes.keys()]].flatMap(nearestOf) : [];
  return [...near, root, root.slice(0, -1)].find((it) => parseChord(it, key));
}

/** The chords of one bar of a progression, which share it evenly. */
export const chordsInBar = (bar: string): string[] => bar.trim().split(/\s+/);

/** The triad on the key's tonic, which a song with no progression stays on. */
export function tonicChord({ tonic, degrees }: Key): Harmony {
  return { root: tonic, bass: tonic, intervals: [0, degrees[2]!, degrees[4]!] };
}

/** A pitch class as a MIDI note in an octave; C4 is 60. */
export const inOctave = (pitchClass: number, octave: number): number =>
  12 * (octave + 1) + pitchClass;

/** The sum of the distances from each note to the nearest one of the other chord, both ways. */
function movement(from: number[], to: number[]): number {
  const reach = (notes: number[], others: number[]) =>
    notes.reduce((sum, note) => sum + Math.min(...others.map((it) => Math.abs(it - note))), 0);
  return reach(from, to) + reach(to, from);
}

/**
 * A chord in close position: the inversion that moves least from the `previous` one, and stays
 * around the octave. A first chord is in root position, on the root nearest the octave's C.
 */
export function voiceChord({ root, intervals }: Harmony, octave: number, previous?: number[]) {
  const c = inOctave(0, octave);
  const classes = [...new Set(intervals.map((it) => mod12(root + it)))];
  const above = (lowest: number) =>
    classes.map((it) => lowest + mod12(it - lowest)).sort((a, b) => a - b);
  if (!previous) return above(c - 5 + mod12(root + 5));
  const lowests = Array.from({ length: 15 }, (_, i) => c - 7 + i);
  const voicings = lowests.filter((note) => classes.includes(mod12(note))).map(above);
  const cost = (notes: number[]) => movement(previous, notes) + Math.abs(notes[0]! - c) / 4;
  return voicings.reduce((best, notes) => (cost(notes) < cost(best) ? notes : best));
}

/** The MIDI note of a name such as `C4` or `f#2`. */
export const parseNoteName = (name: string): number | null => Note.midi(plain(name));
