import { beforeEach, expect, test, vi } from 'vitest';
import { openApp } from '../../support/app';

const code = (cutoff = 500) => `
  process = hslider("cutoff[scale:log][midi:ctrl 74]", ${cutoff}, 10, 10000, 1)
    + hslider("q", 1, 0, 8, 0.1) + nentry("wave[style:menu{'a':0;'b':3;'c':10}]", 0, 0, 10, 1)
    + hslider("secret[hidden:1]", 0, 0, 1, 0.1) + hslider("freq", 440, 20, 900, 1) * button("gate");`;

let app;
beforeEach(async () => {
  app = await openApp({
    decode: async () => ({ sampleRate: 48_000, channels: [new Float32Array(480)] }),
  });
  await app.call('submit', { code: code(), filename: 'a.dsp' });
  await app.call('get_run_params', {});
  return app.close;
});

const values = async () => (await app.call('get_run_params', {})).params;
const steps = async () => (await app.call('get_history', {})).steps.map(({ label }) => label);
const failure = (name, args) => app.call(name, args).catch((thrown) => thrown);

test('a drag is heard at once, and is one step when it is dropped', async () => {
  const { version } = app.store.get();
  for (const q of [2, 3, 4]) await app.person('move_params', { params: { q }, phase: 'drag' });
  expect((await values())['/dsp/q']).toBe(4);
  expect(app.store.get().version).toBe(version);
  await app.person('move_params', { phase: 'drop' });
  expect((await app.call('undo', {})).label).toBe('set q to 4');
  expect((await values())['/dsp/q']).toBe(1);
});

test('a controller is stored once at rest, with audio off too, and not a drag under way', async () => {
  await app.person('move_params', { params: { q: 5 }, phase: 'drag' });
  await Promise.all([0, 60, 127].map((at) => app.person('send_midi', { bytes: [0xb0, 74, at] })));
  expect((await values())['/dsp/cutoff']).toBe(10_000);
  await vi.waitFor(async () => expect(await steps()).toHaveLength(2), 20_000);
  expect((await steps())[0]).toBe('set cutoff to 10000');
});

test('a nudge stays with its patch when another is selected before it rests', async () => {
  const first = app.app.live.patch.get().sha1;
  const { sha1 } = await app.call('submit', { code: code(600), filename: 'b.dsp' });
  await values();
  await app.person('move_params', { params: { q: 7 } });
  await app.call('set_session', { sha1: first });
  expect((await values())['/dsp/q']).toBe(1);
  await app.call('set_session', { sha1 });
  expect((await values())['/dsp/q']).toBe(7);
});

test('values last across versions and a rename, unless their default changes', async () => {
  await app.call('set_run_params', { params: { cutoff: 900, q: 3 } });
  await app.call('submit', { code: code(700), filename: 'a.dsp' });
  await app.call('rename_file', { filename: 'a.dsp', to: 'b.dsp' });
  expect(await values()).toMatchObject({ '/dsp/cutoff': 700, '/dsp/q': 3 });
  await app.call('delete_file', { filename: 'b.dsp' });
  expect((await failure('get_run_params', {})).code).toBe('not_found');
});

test('what is refused, changes nothing or presses a button makes no step', async () => {
  const { version } = app.store.get();
  expect((await failure('set_run_params', { params: { q: 2, nope: 1 } })).code).toBe('not_found');
  expect((await failure('trigger_button', { path: 'q' })).hint).toContain('/dsp/gate');
  expect((await failure('set_input', {})).code).toBe('invalid_args');
  await app.call('set_run_params', { params: { q: 1, gate: 1 } });
  await app.call('set_polyphony', { voices: 0 });
  expect(await values()).toMatchObject({ '/dsp/q': 1, '/dsp/gate': 1 });
  expect(app.store.get().version).toBe(version);
});

test('setting what each note sets anew is warned of', async () => {
  const warningsOf = async (params) => (await app.call('set_run_params', { params })).warnings;
  expect(await warningsOf({ q: 2, freq: 100 })).toEqual([
    expect.stringContaining('Each note sets /dsp/freq anew'),
  ]);
  expect(await warningsOf({ q: 3, gate: 1 })).toBeUndefined();
});

test('a tool that acts on the last good version says so', async () => {
  const broken = { code: 'process = oops;', filename: 'a.dsp', persistOnSuccessOnly: false };
  await app.call('set_session', { sha1: (await app.call('submit', broken)).sha1 });
  for (const [name, args] of [
    ['get_run_params', {}],
    ['get_polyphony', {}],
    ['set_run_param', { path: 'q', value: 2 }],
    ['set_run_params', { params: { q: 3 } }],
  ]) {
    expect((await app.call(name, args)).warnings, name).toEqual([
      expect.stringContaining('the last good one is live'),
    ]);
  }
});

test('a value that cannot be stored goes back', async () => {
  app.disk.log.full = true;
  expect((await failure('set_run_param', { path: 'q', value: 2 })).code).toBe('storage_full');
  expect((await values())['/dsp/q']).toBe(1);
});

test('presets are saved, replaced, recalled and deleted', async () => {
  const name = '<script>"';
  await app.call('save_preset', { name });
  await app.call('set_run_params', { params: { q: 6 } });
  expect((await app.call('save_preset', { name })).params).not.toHaveProperty('/dsp/gate');
  expect((await app.call('get_run_params', {})).presets).toEqual([name]);
  expect((await app.call('recall_preset', { name: 'default' })).params['/dsp/q']).toBe(1);
  await app.call('recall_preset', { name, glideMs: 5000 });
  expect((await values())['/dsp/q']).toBe(6);
  await app.call('delete_preset', { name });
  expect((await failure('recall_preset', { name })).code).toBe('not_found');
  expect((await failure('save_preset', { name: 'live' })).code).toBe('invalid_args');
});

test('random values are seeded, lie on their own scale, and leave what notes set', async () => {
  const draw = async (amount, seed) => {
    await app.call('recall_preset', { name: 'default' });
    return (await app.call('randomize_params', { amount, seed })).params;
  };
  expect(await draw(0, 1)).toEqual({ '/dsp/cutoff': 500, '/dsp/q': 1, '/dsp/wave': 0 });
  expect(await draw(1, 7)).toEqual(await draw(1, 7));
  const draws = [];
  for (let seed = 0; seed < 101; seed++) draws.push(await draw(1, seed));
  expect(new Set(draws.map((params) => params['/dsp/wave']))).toEqual(new Set([0, 3, 10]));
  // The middle of 10 to 10,000 is 316 on a log scale, and 5,005 on a linear one.
  const median = draws.map((params) => params['/dsp/cutoff']).sort((a, b) => a - b)[50];
  expect(Math.abs(Math.log10(median / 316))).toBeLessThan(0.4);
});

test('adding and deleting a sound are steps', async () => {
  const sounds = [{ name: 'a.wav', durationMs: 10, channels: 1 }];
  await app.person('add_sound', { name: 'a.wav', bytes: new Uint8Array(8) });
  expect(await app.call('delete_sound', { name: 'a.wav' })).toEqual({ sounds: [] });
  await app.call('undo', {});
  expect(await app.call('list_sounds', {})).toEqual({ sounds });
  expect((await failure('add_sound', { name: 'b.wav', bytes: '!' })).message).toContain('base64');
  expect((await failure('add_sound', { name: '../b.wav', bytes: '' })).code).toBe('invalid_args');
});

test('each five seconds of playing count as a use', async () => {
  const { live } = app.app;
  const score = () => app.store.workspace.usage.get(live.patch.get().sha1).score;
  const before = score();
  const later = vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 5000);
  live.clock.set(10 * 48_000);
  live.transport.audio.set('on');
  live.clock.set(14 * 48_000);
  await app.store.commit((workspace) => workspace);
  expect(score()).toBe(before);
  live.clock.set(15 * 48_000);
  await app.store.commit((workspace) => workspace);
  expect(score()).toBe(before + 1);
  later.mockRestore();
});
