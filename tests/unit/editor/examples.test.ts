import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { loadPatch } from '../../../app/services/patch';
import index from '../../../public/examples/index.json';
import { openApp } from '../../support/app';

const folder = new URL('../../../public/examples/', import.meta.url);
const filenames = readdirSync(folder).filter((name) => name.endsWith('.dsp'));

async function open(filename: string) {
  const opened = await openApp();
  const code = readFileSync(new URL(filename, folder), 'utf8');
  const submitted = await opened.call('submit', { filename, code });
  expect(submitted).toMatchObject({ errors: '', warnings: [], outputs: 2 });
  return { ...opened, submitted, patch: await loadPatch(opened.app, {}, {}) };
}

test('the index lists every example but the first-visit patch', () => {
  const listed = index.map(({ filename }) => filename);
  expect([...listed, 'welcome.dsp', 'index.json'].sort()).toEqual(readdirSync(folder).sort());
});

test.each(filenames)('%s sounds, at a sensible level and with no fault', async (filename) => {
  const { call, submitted, patch } = await open(filename);
  const isEffect = index.some((entry) => entry.filename === filename && entry.kind === 'effect');
  expect(submitted.inputs).toBe(isEffect ? 2 : 0);

  const report = await call('listen', { image: false });
  expect(report.issues).toEqual([]);
  expect(report.loudnessLufs).toBeGreaterThan(-26);
  expect(report.truePeakDb).toBeLessThan(-3);

  const turnedUp = patch.controls.filter(({ role }) => !role).map(({ path, max }) => [path, max]);
  const loudest = await call('listen', { paramSetup: Object.fromEntries(turnedUp), image: false });
  expect(loudest.truePeakDb, 'every control at its maximum').toBeLessThan(0);

  if (patch.voices === 0) return;
  const notes = [48, 55, 60, 64, 67].map((note) => ({ atMs: 0, note, velocity: 1, holdMs: 900 }));
  const chord = await call('listen', { notes, durationMs: 1000, image: false });
  expect(chord.truePeakDb, 'five notes at full velocity').toBeLessThan(0);
});

test.each(['epiano.dsp', 'harp.dsp', 'marimba.dsp'])('%s is in tune', async (filename) => {
  const { call } = await open(filename);
  for (const [note, hz] of [
    [45, 110],
    [81, 880],
  ] as const) {
    const notes = [{ atMs: 0, note, velocity: 0.8, holdMs: 500 }];
    const { f0Hz } = await call('listen', { notes, durationMs: 500, image: false });
    expect(Math.abs(1200 * Math.log2(f0Hz! / hz))).toBeLessThan(3);
  }
});
