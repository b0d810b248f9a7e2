import { expect, test } from 'vitest';
import { openApp } from '../../support/app';

const lines = ({ activity }) =>
  activity.get().map(({ actor, text, times }) => `${actor.name} ${text} ×${times}`);

test('each command is told once, by its step or in words, and noise is left out', async () => {
  const app = await openApp();
  const { sha1, filename } = await app.call('submit', { code: 'process = 0;' });
  await app.person('set_draft', { sha1, filename, text: 'process = ' });
  await app.person('set_draft', { sha1, filename, text: null });
  await app.person('set_view', { view: 'svg' });
  await app.call('get_view_content', { view: 'dsp' });
  await app.call('get_view_content', { view: 'dsp' });
  await app.call('submit', { code: 'process = ;' });
  await app.call('redo', {}).catch(() => undefined);
  await app.person('undo', {});
  await app.person('redo', {});
  expect(lines(app)).toEqual([
    'You redid “created sketch.dsp” ×1',
    'You undid “created sketch.dsp” ×1',
    'Test client tried redo: There is nothing to redo. ×1',
    expect.stringMatching(/^Test client tried code for sketch.dsp that does not compile: ./),
    'Test client read the code ×2',
    'Test client created sketch.dsp ×1',
  ]);

  await app.close();
  expect(lines(await openApp({ disk: app.disk }))).toEqual(['Test client created sketch.dsp ×1']);
});
