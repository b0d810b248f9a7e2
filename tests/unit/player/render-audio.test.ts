import { describe, expect, test } from 'vitest';
import { withChanges } from '../../../app/workspace/changes';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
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
  const submit = (text) => app.call('submit', { code: `import("stdfaust.lib");\n${text}` });
  expect((await submit(code)).errors).toBe('');
  const render = async (take = {}, call = {}) => {
    const reply = await app.call('render_audio', { detail: 'wav', durationMs: 100, ...take }, call);
    const channels = reply.path ? readWav(written.get(reply.path)).channels : [];
    return { ...reply, channels, first: channels.map((samples) => samples[0]) };
  };
  const addSound = async (name, bytes) => {
    const row = await app.sounds.put(name, bytes);
    await app.store.commit((workspace) => withChanges(workspace, [['sounds', name, row]]));
  };
  return { ...app, submit, render, addSound };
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

  test.each([
    ['0', /silence/],
    ['log(os.osc(1))', /NaN.* at 0 ms/],
    ['1e30 * 1e8 * no.noise', /Clipping/],
  ])('every number about %s is finite, however short the render', async (signal, warning) => {
    const app = await openWith(`process = ${signal};`);
    for (const detail of ['light', 'metrics', 'wav']) {
      for (const durationMs of [0.001, 3, 1000]) {
        const reply = await app.render({ detail, durationMs });
        if (durationMs === 1000) expect(reply.warnings[0]).toMatch(warning);
        expect(JSON.stringify(reply)).not.toContain('null');
        expect(reply.channels.every((samples) => samples.every(Number.isFinite))).toBe(true);
      }
    }
  });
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

test.each(['single', 'double'])(
  'events land on their sample, in %s precision',
  async (precision) => {
    const app = await openWith('process = button("b");');
    const script = [{ atMs: 10, path: '/dsp/b', value: 1 }];
    expect((await app.render({ script, precision })).channels[0].indexOf(1)).toBe(480);
  },
);

test('a change to a library is heard, under a new fingerprint', async () => {
  const app = await openWith('process = 0;');
  const library = (hz) => app.call('submit', { filename: 'my.lib', code: `hz = ${hz};` });
  const render = () => app.render({ detail: 'metrics', durationMs: 500 });
  await library(440);
  await app.submit('import("my.lib");\nprocess = os.osc(hz) / 2 <: _, *(-1);');
  const before = await render();
  await library(880);
  const after = await render();
  // The channels cancel in mono, which must not hide the pitch.
  expect([before, after].map(({ content }) => Math.round(content.sustain.f0Hz))).toEqual([
    440, 880,
  ]);
  expect(after.render.sha1).toBe(before.render.sha1);
  expect(after.render.fingerprint).not.toBe(before.render.fingerprint);
});

test('an effect has its own gain, a broken one is an error, and none leaves no trace', async () => {
  const voice = 'process = hslider("gain", 0, 0, 1, 0.01) * button("gate");';
  const take = { notes: [{ note: 60, velocity: 0.5 }] };
  const app = await openWith(`${voice}\neffect = *(hslider("gain", 0.25, 0, 1, 0.01));`);
  expect((await app.render(take)).first[0]).toBe(0.125);
  expect((await app.submit(`${voice}\neffect = nope;`)).errors).toContain('nope');
  await app.submit(voice);
  expect(await app.render(take)).toMatchObject({ first: [0.5, 0.5], warnings: [] });
});
