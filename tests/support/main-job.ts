import { readFile, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { expect } from '@playwright/test';
import type { Sandbox } from './sandbox';
import { amplitudeAt, hzOf } from './tones';
import { readWav } from './wav';

const library = `import("stdfaust.lib");
pipe(freq, gate) = os.osc(freq) * en.asr(0.005, 1, 0.05, gate);
`;

const synth = `declare options "[midi:on][nvoices:8]";
import("organ.lib");
freq = hslider("freq", 440, 20, 4000, 0.01);
gain = hslider("gain", 0.5, 0, 1, 0.01);
process = pipe(freq, button("gate")) * gain;
effect = *(hslider("volume", 0.5, 0, 1, 0.01)) <: _, _;
`;

const chord = [60, 64, 67];
const notes = chord.map((note) => ({ atMs: 0, note, velocity: 0.5, holdMs: 1000 }));
const take = { detail: 'wav', durationMs: 1000, notes } as const;

/** An assistant renders a chord, and after a restart gets the same bytes. */
export async function runMainJob(sandbox: Sandbox): Promise<void> {
  const first = await sandbox.mcp();
  await first.call('submit', { filename: 'organ.lib', code: library });
  const { sha1, errors } = await first.call('submit', { filename: 'organ.dsp', code: synth });
  expect(errors).toBe('');

  const { path, render, warnings } = await first.call('render_audio', take);
  const name = `${sha1.slice(0, 8)}-${render.fingerprint}.wav`;
  expect([path, warnings]).toEqual([join(sandbox.dir, 'faustcode-renders', name), []]);
  const bytes = await readFile(path);
  const { bitDepth, sampleRate, channels } = readWav(bytes);
  expect([bitDepth, sampleRate]).toEqual(['32f', 48_000]);
  expect(channels.map(({ length }) => length)).toEqual([48_000, 48_000]);
  for (let note = 48; note <= 84; note++) {
    const level = chord.includes(note) ? 0.25 : 0;
    expect(amplitudeAt(channels[0], hzOf(note)), `note ${note}`).toBeCloseTo(level, 2);
  }

  await first.close();
  await rm(path);
  const second = await sandbox.mcp();
  expect(await second.call('get_state')).toMatchObject({ sha1, filename: 'organ.dsp' });
  const again = await second.call('render_audio', take);
  expect(again.path).toBe(path);
  expect((await readFile(path)).equals(bytes)).toBe(true);
}
