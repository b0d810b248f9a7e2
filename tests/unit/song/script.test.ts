import { expect, test } from 'vitest';
import { toSong } from '../../../shared/engine/song/parse';
import { runScript } from '../../../shared/engine/song/script';

const song = toSong({ tempo: 100, tracks: { bass: { patch: 'bass.dsp', play: 'roots' } } });
const failureOf = (code) =>
  runScript(song, code).then(
    () => null,
    (thrown) => thrown,
  );

test('a script reads the song as it edits it, and leaves the original alone', async () => {
  const { song: edited, log } = await runScript(
    song,
    `set_tempo({ bpm: song.tempo + 24 });
     set_drum_pattern({ track: 'drums', patch: 'kit.dsp', steps: 'x...'.repeat(4) });
     console.log(song.tempo, Object.keys(song.tracks));
     return await 'done' // with no line end`,
  );
  expect(log).toEqual(['124 ["bass","drums"]', 'done']);
  expect(edited.tracks.drums.steps).toEqual({ 36: 'x...x...x...x...' });
  expect(song.tempo).toBe(100);
});

test('its random numbers repeat, and nothing is left from the script before', async () => {
  const code = 'console.log(Math.random(), Math.random(), typeof left); globalThis.left = 1;';
  const [first, second] = [await runScript(song, code), await runScript(song, code)];
  expect(second.log).toEqual(first.log);
  expect(first.log[0]).toMatch(/^(0\.\d+) (?!\1)0\.\d+ undefined$/);
});

test.each([
  ["\n\nset_mix({ track: 'bas', level: -3 })", 'not_found', /^Line 3: set_mix: .*"bas"/, /bass\?/],
  ['\nset_tempi({ bpm: 90 })', 'invalid_args', /^Line 2: ReferenceError/, /set_tempo\?/],
  ['\n\n\nsong.tempo = 90', 'invalid_args', /^Line 4: TypeError/, /for reading/],
  ['song.sections.push({})', 'invalid_args', /^Line 1: TypeError/, /for reading/],
  ['let a;\nlet = (', 'invalid_args', /^Line 2: SyntaxError/, /Mend/],
  ['set_tempo(90)', 'invalid_args', /^Line 1: set_tempo/, /takes bpm/],
  ["throw 'no'", 'invalid_args', /no\. Nothing was changed/, /Mend/],
  ['fetch("x")', 'invalid_args', /fetch.? is not defined/, /functions are/],
  ['await import("fs")', 'invalid_args', /module/, /no imports/],
  ['await new Promise(() => {})', 'invalid_args', /never comes/, /Mend/],
  ['const f = () => 1 + f(); f()', 'invalid_args', /stack overflow/, /Mend/],
  ['eval("(".repeat(1e5))', 'invalid_args', /stack overflow|too deeply/, /Mend/],
  ['const all = []; for (;;) all.push(new ArrayBuffer(4e6))', 'too_large', /64 MiB/, /smaller/],
  ['for (;;) try { for (;;); } catch {}', 'timeout', /stopped after 1.5 s/, /never ends/],
])('%j fails with its cause, and the next script runs', async (code, kind, message, hint) => {
  const failure = await failureOf(code);
  expect(failure.message).toMatch(message);
  expect(failure.hint).toMatch(hint);
  expect(failure.code).toBe(kind);
  expect((await runScript(song, 'return 1 + 1')).log).toEqual(['2']);
});

test('the log is bounded', async () => {
  const { log } = await runScript(
    song,
    'for (let i = 0; i < 500; i++) console.log("a".repeat(5000))',
  );
  expect(log).toHaveLength(101);
  expect(log[0]).toHaveLength(1000);
});
