import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';
import {
  command,
  pitches,
  pitchesOf,
  recorded,
  spectrum,
  submit,
  synth,
  toneWav,
} from '../support/live';

// These tests share one headless tab.
test.beforeEach(async ({ assistant }) => {
  await assistant.call('run_audio', { state: 'off' });
  await assistant.call('set_input', { type: 'silence' });
});

const play = ({ call }) => call('run_audio', { state: 'on' });
const addTone = (client, name, hz) =>
  command(client, 'add_sound', { name, bytes: toneWav(hz).toString('base64') });

test('one sine has the same level, crest and pitch live and offline', async ({ assistant }) => {
  const { call } = assistant;
  await submit(assistant, 'process = os.osc(750) * 0.5;');
  expect((await spectrum(assistant)).warning).toContain('Audio is off');
  expect(await play(assistant)).toMatchObject({ state: 'on', runTransport: { action: 'start' } });
  const { audio, view } = await call('get_state');
  expect(audio).toBe('on');

  const live = await spectrum(assistant);
  const { content: offline } = await call('render_audio', { detail: 'light', durationMs: 500 });
  expect(live.features).toMatchObject({ rmsDbQ: -9, crestDbQ: 3 });
  expect(offline.features).toMatchObject({ rmsDbQ: -9, crestDbQ: 3 });
  expect([live.peaks[0].hz, offline.peaks[0].hz]).toEqual([750, 750]);
  expect(live.audioQuality.clickCount).toBe(0);

  const viewed = await call('get_view_content', { view: 'run' });
  expect(viewed).toMatchObject({ view: 'run', mime: 'application/json' });
  expect(pitchesOf(viewed.content)).toEqual([750]);
  await call('run_transport', { action: 'toggle' });
  expect(await call('get_state')).toMatchObject({ audio: 'off', view });
});

test('the tools describe a patch as soon as submit has answered', async ({ assistant }) => {
  const { call, fail } = assistant;
  await submit(assistant, 'process = os.osc(300) * 0.1;');
  await play(assistant);
  const code = 'process = os.osc(500) * (hslider("level", 1, 0, 8, 0.1) : hbargraph("m", 0, 9));';
  const { sha1 } = await submit(assistant, code);
  const [ui, params, heard] = await Promise.all([
    call('get_run_ui'),
    call('get_run_params'),
    pitches(assistant),
  ]);
  expect(JSON.stringify(ui)).toContain('/dsp/level');
  expect(params).toMatchObject({ sha1, params: { '/dsp/level': 1 } });
  expect(heard).toEqual([500]);

  const missing = await fail('set_run_param', { path: '/dsp/levle', value: 1 });
  expect(missing.code).toBe('not_found');
  expect(missing.message).toContain('Nearest: /dsp/level');
  expect((await call('set_run_param', { path: '/level', value: 999 })).value).toBe(8);
  const loud = await call('set_run_param_and_get_spectrum', { path: '/dsp/level', value: 4 });
  expect(loud.series.map(({ tMs }) => tMs)).toEqual([0, 80, 160, 240]);
  expect(loud.aggregate.summary.audioQuality.peakDbFSQ).toBe(12);
  expect((await call('get_run_params')).meters).toEqual({ '/dsp/m': 4 });

  await call('undo');
  expect((await spectrum(assistant)).audioQuality.peakDbFSQ).toBe(18);
});

test('a changed library swaps the sound, and a broken version does not', async ({ assistant }) => {
  const { call } = assistant;
  await call('submit', { filename: 'my.lib', code: 'hz = 440;' });
  const { filename, sha1 } = await submit(assistant, 'import("my.lib"); process = os.osc(hz) / 4;');
  await play(assistant);
  expect(await pitches(assistant)).toEqual([440]);
  await call('submit', { filename: 'my.lib', code: 'hz = 880;' });
  expect(await pitches(assistant)).toEqual([880]);

  const broken = { filename, code: 'process = oops;', persistOnSuccessOnly: false };
  await call('set_session', { sha1: (await call('submit', broken)).sha1 });
  const heard = await spectrum(assistant);
  expect(pitchesOf(heard)).toEqual([880]);
  expect(heard.warning).toContain(`last good one is live: ${filename}, ${sha1}`);
});

test('a swap keeps values and held notes, and leaves no gap', async ({ assistant }) => {
  const version = (n) => `
    declare version "${n}";
    process = button("gate") * hslider("level", 0.1, 0, 1, 0.01) * ${n} + _@${n * 100_000};`;
  const { filename } = await submit(assistant, version(1));
  await assistant.call('set_run_params', { params: { level: 0.25 } });
  await assistant.call('midi_note_on', { note: 60 });
  const samples = await recorded(assistant, () => submit(assistant, version(2), filename));
  expect([samples[0], samples.at(-1)]).toEqual([0.25, 0.5]);
  const steps = samples.subarray(1).map((sample, i) => sample - samples[i]);
  expect(steps.filter((step) => step < 0 || step > 0.001)).toHaveLength(0);
});

test('after the voices change, the next chord sounds', async ({ assistant }) => {
  const { call } = assistant;
  await submit(assistant, synth);
  await play(assistant);
  for (const voices of [4, 64]) {
    expect((await call('set_polyphony', { voices })).voices).toBe(voices);
    for (const note of [57, 69, 81]) await call('midi_note_on', { note, velocity: 0.3 });
    expect(await pitches(assistant)).toEqual([220, 440, 880]);
    await command(assistant, 'all_notes_off');
  }
  await call('undo');
  expect((await call('get_polyphony')).voices).toBe(4);
});

test('in mono the held note returns, and the pedal holds', async ({ assistant }) => {
  const { call } = assistant;
  const send = (...bytes) => command(assistant, 'send_midi', { bytes });
  await submit(assistant, synth);
  const struck = await call('midi_note_on_and_get_spectrum', { note: 69, maxFrames: 1 });
  expect(pitchesOf(struck.aggregate.summary)).toEqual([440]);
  const tapped = await call('midi_note_pulse_and_get_spectrum', { note: 81 });
  expect(pitchesOf(tapped.series[1].summary)).toEqual([880]);
  expect(pitchesOf(tapped.series[4].summary)).toEqual([440]);
  const released = await call('midi_note_off_and_get_spectrum', { note: 69, maxFrames: 1 });
  expect(released.aggregate.summary.peaks).toEqual([]);

  await call('run_audio', { state: 'off' });
  await send(0xb0, 64, 127);
  await call('midi_note_pulse', { note: 57, holdMs: 10 });
  expect(await pitches(assistant)).toEqual([220]);
  await send(0xb0, 64, 0);
  expect(await pitches(assistant)).toEqual([]);

  await call('midi_note_on', { note: 57 });
  await send(0x90, 57, 0);
  expect(await pitches(assistant)).toEqual([]);
  const pressed = await call('trigger_button_and_get_spectrum', { path: '/dsp/gate' });
  expect(pitchesOf(pressed.series[0].summary)).toEqual([200]);
  expect(pressed.series[4].summary.peaks).toEqual([]);
});

test('a button is held for exactly its time', async ({ assistant }) => {
  await submit(assistant, 'process = button("b") / 2;');
  const trigger = () => assistant.call('trigger_button', { path: '/dsp/b', holdMs: 25 });
  expect((await recorded(assistant, trigger)).filter((sample) => sample > 0)).toHaveLength(1200);
  expect((await assistant.call('get_run_params')).params).toEqual({ '/dsp/b': 0 });
});

test('a preset glides, and is one step', async ({ assistant }) => {
  const { call } = assistant;
  await submit(assistant, 'process = hslider("x", 0.5, 0, 1, 0.001);');
  await call('save_preset', { name: 'Half' });
  await call('set_run_params', { params: { x: 0 } });
  const samples = await recorded(assistant, async () => {
    await call('recall_preset', { name: 'Half', glideMs: 400 });
    await expect.poll(async () => (await call('get_run_params')).params['/dsp/x']).toBe(0.5);
  });
  const onTheWay = samples.filter((sample) => sample > 0 && sample < 0.5);
  expect(Math.abs(onTheWay.length - 19_200)).toBeLessThanOrEqual(128);
  expect(onTheWay[9600]).toBeCloseTo(0.25, 2);
  expect((await call('undo')).label).toBe('recalled the preset Half');
});

for (const [fault, expression, message] of [
  ['NaN', 'os.osc(440) * sqrt(x - 1) / 4', 'NaN'],
  ['a trap', 'os.osc(440) / 4 + (7 % int(x)) / 1000', 'The patch stopped'],
]) {
  test(`${fault} mutes, says so and recovers`, async ({ assistant }) => {
    await submit(assistant, `x = hslider("x", 2, 0, 2, 1); process = ${expression};`);
    const set = (value) => assistant.call('set_run_param_and_get_spectrum', { path: '/x', value });
    const { summary } = (await set(0)).aggregate;
    expect(summary.peaks).toEqual([]);
    expect(summary.warning).toContain(message);
    await set(2);
    await expect.poll(async () => (await spectrum(assistant)).warning).toBeUndefined();
    expect(await pitches(assistant)).toEqual([440]);
  });
}

test('an effect is fed a signal, a sound or a file', async ({ assistant }) => {
  const { call, fail, sandbox } = assistant;
  await submit(assistant, 'process = _ * 0.5;');
  expect((await play(assistant)).warnings.join()).toContain('set_input');
  await call('set_input', { input: { type: 'sine', hz: 1000, levelDb: -6 } });
  expect((await spectrum(assistant)).audioQuality.peakDbFSQ).toBe(-12);

  writeFileSync(join(sandbox.dir, 'tone.wav'), toneWav(700));
  await call('set_input', { input: { type: 'file', path: 'tone.wav', levelDb: -20 } });
  const fromFile = await spectrum(assistant);
  expect([pitchesOf(fromFile), fromFile.audioQuality.peakDbFSQ]).toEqual([[700], -26]);

  expect((await fail('set_input', { type: 'sound', name: 'loop.wav' })).code).toBe('not_found');
  await addTone(assistant, 'loop.wav', 600);
  await call('set_input', { type: 'sound', name: 'loop.wav' });
  expect(await pitches(assistant)).toEqual([600]);
  await call('delete_sound', { name: 'loop.wav' });
  await expect.poll(async () => (await call('get_state')).input).toEqual({ type: 'silence' });
  expect(await pitches(assistant)).toEqual([]);
});

test('soundfiles play live and offline, in voices and in effect', async ({ assistant }) => {
  const { call, fail } = assistant;
  await addTone(assistant, 'a.wav', 500);
  await submit(
    assistant,
    `declare options "[nvoices:2]";
    loop(file) = 0, ba.time % 4800 : file : !, !, _;
    process = loop(soundfile("a[url:{'a.wav'}]", 1)) * button("gate") / 2;
    effect = + (loop(soundfile("b[url:{'b.wav'}]", 1)) / 2);`,
  );
  const missing = await fail('midi_note_on', { note: 60 });
  expect(missing.code).toBe('not_found');
  expect(missing.message).toContain('b.wav');

  await addTone(assistant, 'b.wav', 1500);
  await call('midi_note_on', { note: 60 });
  expect(await pitches(assistant)).toEqual([500, 1500]);
  const offline = await call('render_audio', {
    detail: 'light',
    durationMs: 500,
    notes: [{ note: 60 }],
  });
  expect(pitchesOf(offline.content)).toEqual([500, 1500]);

  await addTone(assistant, 'a.wav', 900);
  expect(await pitches(assistant)).toEqual([900, 1500]);
  await call('undo');
  expect(await pitches(assistant)).toEqual([500, 1500]);
});

test('stopping audio ends a capture that is under way', async ({ assistant }) => {
  await submit(assistant, synth);
  const capture = assistant.fail('midi_note_on_and_get_spectrum', { note: 69, settleMs: 5000 });
  await expect.poll(() => pitches(assistant)).toEqual([440]);
  await assistant.call('run_audio', { state: 'off' });
  expect((await capture).message).toContain('Audio was turned off');
  await play(assistant);
  expect(await pitches(assistant)).toEqual([]);
});

test('recalling a preset leaves held notes at their pitch', async ({ assistant }) => {
  const { call } = assistant;
  await submit(assistant, synth);
  await call('save_preset', { name: 'Plain' });
  for (const voices of [0, 4]) {
    await call('set_polyphony', { voices });
    await call('midi_note_on', { note: 69 });
    await call('recall_preset', { name: 'Plain' });
    expect(await pitches(assistant)).toEqual([440]);
  }
});
