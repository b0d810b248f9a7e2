import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Failure } from '../../../shared/contract/errors';
import { parseKey } from '../../../shared/engine/song/harmony';
import { readMidi } from '../../../shared/engine/song/midi/read';
import { writeSongAsMidi } from '../../../shared/engine/song/midi/write';
import { parseSong, toSong } from '../../../shared/engine/song/parse';
import { scoreSong } from '../../../shared/engine/song/score';
import { formatSong } from '../../../shared/engine/song/write';

// The files are spelt out in bytes, so that they owe nothing to the library that reads them.
const hex = (text) => Buffer.from(text.replace(/\s/g, ''), 'hex');
const chunk = (id, body) =>
  Buffer.concat([Buffer.from(id), hex(body.length.toString(16).padStart(8, '0')), body]);
const track = (events) => chunk('MTrk', hex(`${events} 00 ff2f00`));
/** At 96 ticks, or 0x60, to the beat. */
const file = (type, tracks, division = '0060') =>
  Buffer.concat([chunk('MThd', hex(`000${type} 000${tracks.length} ${division}`)), ...tracks]);
const rows = ({ notes }) => notes.map(({ beat, note, beats }) => [beat, note, beats]);

const typeZero = file(0, [
  track(`00 ff5103 0927c0  00 c0 21  00 b0 0732  00 0a7f  00 90 287f  60 2800  00 2b40
         00 ff5103 0f4240  00 99 2464  30 2400  30 80 2b00`),
]);

test('type 0, with running status and a tempo change, gives a track for each channel', () => {
  const { song, warnings } = readMidi('a.mid', typeZero);
  expect(warnings).toEqual([]);
  expect(song).toMatchObject({
    tempo: 100,
    tempoChanges: [{ beat: 1, bpm: 60 }],
    tracks: {
      bass: { patch: 'bass.dsp', mix: { level: -12, pan: 1 } },
      drums: { patch: 'kit.dsp' },
    },
    sections: [{ name: 'main', bars: 1 }],
  });
  expect(song.tracks.bass.notes).toEqual([
    { beat: 0, note: 40, beats: 1, velocity: 1 },
    { beat: 1, note: 43, beats: 1, velocity: 0.504 },
  ]);
  expect(rows(song.tracks.drums)).toEqual([[1, 36, 0.5]]);
});

test('type 1 gives its names, meter, key, pedal and markers', () => {
  const name = Buffer.from('Flügel');
  const { song } = readMidi(
    'a.mid',
    file(1, [
      track('00 ff5804 06031808  00 ff5902 fd01  8220 ff0601 42'),
      track(`00 ff0307 ${name.toString('hex')}  00 90 3c40  60 3c00  8140 3e40  60 3e00`),
      track('30 b0 407f  60 4000'),
    ]),
  );
  expect(song).toMatchObject({ meter: '6/8', key: 'C minor' });
  expect(song.sections.map(({ name, bars }) => [name, bars])).toEqual([
    ['main', 1],
    ['B', 1],
  ]);
  const score = scoreSong(song).get('Flügel');
  expect(rows(score)).toEqual([
    [0, 60, 1],
    [3, 62, 1],
  ]);
  expect(score.pedal).toEqual([{ beat: 0.5, beats: 1 }]);
});

test.each([
  [
    'overlap',
    '00 90 3c40  60 3c40  60 3c00  60 3c00',
    [
      [0, 60, 2],
      [1, 60, 2],
    ],
    0,
  ],
  [
    'never end',
    '00 90 3c40  60 4040  60 4000  60 ff0100',
    [
      [0, 60, 3],
      [1, 64, 1],
    ],
    1,
  ],
  [
    'lack one release',
    '00 90 3c40  60 3c40  30 3c00  30 3c40  30 3c00',
    [
      [0, 60, 1],
      [1, 60, 0.5],
      [2, 60, 0.5],
    ],
    1,
  ],
  ['have a stray release', '00 80 3c00  60 90 3c40  60 3c00', [[1, 60, 1]], 0],
])('notes that %s open', (_, events, notes, warned) => {
  const { song, warnings } = readMidi('a.mid', file(0, [track(events)]));
  expect(rows(song.tracks.epiano)).toEqual(notes);
  expect(warnings).toHaveLength(warned);
});

test('a RIFF wrapper, a foreign chunk and padding make no difference', () => {
  const untidy = Buffer.concat([
    Buffer.from('RIFF\0\0\0\0RMIDdata\0\0\0\0'),
    typeZero.subarray(0, 14),
    chunk('XFIH', hex('0102')),
    typeZero.subarray(14),
    hex('1a1a1a'),
  ]);
  expect(readMidi('a.mid', untidy)).toEqual(readMidi('a.mid', typeZero));
});

test('a file that is timed in frames keeps its seconds', () => {
  const { song } = readMidi(
    'a.mid',
    file(0, [track('00 ff5103 0f4240  8768 90 3c40  8374 3c00')], 'e728'),
  );
  expect([song.tempo, rows(song.tracks.epiano)]).toEqual([120, [[2, 60, 1]]]);
});

test.each([
  [Buffer.from('hello'), /no MIDI header/],
  [file(2, [track('00 90 3c40'), track('00 90 3c40')]), /type 2/],
  [file(0, [track('')]), /no notes/],
  [file(0, [track('00 90 3c40  8fff7f 3e40')]), /the limit is 10 minutes/],
  [Buffer.alloc(5_000_000), /the limit is 4 MiB/],
])('what cannot be a song is refused with its cause', (bytes, message) => {
  expect(() => readMidi('a.mid', bytes)).toThrow(message);
});

test('a damaged file opens as a valid song, or is refused', () => {
  const damage = fc.array(fc.tuple(fc.nat(typeZero.length - 1), fc.nat(255)), { maxLength: 3 });
  fc.assert(
    fc.property(damage, fc.nat(20), (changes, cut) => {
      const bytes = Uint8Array.from(typeZero.subarray(0, typeZero.length - cut));
      for (const [at, byte] of changes) bytes[at] = byte;
      let song;
      try {
        ({ song } = readMidi('a.mid', bytes));
      } catch (thrown) {
        return thrown instanceof Failure && /a\.mid|limit/.test(thrown.message);
      }
      return parseSong(formatSong(song), 'a.song').ok;
    }),
    { seed: 1, numRuns: 300 },
  );
});

const inTicks = (song) =>
  [...scoreSong(song)].map(([name, { notes, pedal }]) => {
    const ticks = ({ beat, beats }) => [beat, beat + beats].map((it) => Math.round(it * 960));
    const played = notes.map((it) => [...ticks(it), it.note, Math.round(it.velocity * 127)]);
    return [name, played.sort(), pedal.map(ticks)];
  });

test('a song comes back from MIDI with its notes, tempos, sections and instruments', () => {
  const song = toSong({
    tempo: 93.5,
    tempoChanges: [[6, 140]],
    key: 'F# minor',
    swing: 0.2,
    progression: ['i', 'VI'],
    tracks: {
      ドラム: { patch: 'kit.dsp', steps: { 36: 'X..x', 42: 'xo' } },
      hats: { patch: 'kit.dsp', steps: { 46: '..x.' }, mix: { level: -6, pan: -1 } },
      keys: { patch: 'epiano.dsp', notes: [[1 / 3, 60, 5, 0.3]], pedal: [[1, 2]] },
      ...Object.fromEntries(
        Array.from({ length: 20 }, (_, i) => [
          `p${i}`,
          { patch: 'pad.dsp', play: 'arpeggio', octave: i % 7 },
        ]),
      ),
    },
    sections: [
      { name: 'intro', bars: 1, layers: ['keys'] },
      { name: 'verse', bars: 3 },
    ],
  });
  const { song: back, warnings } = readMidi('a.mid', writeSongAsMidi(song));
  expect(warnings).toEqual([]);
  expect(inTicks(back)).toEqual(inTicks(song));
  const { tempo, tempoChanges, key, sections } = song;
  expect(back).toMatchObject({ tempo, tempoChanges, key, sections });
  const patches = ({ tracks }) => Object.values(tracks).map(({ patch }) => patch);
  expect(patches(back)).toEqual(patches(song));
  expect(back.tracks.hats.mix).toMatchObject({ level: -5.9, pan: -1 });
});

test('every key keeps its tonic and its third', () => {
  for (const tonic of 'C C# Db D Eb E F F# Gb G G# Ab A A# Bb B'.split(' ')) {
    for (const key of [`${tonic} major`, `${tonic} minor`]) {
      const song = toSong({ key, tracks: { a: { patch: 'a.dsp', play: 'roots' } } });
      expect(parseKey(readMidi('a.mid', writeSongAsMidi(song)).song.key)).toEqual(parseKey(key));
    }
  }
});
