import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { expect, test } from '../support/fixtures';
import { plant } from '../support/sharing';
import { amplitudeAt } from '../support/tones';
import { readWav } from '../support/wav';

const patch = `import("stdfaust.lib");\nimport("parts/pitch.lib");\n// Café 音色\nprocess = os.osc(pitch) * hslider("Stärke", 0.5, 0, 1, 0.01);\n`;
const take = { detail: 'wav', durationMs: 200, preset: 'live' } as const;

test('an untidy project loads as the clean one, saves, and loads again', async ({
  assistant: { call, fail, sandbox },
}) => {
  const click = encodeWav([new Float32Array(4800).fill(0.25)], 48_000);
  plant(sandbox.dir, {
    'my songs/Synth One.DSP': Buffer.from(`\uFEFF${patch.replaceAll('\n', '\r\n')}`, 'utf16le'),
    'my songs/parts/pitch.lib': Buffer.from('// é\npitch = 660;\n', 'latin1'),
    'my songs/sampler.dsp': `import("../outside.lib"); import("linked.lib"); process = x, y : soundfile("s[url:{'kit/hit.wav'}]", 1) : !, !, _;`,
    'my songs/kit/hit.wav': click,
    'outside.lib': 'x = 0;',
    'far/real.lib': 'y = 1;',
  });
  const loaded = await call('load', { path: 'my songs/Synth One.DSP' });
  expect(loaded).toMatchObject({ errors: '', loaded: ['Synth One.dsp', 'parts/pitch.lib'] });
  expect((await call('get_view_content', { view: 'dsp' })).content).toBe(patch);

  const saved = await call('save', { path: 'out/synth', durationMs: 500, stems: true });
  const file = (ending) => readFileSync(saved.files.find((path) => path.endsWith(ending)));
  expect(file('.dsp').toString()).toBe(patch);
  expect(amplitudeAt(readWav(file('One.wav')).channels[0], 660)).toBeCloseTo(0.5, 2);
  expect(readWav(file('.out1.wav')).bitDepth).toBe('24');
  expect(JSON.parse(file('.report.json').toString()).f0Hz).toBeCloseTo(660, 0);
  expect((await call('save', { path: 'out/synth', durationMs: 100 })).audio).toBe('written');
  expect(() => file('.out1.wav')).toThrow('ENOENT');
  expect((await call('load', { path: 'out/synth' })).sha1).toBe(loaded.sha1);
  expect((await fail('save', { path: 'my songs' })).code).toBe('conflict');
  expect((await fail('load', { path: 'nowhere.dsp' })).code).toBe('not_found');

  // Windows lets only some users make a link.
  if (process.platform === 'win32') plant(sandbox.dir, { 'my songs/linked.lib': 'y = 1;' });
  else symlinkSync('../far/real.lib', join(sandbox.dir, 'my songs/linked.lib'));
  const reaching = await call('load', { path: 'my songs/sampler.dsp' });
  expect(reaching.files).toContainEqual(expect.stringMatching(/\/outside.lib$/));
  expect((await call('render_audio', take)).render.peakDbFS).toBeCloseTo(-12.04, 1);
});

test('a save during a job writes its source at once, and the audio of that source after', async ({
  assistant: { call, sandbox },
}) => {
  const tone = (hz) =>
    `import("stdfaust.lib"); process = os.osc(${hz}) * hslider("level", 0.5, 0, 1, 0.001);`;
  await call('submit', { filename: 'job.dsp', code: tone(500) });
  // No level reaches both goals, so the search goes on until it is stopped.
  const goals = { loudnessLufs: -30, f0Hz: 100 };
  expect((await call('evolve', { goals, maxEvaluations: 1_000_000, waitMs: 0 })).status).toBe(
    'running',
  );

  const file = (name) => join(sandbox.dir, 'during', name);
  expect((await call('save', { path: 'during', durationMs: 300 })).audio).toBe('pending');
  expect(readFileSync(file('job.dsp'), 'utf8')).toBe(tone(500));
  await call('submit', { filename: 'job.dsp', code: tone(900) });
  expect(existsSync(file('job.wav'))).toBe(false);

  await call('cancel_job');
  await expect.poll(() => existsSync(file('job.report.json'))).toBe(true);
  expect(readFileSync(file('job.dsp'), 'utf8')).toBe(tone(500));
  expect(amplitudeAt(readWav(readFileSync(file('job.wav'))).channels[0], 500)).toBeCloseTo(0.5, 2);
});
