import { expect, test } from 'vitest';
import { versionsByFile } from '../../../app/workspace/sessions';
import { openWithDisk, tinyWav } from './support';

const synth = (gain) => `import("my.lib"); process = level * ${gain};`;

async function twoTabs() {
  const paths = new Map([['/hit.wav', tinyWav(0.5)]]);
  const [theirs, ours] = [await openWithDisk(paths), await openWithDisk(paths)];
  let round = 0;
  const merge = async () => {
    const [since, path] = [`/${round}.zip`, `/${++round}.zip`];
    await theirs.call('export_workspace', { path });
    return ours.call('merge_workspace', { path, since });
  };
  return {
    theirs,
    ours,
    merge,
    names: () => [...versionsByFile(ours.store.workspace).keys()].sort(),
  };
}

test('a merge leaves the view and the order alone, and an empty one changes nothing', async () => {
  const { theirs, ours, merge } = await twoTabs();
  await ours.call('set_view', { view: 'run' });
  await ours.call('set_session_order', { order: 'usage' });
  const before = ours.store.get();
  await merge();
  expect(ours.store.get()).toBe(before);

  await theirs.call('submit', { filename: 'a.dsp', code: 'process = 1;' });
  await merge();
  expect(ours.store.workspace.head).toMatchObject({
    view: 'run',
    order: 'usage',
    selected: 'a.dsp',
  });
});

test('a later merge brings what is new, and what was deleted here stays deleted', async () => {
  const { theirs, ours, merge, names } = await twoTabs();
  await theirs.call('load', { path: '/hit.wav' });
  await theirs.call('submit', { filename: 'kept.dsp', code: 'process = 1;' });
  const { sha1 } = await theirs.call('submit', { filename: 'junk.dsp', code: 'process = 2;' });
  expect((await merge()).loaded).toEqual(['kept.dsp', 'junk.dsp', 'hit.wav']);
  await ours.call('delete_file', { filename: 'junk.dsp' });
  await ours.call('delete_sound', { name: 'hit.wav' });

  const preset = { name: 'Soft', params: {} };
  await theirs.set('kept.dsp', { presets: [preset] });
  await theirs.call('submit', { filename: 'new.dsp', code: 'process = 3;' });
  await theirs.call('set_session', { sha1 });
  await merge();
  expect([names(), ours.store.workspace.sounds.size]).toEqual([['kept.dsp', 'new.dsp'], 0]);
  expect(ours.store.workspace.settings.get('kept.dsp').presets).toEqual([preset]);
});

test('a changed patch keeps its renamed library, and a changed library brings its patch', async () => {
  const { theirs, ours, merge } = await twoTabs();
  await ours.call('submit', { filename: 'my.lib', code: 'level = 9;' });
  await theirs.call('submit', { filename: 'my.lib', code: 'level = 1;' });
  await theirs.call('submit', { filename: 'a.dsp', code: synth(1) });
  expect((await merge()).warnings).toEqual([expect.stringContaining('my 2.lib')]);

  await theirs.call('submit', { filename: 'a.dsp', code: synth(2) });
  await merge();
  expect(await ours.text('a.dsp')).toBe(synth(2).replace('my.lib', 'my 2.lib'));

  await theirs.call('submit', { filename: 'my.lib', code: 'level = 3;' });
  await merge();
  const { loaded } = await ours.call('merge_workspace', { path: '/3.zip', since: '/2.zip' });
  const [library, patch] = loaded;
  expect(await ours.text(library)).toBe('level = 3;');
  expect(await ours.text(patch)).toBe(synth(2).replace('my.lib', library));
});
