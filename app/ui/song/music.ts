// How the Song view names and offers notes, drums and chords.
import { baseName } from '../../../shared/contract/filenames';
import { parseKey, type Key } from '../../../shared/engine/song/harmony';
import type { Song, Track } from '../../../shared/engine/song/song';

export const tonics = 'C C# D Eb E F F# G Ab A Bb B'.split(' ');

const sharps = 'C C# D D# E F F# G G# A A# B'.split(' ');
const flats = 'C Db D Eb E F Gb G Ab A Bb B'.split(' ');

/** `C4` for 60. It takes flats in a key in which they give more degrees a letter of their own. */
export function noteName(note: number, { tonic, degrees }: Key): string {
  const letters = (names: string[]) =>
    new Set(degrees.map((it) => names[(tonic + it) % 12]?.[0])).size;
  const names = letters(flats) > letters(sharps) ? flats : sharps;
  return `${names[note % 12] ?? ''}${Math.floor(note / 12) - 1}`;
}

/** A song's key, which was checked when the song was read. */
export const keyOf = ({ key }: Pick<Song, 'key'>): Key =>
  parseKey(key) ?? { tonic: 0, degrees: [] };

export const isInKey = (note: number, { tonic, degrees }: Key): boolean =>
  degrees.includes((note + 12 - tonic) % 12);

/** The drums of General MIDI that are offered, by note. */
export const drumNames = new Map([
  [36, 'Kick'],
  [37, 'Rim'],
  [38, 'Snare'],
  [39, 'Clap'],
  [41, 'Floor tom'],
  [42, 'Hat'],
  [44, 'Pedal hat'],
  [45, 'Low tom'],
  [46, 'Open hat'],
  [48, 'High tom'],
  [49, 'Crash'],
  [51, 'Ride'],
  [56, 'Cowbell'],
  [60, 'Bongo'],
  [63, 'Conga'],
  [70, 'Shaker'],
]);

/** Whether a track's notes are drums, as far as the name of its patch tells. */
export const isKit = ({ patch = '' }: Pick<Track, 'patch'>): boolean =>
  /kit|drum/i.test(baseName(patch));

/** Spaces part the bars, unless there are commas, between which a bar may have several chords. */
export const parseChords = (typed: string): string[] =>
  typed
    .split(/[,|]/.test(typed) ? /[,|]/ : /\s/)
    .map((bar) => bar.trim())
    .filter(Boolean);

export function formatChords(bars: string[]): string {
  if (!bars.some((bar) => /\s/.test(bar))) return bars.join(' ');
  return bars.join(', ') + (bars.length === 1 ? ',' : '');
}

const progressions = {
  major: [
    'I V vi IV',
    'I vi IV V',
    'vi IV I V',
    'ii7 V7 Imaj7 vi7',
    'IVmaj7 iii7 ii7 Imaj7',
    'I IV',
  ],
  minor: ['i VI III VII', 'i VII VI VII', 'i iv VI V', 'i7 iv7 VImaj7 v7', 'i VII VI V', 'i7 iv7'],
};

/** Common progressions for a key with a major or a minor third. */
export const progressionsFor = ({ degrees }: Key): string[][] =>
  progressions[degrees[2] === 3 ? 'minor' : 'major'].map(parseChords);

/** The strengths that a click can give, as the steps that stand for them. */
export const strengths = [
  { id: 'o', title: 'Soft', velocity: 0.4, key: '1' },
  { id: 'x', title: 'Hit', velocity: 0.8, key: '2' },
  { id: 'X', title: 'Accent', velocity: 1, key: '3' },
];
