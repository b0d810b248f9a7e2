import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openApp } from '../support/app';

const page = readFileSync('docs/guide/first-sound.md', 'utf8');

test('the patches of the first page of the guide sound as it says', async () => {
  const { call } = await openApp();
  const faultsOf = async (code) => {
    await call('submit', { filename: 'mine.dsp', code });
    const report = await call('listen', { image: false });
    return report.issues.map(({ kind }) => kind);
  };
  const [tune] = /notes = .*/.exec(page);
  const chimes = readFileSync('public/examples/welcome.dsp', 'utf8').split('\n');
  expect(chimes[3]).toMatch(/^notes = /);
  expect(await faultsOf(chimes.with(3, tune).join('\n'))).toEqual([]);

  const [, synth] = /```faust\n([^]*?)```/.exec(page);
  expect(await faultsOf(synth)).toEqual([]);
  expect(await faultsOf(synth.replace('0.25', '3'))).toContain('clipping');
});
