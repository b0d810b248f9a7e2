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
  for (let sampleRate = 8000; sampleRate < 8130; sampleRate++) {
    const { channels } = await renderWav(assistant, { durationMs: 1, sampleRate });
    expect(channels[0][0] * 100_000).toBeCloseTo(sampleRate, 2);
  }
});
