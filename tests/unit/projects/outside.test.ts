import { expect, test } from 'vitest';
import { bar, record } from '../../support/instruments';
import { setUp } from './support';

test('a patch or a song that starts to use a file outside its folder is told so, once', async () => {
  const { call, open, submit, edit } = await setUp({ 'a.dsp': 'process = 0;' });
  await call('submit', { filename: 'gain.lib', code: 'gain = 0.5;' });
  await call('submit', { filename: 'loose.dsp', code: 'process = button("gate") / 9;' });
  await open();
  const { warnings } = await submit('a.dsp', 'import("gain.lib"); process = gain;');
  expect(warnings.join()).toContain('synth/a.dsp uses gain.lib from outside its project');
  expect((await edit('a.dsp', '= gain', '= gain / 2')).warnings.join()).not.toContain('outside');

  await call('new_song', { filename: 'synth/b.song' });
  const part = await call('set_drum_pattern', { track: 'a', patch: 'loose.dsp', steps: 'x' });
  expect(part.warnings.join()).toContain('synth/b.song uses loose.dsp from outside');
});

test('the remake of a recording in an open folder is written there', async () => {
  const { call, open, path, list } = await setUp({
    'takes/bar.wav': record(bar(220), 0.3, 22_050),
  });
  await open();
  await call('remake', { path: path('takes/bar.wav'), model: 'partials', image: false });
  expect(list()).toEqual(['bar.dsp', 'takes/bar.wav']);
});
