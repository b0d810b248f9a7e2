import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { withChanges } from '../../../app/workspace/changes';
import { openApp } from '../../support/app';
import { readWav } from '../../support/wav';

const soundOf = (...samples) => encodeWav([Float32Array.from(samples)], 48_000);

async function openWith(code) {
  const written = new Map();
  const put = async (name, wav) => (written.set(name, wav), { path: name, url: `/${name}` });
  const app = await openApp({
    renderFolder: () => ({ put }),
    decode: async (bytes) => readWav(bytes),
  });
  const { errors } = await app.call('submit', { code: `import("stdfaust.lib");\n${code}` });
  expect(errors).toBe('');
  const render = async (take = {}, call = {}) => {
    const reply = await app.call('render_audio', { detail: 'wav', durationMs: 100, ...take }, call);
    const channels = reply.path ? readWav(written.get(reply.path)).channels : [];
    return { ...reply, channels, first: channels.map((samples) => samples[0]) };
  };
  const addSound = async (name, bytes) => {
    const row = await app.sounds.put(name, bytes);
    await app.store.commit((workspace) => withChanges(workspace, [['sounds', name, row]]));
  };
  return { ...app, render, addSound };
}

const warningsOf = async (code, take) => (await (await openWith(code)).render(take)).warnings;
const failure = (code, message) => ({ code, message: expect.stringContaining(message) });

describe('channels', () => {
  test.each([
    [1, undefined, [1, 1]],
    [1, 1, [1]],
    [1, 4, [1, 1, 1, 1]],
    [2, 3, [1, 2, 0]],
    [3, undefined, [1, 2, 3]],
    [8, undefined, [1, 2, 3, 4, 5, 6, 7, 8]],
  ])('%i outputs to %s channels', async (outputs, channels, expected) => {
    const app = await openWith(`process = par(i, ${outputs}, (i + 1) / 8);`);
    const { first, render, warnings } = await app.render({ channels });
    expect(first.map((x) => x * 8)).toEqual(expected);
    expect([render.channels, warnings]).toEqual([expected.length, []]);
  });

  test('those that are dropped are warned of', async () => {
    expect(await warningsOf('process = 1, 1, 1;', { channels: 2 })).toEqual([
      'Dropped channels: the patch has 3 outputs, and only 2 are kept.',
    ]);
  });
});

describe('warnings', () => {
  const voice = 'os.osc(hslider("freq", 440, 20, 2000, 1)) * button("gate") / 2';

  test.each([
    ['process = 0;', {}, /silence.*gain or frequency of 0/],
    ['process = hslider("vol", 0, 0, 1, 0.1);', {}, /silence.*\/dsp\/vol is at 0/],
    ['process = _;', {}, /silence.*Give input/],
    [`process = ${voice};`, {}, /silence.*Give notes/],
    ['process = button("hit");', {}, /silence.*pressed \/dsp\/hit/],
    ['process = 0.5;', { polyVoices: 4 }, /silence.*Notes cannot play it/],
    ['process = sqrt(479.5 - ba.time) / 100;', {}, /NaN.*first at 10 ms/],
    ['process = 2 * (ba.time >= 4320);', {}, /Clipping: 480 samples.*90 ms.*\+6.02 dBFS/],
    ['process = os.osc(440) <: _, *(-1);', {}, /cancels in mono/],
    ['process = 0.5;', { notes: [{ note: 60 }] }, /notes set nothing/],
    ['process = 0.5;', { input: { type: 'noise' } }, /no inputs/],
    ['process = _;', { input: { type: 'sine', hz: 30_000 } }, /aliases/],
  ])('%s with %j', async (code, take, warning) => {
    expect(await warningsOf(code, take)).toEqual([expect.stringMatching(warning)]);
  });

  test.each(['0', 'log(os.osc(1))', '1e30 * 1e8 * no.noise'])(
    'every number about %s is finite, however short the render',
    async (signal) => {
      const app = await openWith(`process = ${signal};`);
      for (const detail of ['light', 'metrics', 'wav']) {
        for (const durationMs of [0.001, 3, 1000]) {
          const reply = await app.render({ detail, durationMs });
          expect(JSON.stringify(reply)).not.toContain('null');
          expect(reply.channels.every((samples) => samples.every(Number.isFinite))).toBe(true);
        }
      }
    },
  );
});

test('it starts from the defaults, unless a preset or the live values are named', async () => {
  const app = await openWith('process = hslider("x", 0.125, 0, 1, 0.001);');
  const settings = {
    values: { '/dsp/x': { value: 0.25, init: 0.125 } },
    voices: null,
    presets: [{ name: 'loud', params: { '/dsp/x': 0.5, '/dsp/gone': 1 } }],
  };
  await app.store.commit((workspace) =>
    withChanges(workspace, [['settings', 'sketch.dsp', settings]]),
  );
  const valueOf = async (take) => (await app.render(take)).first[0];
  expect(await valueOf({})).toBe(0.125);
  expect(await valueOf({ preset: 'live' })).toBe(0.25);
  expect(await valueOf({ preset: 'loud' })).toBe(0.5);
  expect(await valueOf({ preset: 'loud', paramSetup: { x: 1 } })).toBe(1);
  await expect(valueOf({ preset: 'soft' })).rejects.toMatchObject(failure('not_found', '"soft"'));
});

describe('sounds', () => {
  test('a soundfile reads the sound of its name, as it is now', async () => {
    const app = await openWith('process = 0, 0 : soundfile("kit/a.wav", 1) : !, !, _;');
    await expect(app.render()).rejects.toMatchObject(failure('not_found', '"kit/a.wav"'));
    await app.addSound('a.wav', soundOf(0.25));
    const before = await app.render();
    await app.addSound('a.wav', soundOf(0.5));
    const after = await app.render();
    expect([before.first[0], after.first[0]]).toEqual([0.25, 0.5]);
    expect(after.path).not.toBe(before.path);
  });

  test('an input is a stored sound or a file', async () => {
    const app = await openWith('process = _;');
    await app.addSound('a.wav', soundOf(0.25));
    const files = { read: async () => soundOf(0.5) };
    const stored = await app.render({ input: { type: 'sound', name: 'a.wav' } });
    const onDisk = await app.render({ input: { type: 'file', path: 'b.wav' } }, { files });
    expect([stored.first[0], onDisk.first[0]]).toEqual([0.25, 0.5]);
    expect(onDisk.path).not.toBe(stored.path);
    await expect(app.render({ input: { type: 'sound' } })).rejects.toMatchObject(
      failure('invalid_args', 'needs a name'),
    );
  });
});
