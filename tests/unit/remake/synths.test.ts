import { expect, test } from 'vitest';
import { writePartialsCode } from '../../../shared/engine/remake/partials-code';
import { synths, writeSynthCode } from '../../../shared/engine/remake/synths';
import { openApp } from '../../support/app';
import { kick, record } from '../../support/instruments';

const hints = {
  attackS: 0.005,
  decayS: 2,
  sustain: 0.5,
  releaseS: 0.2,
  centroidHz: 800,
  rootHz: 261.63,
  toneHz: 60,
  glideOctaves: 1,
};

test.each(Object.keys(synths))('the %s synth is clean over four octaves', async (synth) => {
  const { call } = await openApp();
  const code = writeSynthCode({ synth, name: 'a.wav', velocity: 0.8, hints, values: {} });
  const { report } = await call('submit', { code, listen: true });
  expect(report.issues.filter(({ severity }) => severity !== 'info')).toEqual([]);
  const { failures } = await call('scan_notes', { from: 36, to: 84, step: 24, image: false });
  expect(failures.filter(({ kind }) => synth !== 'drum' || kind !== 'out_of_tune')).toEqual([]);
});

test('the drum synth finds the tuning and the sweep of a kick', async () => {
  const { call, texts } = await openApp();
  const files = { read: async () => record(kick, 0.3) };
  const reply = await call('remake', { path: '/k.wav', model: 'classic', image: false }, { files });
  expect(reply).toMatchObject({ status: 'done', model: 'classic' });
  const code = await texts.get(reply.sha1);
  const valueOf = (name) => Number(new RegExp(`^${name} .*?", ([\\d.]+)`, 'm').exec(code)[1]);
  expect(Math.abs(valueOf('tune') - 50)).toBeLessThan(4);
  expect(Math.abs(valueOf('sweep') - Math.log2(170 / 50))).toBeLessThan(0.4);
});

test('a run of harmonics stays finite where its closed form is 0 over 0', async () => {
  const rows = [{ kind: 'harmonics', first: 500, last: 509, levels: [-20, -20] }];
  const facts = { isPitched: true, isHeld: true, releaseS: 0.1, noiseQ: 2, vibrato: null };
  const model = { ...facts, rootHz: 23, timesS: [0, 1], rows, bendCents: [0, 0] };
  const code = writePartialsCode([{ name: 'a', velocity: 0.8, model }]);
  const { call } = await openApp();
  // At this pitch, the phase passes the middle of its cycle exactly.
  await call('submit', { code: code.replace(/^freq = .*/m, 'freq = ma.SR / 2048;') });
  const { issues, truePeakDb } = await call('listen', { durationMs: 500, image: false });
  expect(issues.map(({ kind }) => kind)).not.toContain('non_finite');
  // Ten sines at -20 dB meet in a peak of nearly 1, and the volume is -12 dB.
  expect(Math.abs(truePeakDb + 12)).toBeLessThan(1);
});
