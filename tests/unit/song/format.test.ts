import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { Failure } from '../../../shared/contract/errors';
import { applySongEdit } from '../../../shared/engine/song/edits';
import { parseSong } from '../../../shared/engine/song/parse';
import { scoreSong } from '../../../shared/engine/song/score';
import { summarizeSong } from '../../../shared/engine/song/summary';
import { songSeconds } from '../../../shared/engine/song/timing';
import { formatSong, rewriteSong } from '../../../shared/engine/song/write';
import { songFixture, songOf } from '../../support/songs';

const edit = (text, name, args) => rewriteSong(text, applySongEdit(songOf(text), name, args));
const commentsOf = (text) => text.match(/(?<=^|\s)# .*/gm) ?? [];
const newLines = (before, after) =>
  after.split('\n').filter((it) => !before.split('\n').includes(it));

test('the fixture of format 1 opens whole', () => {
  const song = songOf(songFixture);
  expect(songSeconds(song)).toBeCloseTo(8 + 16 / 3, 9);
  expect(song.tracks.bell).toMatchObject({
    root: 72,
    notes: [
      { beat: 0, note: 76, beats: 2, velocity: 1 },
      { beat: 2.5, note: 72, beats: 1, velocity: 0.8 },
    ],
    pedal: [{ beat: 0, beats: 4 }],
  });
  expect(song.tracks.keys.automation['echo.dsp:Feedback'][1]).toEqual({ bar: 4, value: 0.6 });
  expect(songOf(formatSong(song))).toEqual(song);
  expect(summarizeSong(song).split('\n')).toEqual([
    '120 bpm with 1 change, A minor, swing 0.25, 6 bars (0:13). Chords: i | VI | III | VII.',
    'Sections: intro (4 bars; keys, bell), chorus (2 bars; all; Dm7 G/B | Cmaj7).',
    'drums: kit.dsp; 36 X...x...X...x... | 38 ....x..o....x...',
    'bass: bass.dsp (Round); roots x..x..x-; own part in chorus; duck 0.6',
    'keys: epiano.dsp through phaser.dsp, echo.dsp; chords in octave 4; automates echo.dsp:Feedback; -6 dB, pan -0.25, to hall.dsp at -12 dB',
    'bell: bell.wav; 2 notes (C5 to E5); muted',
    'hall.dsp: bus; through compressor.dsp; -2 dB',
    'master: through compressor.dsp, -1 dB, levelled to -14 LUFS',
  ]);
});

test('a file as editors save it reads the same', () => {
  expect(songOf(`\uFEFF${songFixture.replaceAll('\n', '\r\n')}`)).toEqual(songOf(songFixture));
  const crlf = (text) => text.replaceAll('\n', '\r\n');
  const faster = (text) => edit(text, 'set_tempo', { bpm: 130 });
  expect(faster(crlf(songFixture))).toBe(crlf(faster(songFixture)));
  expect(songOf('tracks:\nsections:\nmaster:\n')).toEqual(songOf(''));
});

test.each([
  ['tempo: 120\ntempi: 3', 2, /"tempi" is not a field/, /mean tempo/],
  ['key: A minr', 1, /not a key/, /mean A minor/],
  ['progression:\n  - Am\n  - Fmja7', 3, /progression\[1\]: "Fmja7" is not a chord/, /mean Fmaj7/],
  ['tracks:\n  d:\n    patch: k.dsp\n    steps:\n      36: x..O', 5, /"O", at step 3/, /mean "o"/],
  ['tracks:\n  d: { patch: k.dsp, steps: { kick: x... } }', 2, /not a note's number/, /kick 36/],
  ['tracks:\n  d:\n    patch: k.dsp\n    steps:\n      36: |x...|', 5, /./, /in quotes/],
  ['tracks:\n  b: { patch: b.dsp, play: root }', 2, /tracks.b.play/, /mean roots/],
  ['tracks:\n  b:\n    patch: b.dsp\n    level: -3', 4, /"level" is not a field/, /mix: \{ level/],
  ['tracks:\n  b:\n    patch: b.dsp\n    mix: { level: -6 dB }', 4, /not a number/, /no unit/],
  ['tracks:\n  b: { play: roots }', 2, /neither a patch nor a sound/, /patch: bass.dsp/],
  ['tracks:\n  b: { patch: a.dsp }\n  b: { patch: b.dsp }', 3, /"b" is given twice/, /Rename/],
  ['tracks:\n  __proto__: { patch: a.dsp }', 2, /cannot be a name/, /Rename/],
  [
    'tracks: { bass: { patch: b.dsp } }\nsections:\n  - name: a\n    layers: [bsas]',
    4,
    /no track/,
    /mean bass/,
  ],
  [
    'sections:\n  - { name: a, layers: [constructor] }',
    2,
    /no track "constructor"/,
    /no tracks yet/,
  ],
  ['tracks:\n\tb: 1', 2, /[Tt]ab/, /spaces/],
  ['tempo: .nan', 1, /NaN is not a number/, /./],
  ['meter: 7/9', 1, /not a meter/, /6\/8/],
  ['format: 2\nnew: field', 1, /format 2/, /Update/],
  ['sections: [{ name: a, bars: 301 }]', 1, /602 s; the limit is 10 minutes/, /fewer bars/],
  ['- a list', 1, /not a map/, /./],
])('%j is refused on its line', (text, line, message, hint) => {
  const [first] = parseSong(text, 'a.song').diagnostics;
  expect(first).toEqual({
    file: 'a.song',
    line,
    message: expect.stringMatching(message),
    hint: expect.stringMatching(hint),
  });
});

test('the limits hold just over, and not just under', () => {
  const tracks = (count) =>
    `tracks:\n${Array.from({ length: count }, (_, i) => `  t${i}: { patch: a.dsp }\n`).join('')}`;
  const tenMinutes = 'sections: [{ name: a, bars: 300 }]';
  const errorsOf = (text) => parseSong(text, 'a.song').errors;
  expect(errorsOf(tracks(32))).toBeUndefined();
  expect(errorsOf(tracks(33))).toMatch(/33 tracks; the limit is 32/);
  expect(errorsOf(tracks(18) + tenMinutes)).toBeUndefined();
  expect(errorsOf(tracks(19) + tenMinutes)).toMatch(/190 minutes in all; the limit is 180/);
  expect(() => parseSong('#'.repeat(2 ** 20 + 1), 'a.song')).toThrow(/the limit is 1 MiB/);
  const rows = Array.from({ length: 42 }, (_, note) => `${note}: x`).join(', ');
  const dense = songOf(`tracks: { a: { patch: a.dsp, steps: { ${rows} } } }\n${tenMinutes}`);
  expect(() => scoreSong(dense)).toThrow(/over 200,000 notes/);
});

test('texts that are made to be slow or deep are refused', () => {
  const laughs = Array.from({ length: 30 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`);
  for (const text of [
    '['.repeat(20_000),
    `a0: &a0 x\n${laughs.join('\n')}`,
    'tracks: &a { b: *a }',
  ])
    expect(parseSong(text, 'a.song').ok).toBe(false);
});

test('a mangled file gives a song or a line, and a song can be scored and edited', () => {
  const piece = fc.constantFrom(
    '',
    ' ',
    '\n',
    ':',
    '- ',
    '[',
    '}',
    '#',
    '&a ',
    '*a',
    '~',
    '1e9',
    '-1',
    '"',
    '? ',
    '!!set ',
  );
  fc.assert(
    fc.property(fc.nat(songFixture.length), fc.nat(12), piece, (at, cut, put) => {
      const text = songFixture.slice(0, at) + put + songFixture.slice(at + cut);
      const parsed = parseSong(text, 'a.song');
      if (parsed.ok) {
        expect(scoreSong(parsed.song).size).toBe(Object.keys(parsed.song.tracks).length);
        const edited = applySongEdit(parsed.song, 'add_section', { name: 'new', to: 1 });
        expect(songOf(rewriteSong(text, edited))).toEqual(edited);
      } else {
        const [{ line, message, hint }] = parsed.diagnostics;
        expect([line >= 1 && line <= text.split('\n').length, !message, !hint]).toEqual([
          true,
          false,
          false,
        ]);
      }
    }),
    { seed: 1, numRuns: Number(process.env.FAMULUS_RUNS ?? 80) },
  );
});

describe('an edit', () => {
  test.each([
    ['set_tempo', { bpm: 98.5 }, ['tempo: 98.5         # until the chorus']],
    [
      'set_drum_step',
      { track: 'drums', note: 36, step: 6, velocity: 0.4 },
      ['      36: X... x.o. X... x...   # four on the floor'],
    ],
    ['set_drum_pattern', { track: 'drums', note: 42, steps: '..x.' }, ['      42: ..x.']],
    ['set_mix', { track: 'drums', level: -3 }, ['    mix: { level: -3 }']],
    [
      'set_mix',
      { track: 'keys', level: 0 },
      ['    mix: { level: 0, pan: -0.25, sends: { hall.dsp: -12 } }    # far back'],
    ],
    [
      'set_part',
      { track: 'sub', patch: 'sub.dsp', play: 'roots' },
      ['  sub: { patch: sub.dsp, play: roots }'],
    ],
    [
      'toggle_layer',
      { section: 'intro', track: 'bell' },
      ['  - { name: intro, bars: 4, layers: [keys] }         # no drums yet'],
    ],
    ['move_section', { name: 'intro', to: 1 }, []],
  ])('%s %j changes only its own line', (name, args, lines) => {
    const text = edit(songFixture, name, args);
    const tidy = (it) =>
      it.map((line) => (name === 'move_section' ? line.replace(/ +#/, ' #') : line));
    expect(
      newLines(tidy(songFixture.split('\n')).join('\n'), tidy(text.split('\n')).join('\n')),
    ).toEqual(lines);
    expect(commentsOf(text).sort()).toEqual(commentsOf(songFixture).sort());
  });

  test('keeps four spaces, and leaves alone what an alias shared', () => {
    const text =
      'tracks:\n    a:\n        patch: a.dsp\n        mix: &soft { level: -9 }\n    b:\n        patch: b.dsp\n        mix: *soft\n';
    expect(edit(text, 'set_part', { track: 'b', play: 'roots' })).toBe(
      text.replace('b.dsp\n', 'b.dsp\n        play: roots\n'),
    );
    const { a, b } = songOf(edit(text, 'set_mix', { track: 'a', level: 0 })).tracks;
    expect([a.mix.level, b.mix.level]).toEqual([0, -9]);
    expect(songOf(edit(text, 'remove_track', { track: 'a' })).tracks.b.mix.level).toBe(-9);
  });

  test.each([
    ['set_mix', { track: 'bsas', level: 1 }, 'not_found', /mean bass/],
    ['set_mix', { track: 'bass', loudness: -14 }, 'invalid_args', /takes level/],
    ['set_part', { track: 'lead', play: 'roots' }, 'not_found', /give it a patch/],
    ['set_section', { name: 'intro', layers: ['kyes'] }, 'not_found', /mean keys/],
    ['set_section', { name: 'intro', bars: 4000 }, 'too_large', /fewer bars/],
    ['remove_section', { name: 'chorsu' }, 'not_found', /mean chorus/],
    ['set_progression', { chords: ['i', 'VIII'] }, 'invalid_args', /mean VII/],
  ])('%s %j is refused with a fix', (name, args, code, hint) => {
    const song = songOf(songFixture);
    const before = structuredClone(song);
    expect(() => applySongEdit(song, name, args)).toThrow(
      expect.objectContaining({ code, hint: expect.stringMatching(hint) }),
    );
    expect(song).toEqual(before);
  });

  const track = fc.constantFrom(
    'drums',
    'bass',
    'keys',
    'bell',
    '808',
    'a: #b',
    'null',
    'constructor',
  );
  const name = fc.constantFrom('intro', 'chorus', '2', '[x]');
  const section = fc.option(name, { nil: undefined });
  const level = fc.integer({ min: -3, max: 0 });
  const note = fc.record({ beat: fc.nat(7), note: fc.integer({ min: 60, max: 62 }) });
  const call = (edit, fields) => fc.tuple(fc.constant(edit), fc.record(fields));
  const patch = fc.constantFrom('kit.dsp', 'my, patch.dsp');
  const anyEdit = fc.oneof(
    call('set_part', {
      track,
      patch,
      section,
      notes: fc.array(note, { maxLength: 40, size: 'max' }),
    }),
    call('set_part', {
      track,
      section,
      play: fc.constant('roots'),
      rhythm: fc.constantFrom('-x', '| x.', ''),
    }),
    call('set_part', {
      track,
      section,
      clear: fc.boolean(),
      effects: fc.subarray(['echo.dsp', 'a.dsp']),
    }),
    call('set_drum_pattern', {
      track,
      patch,
      section,
      steps: fc.constantFrom('', '...', '---x', '- x'),
    }),
    call('set_drum_step', { track, section, step: fc.nat(40), velocity: fc.constantFrom(0, 1) }),
    call('set_mix', {
      track,
      level,
      mute: fc.boolean(),
      sends: fc.record({ 'hall.dsp': fc.option(level) }),
    }),
    call('set_mix', { track: fc.constantFrom('master', 'hall.dsp'), level }),
    call('set_progression', { section, chords: fc.subarray(['F#m', 'i', 'VI', 'C/E']) }),
    call('set_automation', {
      track,
      control: name,
      points: fc.array(fc.record({ bar: fc.nat(3), value: level })),
    }),
    call('add_section', { name, to: fc.nat(3) }),
    call('move_section', { name, to: fc.nat(3) }),
    call('set_section', { name, rename: name }),
    call('remove_section', { name }),
    call('toggle_layer', { section: name, track }),
    call('rename_track', { track, to: track }),
    call('remove_track', { track }),
  );

  test('of any kind, after any others, gives a text that reads as its data', () => {
    const start = fc.constantFrom(
      songFixture,
      '# Only a comment.\n',
      '{"tempo": 90}',
      formatSong(songOf('')),
    );
    fc.assert(
      fc.property(start, fc.array(anyEdit, { maxLength: 8, size: 'max' }), (first, edits) => {
        let text = first;
        for (const [name, args] of edits) {
          let song;
          try {
            song = applySongEdit(songOf(text), name, args);
          } catch (thrown) {
            if (thrown instanceof Failure) continue;
            throw thrown;
          }
          const [before, after] = [text, (text = rewriteSong(text, song))];
          expect(songOf(after)).toEqual(song);
          // A comment goes only with the row, the note, the track or the section that it is on.
          const mayGo = {
            set_part: /floor|call/,
            set_drum_pattern: /floor/,
            remove_track: /floor|call|back/,
            remove_section: /drums|body/,
          }[name];
          const kept = commentsOf(before).filter((it) => !mayGo?.test(it));
          expect(commentsOf(after)).toEqual(expect.arrayContaining(kept));
        }
      }),
      { seed: 1, numRuns: Number(process.env.FAMULUS_RUNS ?? 40) },
    );
  });
});

test('a long list of notes is a line for each, and reads alike with a comment in it', () => {
  const notes = Array.from({ length: 40 }, (_, i) => ({
    beat: i / 3,
    note: 60,
    beats: 1e-7,
    velocity: 1,
  }));
  const start = 'tracks: { a: { patch: a.dsp } }\nsections: [{ name: s }]\n';
  const text = edit(edit(start, 'set_part', { track: 'a', notes }), 'set_part', {
    track: 'a',
    section: 's',
    bars: 4,
  });
  expect(text.match(/^ +- \[[\d.]+, 60, 1e-7, 1\]$/gm)).toHaveLength(80);
  expect(songOf(text).sections[0].parts.a.notes).toEqual(notes);
  const last = '      - [13, 60, 1e-7, 1]\n';
  for (const commented of [
    text.replace('notes:', 'notes: # Mine.'),
    text.replace(last, `      # Mine.\n${last}`),
    text.replace(last, `${last}      # Mine.\n`),
  ]) {
    expect(songOf(commented)).toEqual(songOf(text));
    const shorter = edit(commented, 'set_part', { track: 'a', notes: notes.slice(1) });
    expect(shorter).toBe(commented.replace('      - [0, 60, 1e-7, 1]\n', ''));
  }
  const lineOf = (wrong) => parseSong(wrong, 'a.song').diagnostics[0].line;
  expect([
    lineOf(text.replace('[13, 60', '[13, 600')),
    lineOf(text.replace('sections:', 'tracks:')),
  ]).toEqual([44, 45]);
});
