import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { expect, test } from '../support/fixtures';
import { amplitudeAt } from '../support/tones';
import { readWav } from '../support/wav';

async function submit({ call }, code) {
  const { errors } = await call('submit', { code: `import("stdfaust.lib");\n${code}` });
  expect(errors).toBe('');
}

async function renderWav({ call }, take = {}) {
  const reply = await call('render_audio', { detail: 'wav', durationMs: 200, ...take });
  return { ...reply, ...readWav(await readFile(reply.path)) };
}

test('the three details describe one sine', async ({ assistant }) => {
  await submit(assistant, 'process = 0.5 * os.osc(440);');
  const render = (detail) => assistant.call('render_audio', { detail, durationMs: 1000 });
  const [light, metrics, wav] = await Promise.all(['light', 'metrics', 'wav'].map(render));
  expect(light.content.features).toMatchObject({ rmsDbQ: -9, crestDbQ: 3 });
  expect(metrics.content.sustain.f0Hz).toBeCloseTo(440, 0);
  expect(wav.render).toMatchObject({ peakDbFS: -6.02, rmsDbFS: -9.03, channels: 2 });
  expect([light, metrics, wav].flatMap(({ warnings }) => warnings)).toEqual([]);
  const served = await fetch(new URL(wav.url, assistant.sandbox.url));
  expect(Buffer.from(await served.arrayBuffer()).equals(await readFile(wav.path))).toBe(true);
});

test('events land on their sample, in either precision', async ({ assistant }) => {
  await submit(assistant, 'process = button("b");');
  const script = [{ atMs: 10, path: '/dsp/b', value: 1 }];
  for (const precision of ['single', 'double']) {
    const { channels } = await renderWav(assistant, { script, precision });
    expect(channels[0].indexOf(1)).toBe(480);
  }
});

test('an effect is fed a sine, or a file at another rate', async ({ assistant }) => {
  await submit(assistant, 'process = _*0.5;');
  const { render } = await renderWav(assistant, { input: { type: 'sine', levelDb: -6 } });
  expect(render.peakDbFS).toBeCloseTo(-12, 1);

  const path = join(assistant.sandbox.dir, 'a tone.wav');
  const tone = Float32Array.from({ length: 22_050 }, (_, i) => 0.5 * Math.sin((i * Math.PI) / 21));
  await writeFile(path, encodeWav([tone], 44_100, 'int24'));
  const { channels } = await renderWav(assistant, { input: { type: 'file', path } });
  expect(amplitudeAt(channels[0], 1050)).toBeCloseTo(0.25, 2);
});

test('a change to a library is heard, under a new fingerprint', async ({ assistant }) => {
  const library = (hz) => assistant.call('submit', { filename: 'my.lib', code: `hz = ${hz};` });
  const render = () => assistant.call('render_audio', { detail: 'metrics', durationMs: 500 });
  await library(440);
  await submit(assistant, 'import("my.lib");\nprocess = 0.5 * os.osc(hz);');
  const before = await render();
  await library(880);
  const after = await render();
  expect([before, after].map(({ content }) => Math.round(content.sustain.f0Hz))).toEqual([
    440, 880,
  ]);
  expect(after.render.sha1).toBe(before.render.sha1);
  expect(after.render.fingerprint).not.toBe(before.render.fingerprint);
});

test('silence and NaN give valid replies that say so', async ({ assistant }) => {
  for (const [signal, warning] of [
    ['0', /silence/],
    ['log(os.osc(1))', /NaN.* at 0 ms/],
  ]) {
    await submit(assistant, `process = ${signal};`);
    for (const detail of ['light', 'metrics', 'wav']) {
      const { warnings } = await assistant.call('render_audio', { detail, durationMs: 1000 });
      expect(warnings[0]).toMatch(warning);
    }
  }
});

test('channels that cancel in mono keep their pitch', async ({ assistant }) => {
  await submit(assistant, 'process = os.osc(440) <: _, *(-1);');
  const reply = await assistant.call('render_audio', { detail: 'metrics', durationMs: 500 });
  expect(reply.content.sustain.f0Hz).toBeCloseTo(440, 0);
  expect(reply.warnings).toEqual([expect.stringContaining('cancels in mono')]);
});

test('every one of eight outputs is kept', async ({ assistant }) => {
  await submit(assistant, 'process = par(i, 8, i / 8);');
  const { channels } = await renderWav(assistant);
  expect(channels.map((samples) => samples[0] * 8)).toEqual([0, 1, 2, 3, 4, 5, 6, 7]);
});

test('an effect has its own gain, a broken one is an error, and none leaves no trace', async ({
  assistant,
}) => {
  const voice = 'process = hslider("gain", 0, 0, 1, 0.01) * button("gate");';
  const take = { notes: [{ note: 60, velocity: 0.5 }] };
  await submit(assistant, `${voice}\neffect = *(hslider("gain", 0.25, 0, 1, 0.01));`);
  expect((await renderWav(assistant, take)).channels[0][0]).toBe(0.125);
  const broken = await assistant.call('submit', { code: `${voice}\neffect = nope;` });
  expect(broken.errors).toContain('nope');
  await submit(assistant, voice);
  const { channels, warnings } = await renderWav(assistant, take);
  expect([channels[0][0], warnings]).toEqual([0.5, []]);
});

test('each refusal names its cause, and the next call works', async ({ assistant }) => {
  const refusal = (take) =>
    assistant.fail('render_audio', { detail: 'light', durationMs: 100, ...take });
  const failure = (code, message) => ({ code, message: expect.stringContaining(message) });

  await submit(assistant, `process = 0, 0 : soundfile("s[url:{'kick.wav'}]", 1);`);
  expect(await refusal({})).toMatchObject(failure('not_found', 'kick.wav'));

  await submit(assistant, 'process = ba.time % int(hslider("n", 2, 0, 9, 1)) : @(4000000) + 0.5;');
  expect(await refusal({ paramSetup: { n: 0 } })).toMatchObject(failure('dsp_trap', '0 ms'));
  expect(await refusal({ paramSetup: { m: 0 } })).toMatchObject(failure('not_found', '/dsp/n'));
  expect(await refusal({ durationMs: 120_001 })).toMatchObject(failure('too_large', '120000'));
  expect(await refusal({ polyVoices: 64 })).toMatchObject(failure('too_large', '512 MiB'));
  expect((await renderWav(assistant)).channels[0][0]).toBe(0.5);
});

test('more players than a browser has memories for', async ({ assistant }) => {
  await submit(assistant, 'process = ma.SR / 100000;');
  for (let sampleRate = 8000; sampleRate < 8200; sampleRate++) {
    const { channels } = await renderWav(assistant, { durationMs: 1, sampleRate });
    expect(channels[0][0] * 100_000).toBeCloseTo(sampleRate, 2);
  }
});
