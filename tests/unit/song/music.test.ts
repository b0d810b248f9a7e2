import { expect, test } from 'vitest';
import { parseChord, parseKey } from '../../../shared/engine/song/harmony';
import { scoreSong } from '../../../shared/engine/song/score';
import { withStep } from '../../../shared/engine/song/steps';
import { createClock } from '../../../shared/engine/song/timing';
import { songOf } from '../../support/songs';

const names = 'C C# D Eb E F F# G G# A Bb B'.split(' ');
const notesOf = (part, rest = '') =>
  scoreSong(songOf(`tracks: { t: { patch: a.dsp, ${part} } }\n${rest}`)).get('t').notes;
const rows = (notes) => notes.map(({ beat, note, beats }) => [beat, note, beats]);
const bars = (count) => `sections: [{ name: a, bars: ${count} }]`;

test.each([
  ['A minor', 'i', 'A C E'],
  ['A minor', 'VI', 'F A C'],
  ['Am', 'V7', 'E G# B D'],
  ['A minor', 'bVII', 'G B D'],
  ['A minor', 'vii°', 'G# B D'],
  ['A minor', 'iiø', 'B D F A'],
  ['C', 'ii7', 'D F A C'],
  ['C major', 'IVmaj7', 'F A C E'],
  ['C major', 'iv', 'F G# C'],
  ['C major', 'viim7b5', 'B D F A'],
  ['D Dorian', 'IV', 'G B D'],
  ['E♭ major', 'V', 'Bb D F'],
  ['Bb minor', 'i', 'Bb C# F'],
  ['C major', 'F♯m7', 'F# A C# E'],
  ['C major', 'Bb', 'Bb D F'],
  ['C major', 'Cm(maj7)', 'C Eb G B'],
  ['C major', 'C6/9', 'C E G A D'],
])('in %s, %s is %s', (key, symbol, tones) => {
  const { root, intervals } = parseChord(symbol, parseKey(key));
  expect(intervals.map((it) => names[(root + it) % 12]).join(' ')).toBe(tones);
});

test('roots follow the key, and take the bass of a slash chord', () => {
  const rest = `key: A minor\nprogression: [i, VI, C G/B]\n${bars(4)}`;
  expect(rows(notesOf('play: roots', rest))).toEqual([
    [0, 45, 4],
    [4, 41, 4],
    [8, 36, 2],
    [10, 47, 2],
    [12, 45, 4],
  ]);
  expect(notesOf('play: roots, octave: 1', `key: D minor\n${bars(1)}`)[0].note).toBe(26);
});

test('chords are voiced with the least movement, and do not drift round the circle of fifths', () => {
  const chordsOf = (notes) =>
    [...new Set(notes.map(({ beat }) => beat))].map((at) =>
      notes.filter(({ beat }) => beat === at).map(({ note }) => note),
    );
  expect(chordsOf(notesOf('play: chords', 'progression: [C, F, Am, C]'))).toEqual([
    [60, 64, 67],
    [60, 65, 69],
    [60, 64, 69],
    [60, 64, 67],
  ]);
  const circle = chordsOf(
    notesOf('play: chords', `progression: [C, G, D, A, E, B, F#, Db, Ab, Eb, Bb, F]\n${bars(48)}`),
  );
  expect(circle.flat().filter((note) => note < 53 || note > 77)).toEqual([]);
});

test('a held hit is struck again at a new chord, and an arpeggio starts each chord from below', () => {
  const rest = `progression: [C G]\n${bars(1)}`;
  expect(rows(notesOf('play: roots, rhythm: "......x---......"', rest))).toEqual([
    [1.5, 36, 0.5],
    [2, 43, 0.5],
  ]);
  expect(notesOf('play: arpeggio', rest).map(({ note }) => note)).toEqual([
    60, 64, 67, 72, 59, 62, 67, 71,
  ]);
});

test('a pattern repeats at its own length, and starts anew in each section', () => {
  const notes = notesOf(
    'steps: { 36: "X- | o.." }',
    'meter: 2\nsections: [{ name: a, bars: 1 }, { name: b, bars: 1 }]',
  );
  const one = [
    [0, 0.5, 1],
    [0.5, 0.25, 0.4],
    [1.25, 0.5, 1],
    [1.75, 0.25, 0.4],
  ];
  expect(notes.map(({ beat, beats, velocity }) => [beat, beats, velocity])).toEqual([
    ...one,
    ...one.map(([beat, ...rest]) => [beat + 2, ...rest]),
  ]);
});

test('notes repeat in whole bars, or at the length that bars gives', () => {
  const starts = (part, rest = bars(4)) => notesOf(part, rest).map(({ beat }) => beat);
  expect(starts('notes: [[1, 60, 1]]')).toEqual([1, 5, 9, 13]);
  expect(starts('notes: [[4.5, 60, 1]]')).toEqual([4.5, 12.5]);
  expect(starts('notes: [[1, 60, 1]], bars: 3')).toEqual([1, 13]);
  expect(starts('notes: [[1, 60, 1]]', `meter: 7/8\n${bars(2)}`)).toEqual([1, 4.5]);
});

test('swing delays second sixteenths, and leaves triplets alone', () => {
  const notes = notesOf(
    `notes: [[0, 60, 0.25], [0.25, 60, 0.25], [${1 + 1 / 3}, 60, 0.1]]`,
    `swing: 0.5\n${bars(1)}`,
  );
  expect(rows(notes)).toEqual([
    [0, 60, 0.375],
    [0.375, 60, 0.125],
    [1 + 1 / 3, 60, 0.1],
  ]);
});

test('the clock runs through tempo changes, both ways', () => {
  const clock = createClock({
    tempo: 120,
    tempoChanges: [
      { beat: 4, bpm: 60 },
      { beat: 6, bpm: 240 },
    ],
  });
  expect([2, 5, 10].map(clock.secondsAt)).toEqual([1, 3, 5]);
  expect([1, 3, 5].map(clock.beatAt)).toEqual([2, 5, 10]);
});

test('a step past the end of a pattern changes that step alone', () => {
  expect(withStep('x...', 6, 'o', 16)).toBe('x...x.o.x...x...');
  expect(withStep('', 2, 'X', 12)).toBe('..X.........');
});
