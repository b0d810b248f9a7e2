import { expect, test } from 'vitest';
import { tools } from '../../../shared/contract/tools';
import { songTools } from '../../../shared/contract/tools/songs';
import { actsOnPatch } from '../../../shared/contract/tools/tool';
import { openApp } from '../../support/app';

const patch = (level) => `process = hslider("level", ${level}, 0, 1, 0.01);`;
const told = expect.stringContaining(
  'Bot has changed the selection since your last call, to b.dsp',
);

/** Ada has submitted a.dsp, and then Bot b.dsp. */
async function withTwo(second = { name: 'Bot' }) {
  const app = await openApp();
  const as =
    (actor) =>
    (name, args = {}) =>
      app.call(name, args, { actor: { kind: 'assistant', ...actor } });
  const [ada, bot] = [as({ name: 'Ada', session: '1' }), as(second)];
  await ada('submit', { filename: 'a.dsp', code: patch(0.1) });
  await bot('submit', { filename: 'b.dsp', code: patch(0.2) });
  return { ...app, ada, bot };
}

test('with a filename, values, presets and voices are those of that patch, and the selection stays', async () => {
  const { ada, bot } = await withTwo();
  const filename = 'a.dsp';
  const take = { detail: 'light', durationMs: 50, preset: 'live', polyVoices: 0 };
  const replies = [
    await ada('set_run_params', { filename, params: { level: 0.5 } }),
    await ada('save_preset', { filename, name: 'Half' }),
    await ada('randomize_params', { filename, amount: 1, seed: 1 }),
    await ada('set_run_param', { filename, path: 'level', value: 0.9 }),
    await ada('recall_preset', { filename, name: 'Half' }),
    await ada('set_polyphony', { filename, voices: 3 }),
    await ada('get_polyphony', { filename }),
    await ada('get_run_params', { filename }),
  ];
  expect(replies.map((reply) => [reply.filename, reply.warnings])).toEqual(
    replies.map(() => [filename, undefined]),
  );
  expect(replies.slice(-2)).toMatchObject([
    { voices: 3 },
    { params: { '/dsp/level': 0.5 }, presets: ['Half'] },
  ]);
  const rendered = await ada('render_audio', { filename, ...take });
  expect([rendered.filename, rendered.render.peakDbFS]).toEqual([
    filename,
    expect.closeTo(-6.02, 1),
  ]);

  expect(await bot('get_run_params')).toMatchObject({
    filename: 'b.dsp',
    params: { '/dsp/level': 0.2 },
    presets: [],
  });
  expect((await bot('get_history', { limit: 1 })).steps).toMatchObject([
    { label: 'set 3 voices in a.dsp' },
  ]);
});

test('a patch that is not the active one cannot sound live, and the hint makes it so', async () => {
  const { ada } = await withTwo();
  const failure = await ada('get_spectrum', { filename: 'a.dsp' }).catch((thrown) => thrown);
  expect(failure).toMatchObject({
    code: 'conflict',
    message: expect.stringContaining('b.dsp, not a.dsp'),
  });
  await ada('set_session', JSON.parse(/\{.*\}/.exec(failure.hint)[0]));
  expect((await ada('get_spectrum', { filename: 'a.dsp' })).filename).toBe('a.dsp');
  await expect(ada('get_spectrum', { filename: 'c.dsp' })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('a call that relies on the selection is told, once, who has changed it', async () => {
  const { ada, bot, person } = await withTwo();
  await ada('get_history');
  await person('submit', { filename: 'b.dsp', code: patch(0.3) });
  expect(await ada('get_run_ui')).toMatchObject({ filename: 'b.dsp', warnings: [told] });
  expect((await ada('get_run_ui')).warnings).toBeUndefined();
  expect((await bot('get_run_ui')).warnings).toBeUndefined();

  const turn = async () => {
    await ada('submit', { filename: 'a.dsp', code: patch(0.1) });
    await bot('submit', { filename: 'b.dsp', code: patch(0.2) });
  };
  await turn();
  expect(await ada('set_run_params', { params: { level: 1 } })).toMatchObject({
    filename: 'b.dsp',
    warnings: [told],
  });
  await turn();
  await expect(ada('edit_code', { edits: [{ find: '0.1', replace: '0' }] })).rejects.toMatchObject({
    hint: told,
  });
  await turn();
  await ada('get_state');
  expect((await ada('get_run_ui')).warnings).toBeUndefined();
});

test.each([
  [{ name: 'Bot' }, 'Bot made that step (created b.dsp).'],
  [{ name: 'Ada', session: '2' }, 'Another session of Ada made that step'],
])("undo takes another's step only without `mine`, and then says so: %o", async (second, whose) => {
  const { ada, store } = await withTwo(second);
  const before = store.get();
  await expect(ada('undo', { mine: true })).rejects.toMatchObject({
    code: 'conflict',
    message: expect.stringContaining(whose),
  });
  expect(store.get()).toBe(before);
  expect((await ada('undo')).warnings).toEqual([expect.stringContaining(whose)]);
  expect(await ada('undo', { mine: true })).toEqual(
    expect.not.objectContaining({ warnings: expect.anything() }),
  );
  expect(store.workspace.versions.size).toBe(0);
});

test('every listed tool that replies about a patch can be told which', () => {
  const ofOtherThings = ['submit', 'load', 'remake', 'undo', 'redo', 'get_state', 'rename_file'];
  const untold = Object.entries(tools).filter(
    ([name, tool]) =>
      tool.listed !== 'never' &&
      'sha1' in tool.output.shape &&
      !actsOnPatch(tool) &&
      !name.endsWith('_session') &&
      !(name in songTools),
  );
  expect(untold.map(([name]) => name).sort()).toEqual(ofOtherThings.sort());
});
