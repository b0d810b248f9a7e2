import { describe, expect, test, vi } from 'vitest';
import wavefile from 'wavefile';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { computeFingerprint } from '../../../shared/engine/player/fingerprint';
import { chooseVoices } from '../../../shared/engine/player/notes';
import { planTake } from '../../../shared/engine/player/plan';
import { Player } from '../../../shared/engine/player/player';
import { noMedia } from '../../../shared/engine/player/render';
import { createSignal } from '../../../shared/engine/player/signals';
import { amplitudeAt } from '../../support/tones';
import { between, indexesOf, now, patch, peakOf, play, rate, run } from './play';

const failure = (code, message) => ({ code, message: expect.stringContaining(message) });
const sound = (...channels) => ({
  sampleRate: 44_100,
  channels: channels.map((samples) => Float32Array.from(samples)),
});

describe('events', () => {
  const sliders = 'process = hslider("freq", 1, 0, 999, 1), button("gate");';

  test('a button pressed at 10 ms is first 1 at sample 480', async () => {
    const script = [{ atMs: 10, path: '/dsp/b', value: 1 }];
    expect((await play('process = button("b");', { script })).left.indexOf(1)).toBe(480);
  });

  test('those at one time all apply, in the order given, after paramSetup', async () => {
    const at = (atMs, path, value) => ({ atMs, path, value });
    const script = [at(5, 'freq', 7), at(5, 'gate', 1), at(5, 'freq', 8), at(0, 'freq', 3)];
    const { channels } = await play(sliders, { script, paramSetup: { freq: 2 } });
    const frame = (i) => channels.map((samples) => samples[i]);
    expect([frame(0), frame(239), frame(240)].flat()).toEqual([3, 0, 3, 0, 8, 1]);
  });

  test('clamped values and events past the end are warned of', async () => {
    const script = [{ atMs: 100, path: 'gate', value: 1 }];
    expect((await play(sliders, { script, paramSetup: { freq: 5000 } })).warnings).toEqual([
      'Values were clamped: /dsp/freq from 5000 to 999.',
      'Events past the end (100 ms) were not played: at 100 ms.',
    ]);
  });

  test('a value that the notes replace is warned of, unless one of them gives it', async () => {
    const warningsOf = async (freq, notes) =>
      (await play(sliders, { paramSetup: { freq }, notes })).warnings;
    expect(await warningsOf(220, [{ note: 60 }])).toEqual([
      expect.stringContaining('notes replace what paramSetup gave /dsp/freq'),
    ]);
    expect(await warningsOf(220, [{ note: 60 }, { note: 57 }])).toEqual([]);
    expect(await warningsOf(220, [])).toEqual([]);
  });

  test('an unknown path is refused', async () => {
    await expect(play(sliders, { paramSetup: { frq: 1 } })).rejects.toMatchObject(
      failure('not_found', 'Nearest: /dsp/freq'),
    );
  });

  test('a render leaves nothing behind for the next', async () => {
    const code = `process = rwtable(4, 0.0, 0, _, 0) ~ +(hslider("x", 1, 0, 9, 1));`;
    const first = await play(code);
    await play(code, { paramSetup: { x: 9 } });
    expect((await play(code)).left).toEqual(first.left);
  });
});

test('the voices of a take', async () => {
  const [plain, declared] = [
    await patch('process = 0;'),
    await patch('declare nvoices "3"; process = 0;'),
  ];
  const tune = { notes: [0, 100].map((atMs) => ({ atMs, note: 60, holdMs: 100 })) };
  const chord = { notes: [{ note: 60 }, { note: 64 }] };
  expect([{}, tune].map((take) => chooseVoices(declared, take, null))).toEqual([0, 3]);
  expect(chooseVoices(plain, tune, null)).toBe(8);
  expect([tune, chord].map((take) => chooseVoices(plain, take, 0))).toEqual([0, 8]);
  expect([chord, { ...chord, polyVoices: 0 }].map((take) => chooseVoices(plain, take, 2))).toEqual([
    2, 0,
  ]);
});

describe('inputs', () => {
  test('a sine at -6 dB, halved, peaks at -12 dB', async () => {
    const input = { type: 'sine', hz: 1000, levelDb: -6 };
    const { left } = await play('process = _*0.5;', { input });
    expect(20 * Math.log10(peakOf(left))).toBeCloseTo(-12.02, 2);
    expect(amplitudeAt(left, 1000)).toBeCloseTo(peakOf(left), 4);
  });

  test('the impulse is one sample of 1, to every input', async () => {
    const { left } = await play('process = +;', { durationMs: 3000, input: { type: 'impulse' } });
    expect([indexesOf(left), left[0]]).toEqual([[0], 2]);
  });

  test('noise is uniform, with its peak at -12 dB', async () => {
    const { left } = await play('process = _;', { durationMs: 1000, input: { type: 'noise' } });
    const rms = Math.sqrt(left.reduce((sum, x) => sum + x * x, 0) / left.length);
    expect(peakOf(left)).toBeCloseTo(10 ** (-12 / 20), 3);
    expect(rms / peakOf(left)).toBeCloseTo(1 / Math.sqrt(3), 2);
  });

  test('the sweep passes 200 Hz and 2 kHz at its thirds', async () => {
    const { left } = await play('process = _;', { durationMs: 3000, input: { type: 'sweep' } });
    const hzAt = (ms) => {
      const window = between(left, ms - 50, ms + 50);
      return 5 * window.filter((x, i) => x * window[i - 1] < 0).length;
    };
    expect(hzAt(1000) / 200).toBeCloseTo(1, 1);
    expect(hzAt(2000) / 2000).toBeCloseTo(1, 1);
  });

  test.each(['sine', 'noise', 'sweep', 'impulse'])('%s is the same in blocks', (type) => {
    const [whole, cut] = [new Float32Array(1280), new Float32Array(1280)];
    createSignal({ type }, rate, 500)(whole);
    const fill = createSignal({ type }, rate, 500);
    for (let at = 0; at < cut.length; at += 128) fill(cut.subarray(at, at + 128));
    expect(cut).toEqual(whole);
  });

  test('a recording plays once, as it is or at a given peak', async () => {
    const media = { recordings: [sound([0.5, 0.25], [-0.125, 0])] };
    const starts = async (levelDb) => {
      const input = { type: 'sound', levelDb };
      const { channels } = await play('process = _, _, _;', { input }, media);
      return channels.flatMap((samples) => [...samples.slice(0, 3)]);
    };
    expect(await starts(undefined)).toEqual([0.5, 0.25, 0, -0.125, 0, 0, 0.5, 0.25, 0]);
    expect((await starts(0)).slice(0, 4)).toEqual([1, 0.5, 0, -0.25]);
  });
});

describe.each(['single', 'double'])('in %s precision', (precision) => {
  const sounds = { 'a.wav': sound([1, 2, 3], [4, 5, 6]), 'b.wav': sound([7, 8]) };
  const reader = (part) => `(${part}, ba.time : soundfile("s[url:{'a.wav';'b.wav'}]", 2))`;
  const media = { key: 'a and b', sounds };

  test('a soundfile gives each part its length, rate and samples', async () => {
    const code = `process = ${[0, 1, 2].map(reader).join()};`;
    const { channels } = await play(code, { precision }, media);
    expect(channels.map((samples) => samples[1])).toEqual(
      [
        [3, 44_100, 2, 5],
        [2, 44_100, 8, 8],
        [1024, 44_100, 0, 0],
      ].flat(),
    );
  });

  test('soundfiles play in voices and in effect', async () => {
    const code = `process = ${reader(0)} : !, !, _, !; effect = _, (${reader(1)} : !, !, _, !);`;
    const notes = [{ note: 60 }, { note: 62 }, { atMs: 50, note: 64 }];
    const { channels } = await play(code, { precision, notes, polyVoices: 2 }, media);
    expect(channels.map((samples) => samples[1])).toEqual([4, 8]);
    expect(channels[0].at(-1)).toBe(6);
  });

  test('a soundfile that is not there is named', async () => {
    const missing = { key: 'a', sounds: { 'a.wav': sounds['a.wav'] } };
    await expect(play(`process = ${reader(0)};`, { precision }, missing)).rejects.toMatchObject(
      failure('not_found', '"b.wav"'),
    );
  });

  test('a small difference survives only in double', async () => {
    const code = `process = (1 + hslider("x", 0, 0, 1, 0) * 1e-10 : max(0)) - 1;`;
    const { left } = await play(code, { precision, paramSetup: { x: 1 } });
    expect(left[0] * 1e10).toBeCloseTo(precision === 'double' ? 1 : 0, 4);
  });

  test('every function that Faust imports is there', async () => {
    const unary =
      'sin cos tan asin acos atan exp log log10 round ma.sinh ma.cosh ma.tanh ma.asinh ma.atanh';
    const names = unary.split(' ');
    const others =
      'atan2(x, 2), pow(x, x), fmod(x, 0.2), remainder(x, 0.3), ma.copysign(x, -1), ma.acosh(x + 1), ma.isnan(x), ma.isinf(x), abs(int(x) - 2)';
    const code = `x = hslider("x", 0.5, 0, 1, 0); process = ${names.map((f) => `${f}(x)`).join()}, ${others};`;
    const expected = [
      ...names.map((name) => Math[name.replace('ma.', '')](0.5)),
      ...[Math.atan2(0.5, 2), Math.SQRT1_2, 0.1, -0.1, -0.5, Math.acosh(1.5), 0, 0, 2],
    ];
    const { channels } = await play(code, { precision });
    expect(channels.map((samples) => samples[0])).toEqual(
      expected.map((x) => expect.closeTo(x, 6)),
    );
  });
});

describe('faults and limits', () => {
  test.each([1, 3, 8])('%i outputs are all kept', async (count) => {
    const { channels } = await play(`process = par(i, ${count}, i + 1);`);
    expect(channels.map((samples) => samples[0] - 1)).toEqual([...Array(count).keys()]);
  });

  test('no outputs is an error', async () => {
    await expect(play('process = !;')).rejects.toThrow('no output');
  });

  test('NaN is noticed', async () => {
    expect((await play('process = 1, sqrt(999.5 - ba.time);')).finite).toBe(false);
    expect((await play('process = 1, sqrt(9999.5 - ba.time);')).finite).toBe(true);
  });

  test('a trap gives its time, and the next render works', async () => {
    const code = 'process = ba.time % int(hslider("n", 5, 0, 9, 1));';
    const script = [{ atMs: 40, path: 'n', value: 0 }];
    await expect(play(code, { script })).rejects.toMatchObject(failure('dsp_trap', '40 ms'));
    expect((await play(code)).left[7]).toBe(2);
  });

  test('memory is limited over all voices', async () => {
    const program = await patch('process = @(4000000);');
    expect(() => new Player(program, { sampleRate: rate, voices: 64 })).toThrow(
      expect.objectContaining(failure('too_large', '512 MiB')),
    );
  });

  test('a take is planned up to each limit, and refused past it', async () => {
    const program = await patch('process = button("b");');
    const plan = (take, channels) => () =>
      planTake(program, take, { values: {}, voices: 0, durationMs: 1, channels });
    const script = (length) => Array(length).fill({ atMs: 0, path: 'b', value: 1 });
    const long = { durationMs: 32_768, sampleRate: 32_000 };
    const pairs = [
      [plan({ durationMs: 120_000 }), plan({ durationMs: 120_001 }), '120000 ms'],
      [plan({ script: script(10_000) }), plan({ script: script(10_001) }), 'limit is 10000'],
      [plan(long, 64), plan({ ...long, durationMs: 32_769 }, 64), '256 MiB'],
    ];
    for (const [under, over, limit] of pairs) {
      expect(under).not.toThrow();
      expect(over).toThrow(expect.objectContaining(failure('too_large', limit)));
    }
  });

  test('a thousand players in turn share one memory, and none sees the last one', async () => {
    const programs = [await patch('process = no.noise @ 100;'), await patch('process = 1 @ 9;')];
    const options = { sampleRate: rate, voices: 0 };
    new Player(programs[0], options).dispose();
    const memories = vi.spyOn(WebAssembly, 'Memory');
    for (let i = 0; i < 1000; i++) {
      const player = new Player(programs[i % 2], options);
      expect(now(player)).toEqual([0]);
      run(player, 200);
      player.dispose();
    }
    expect(memories).not.toHaveBeenCalled();
    memories.mockRestore();
  });
});

test('the fingerprint follows the library, the take and the sounds', async () => {
  const print = async ({ hz = 440, take = {}, media = noMedia, channels = 2 }) => {
    const code = 'import("my.lib"); process = os.osc(hz) * hslider("x", 1, 0, 1, 0.1);';
    const program = await patch(code, { files: { 'my.lib': `hz = ${hz};` } });
    const { plan } = planTake(program, take, { values: {}, voices: 0, durationMs: 100 });
    return computeFingerprint({ program, plan, media }, channels);
  };
  const changes = [
    {},
    { hz: 880 },
    { take: { paramSetup: { x: 0 } } },
    { media: { key: 'a' } },
    { channels: 1 },
  ];
  expect(new Set(await Promise.all(changes.map(print))).size).toBe(changes.length);
  expect(await print({ take: { paramSetup: { x: 1 }, sampleRate: 48_000 } })).toBe(await print({}));
});

test.each([
  ['float32', '32f', [0.5, -1, 2]],
  ['int24', '24', [2 ** 22, -(2 ** 23), 2 ** 23 - 1]],
])('another library reads a %s WAV', (format, bitDepth, expected) => {
  const channels = [
    [0.5, -1, 2],
    [0, 0, 0],
    [0, 0, 0],
  ].map((samples) => Float32Array.from(samples));
  const wav = new wavefile.WaveFile(encodeWav(channels, 44_100, format));
  expect([wav.bitDepth, wav.fmt.numChannels, wav.fmt.sampleRate]).toEqual([bitDepth, 3, 44_100]);
  expect([...wav.getSamples()[0]]).toEqual(expected);
});
