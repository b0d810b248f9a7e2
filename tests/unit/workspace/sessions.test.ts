import { createHash } from 'node:crypto';
import { afterEach, expect, test, vi } from 'vitest';
import { openApp } from '../../support/app';

const constant = (n) => `process = ${n};`;
const sha1 = (text) => createHash('sha1').update(text, 'utf8').digest('hex');
const listed = async (call, args = {}) =>
  (await call('list_sessions', args)).sessions.map((session) => session.sha1);

async function withThree() {
  const app = await openApp();
  for (const n of [1, 2, 3]) await app.call('submit', { code: constant(n) });
  return { ...app, ids: [1, 2, 3].map((n) => sha1(constant(n))) };
}

afterEach(() => vi.useRealTimers());

test('a session is named by the SHA-1 of its UTF-8, and comes back as it went in', async () => {
  const { call, close, disk } = await openApp();
  const code = '\uFEFF// café 音\r\nprocess = 1;\r\n';
  expect(await call('submit', { code })).toMatchObject({
    sha1: sha1(code),
    filename: 'sketch.dsp',
    errors: '',
    persisted: true,
  });
  await close();
  const reopened = await openApp({ disk });
  expect((await reopened.call('get_view_content', { view: 'dsp' })).content).toBe(code);
});

test('code that does not compile is stored only when asked, and its errors can be read', async () => {
  const { call, store } = await withThree();
  const before = store.get();
  const refused = await call('submit', { code: 'process = ;' });
  expect(refused).toMatchObject({ persisted: false, errors: expect.stringContaining('syntax') });
  expect(store.get()).toBe(before);
  expect((await call('get_errors', { sha1: refused.sha1 })).errors).toBe(refused.errors);

  await call('submit', { code: 'process = ;', persistOnSuccessOnly: false });
  expect((await call('get_session', {})).sha1).toBe(refused.sha1);
  await expect(call('get_run_ui', {})).rejects.toMatchObject({ code: 'compile_error' });
  expect(await call('edit_code', { edits: [{ find: '= ;', replace: '= 9;' }] })).toMatchObject({
    sha1: sha1(constant(9)),
  });
});

test('submitting the current text again raises no version and makes no step', async () => {
  const { call, store } = await withThree();
  const { version } = store.get();
  expect((await call('submit', { code: constant(3) })).version).toBe(version);
  expect((await call('get_history', {})).total).toBe(3);
});

test('an earlier text that is submitted again is listed at the top, and undo puts it back', async () => {
  const { call, ids } = await withThree();
  await call('submit', { code: constant(1) });
  expect(await listed(call)).toEqual([ids[0], ids[2], ids[1]]);
  expect((await call('undo', {})).sha1).toBe(ids[2]);
  expect(await listed(call)).toEqual(ids.toReversed());
});

test('previous stays at the bottom, and next passes through the empty slot', async () => {
  const { call, ids } = await withThree();
  const path = [];
  for (const way of ['prev', 'prev', 'prev', 'next', 'next', 'next', 'prev', 'next', 'next']) {
    path.push((await call(`${way}_session`, {})).sha1);
  }
  const [bottom, middle, top] = ids;
  expect(path).toEqual([middle, bottom, bottom, middle, top, null, top, null, bottom]);
});

test('usage rises on selection, at most once in 700 ms, and orders the list', async () => {
  const { call, ids, store } = await withThree();
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 1000 });
  for (const waitMs of [0, 699, 1]) {
    vi.advanceTimersByTime(waitMs);
    await call('set_session', { sha1: ids[0] });
  }
  const { version } = store.get();
  vi.advanceTimersByTime(700);
  await call('set_session', { sha1: ids[0] });
  expect(store.get().version).toBe(version);

  await call('set_session_order', { order: 'usage' });
  const { sessions } = await call('list_sessions', {});
  expect(sessions.map((session) => [session.sha1, session.usage_score])).toEqual([
    [ids[0], 4],
    [ids[2], 1],
    [ids[1], 1],
  ]);
});

test('stepping through the usage order reaches the bottom although each step scores', async () => {
  const { call, ids } = await withThree();
  await call('set_session_order', { order: 'usage' });
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 1000 });
  expect((await call('prev_session', {})).sha1).toBe(ids[1]);
  expect((await call('prev_session', {})).sha1).toBe(ids[0]);
});

test('a text in two patches is listed once, and means the patch where it was last used', async () => {
  const { call } = await openApp();
  const code = constant(1);
  for (const filename of ['a.dsp', 'b.dsp']) await call('submit', { code, filename });
  expect((await call('list_sessions', {})).sessions).toMatchObject([{ filename: 'b.dsp' }]);
  await call('set_session', { sha1: sha1(code), filename: 'a.dsp' });
  expect((await call('list_sessions', {})).sessions).toMatchObject([{ filename: 'a.dsp' }]);
  expect(await call('delete_session', { sha1: sha1(code) })).toMatchObject({ filename: 'a.dsp' });
  expect(await call('set_session', { sha1: sha1(code) })).toMatchObject({ filename: 'b.dsp' });
});

test('deleting the active session leaves the empty slot, and undo brings it back', async () => {
  const { call, ids } = await withThree();
  await call('delete_session', { sha1: ids[0] });
  expect((await call('get_session', {})).sha1).toBe(ids[2]);
  await call('delete_session', { sha1: ids[2] });
  expect(await call('get_session', {})).toEqual({ sha1: null, filename: null });
  expect(await call('undo', {})).toMatchObject({
    label: 'deleted version 3 of sketch.dsp',
    sha1: ids[2],
  });
  await expect(call('set_session', { sha1: ids[0] })).rejects.toMatchObject({ code: 'not_found' });
});

test('a library is replaced by its next good text, and deleted whole', async () => {
  const { call } = await openApp();
  const slider = (init) => `level = hslider("level", ${init}, 0, 9, 1);`;
  await call('submit', { filename: 'my.lib', code: slider(1) });
  const patch = await call('submit', { code: 'import("my.lib"); process = level;' });
  const second = await call('submit', { filename: 'my.lib', code: slider(2) });
  expect(await listed(call)).toEqual([second.sha1, patch.sha1]);

  const broken = await call('submit', {
    filename: 'my.lib',
    code: '\nlevel = ;',
    persistOnSuccessOnly: false,
  });
  expect(broken.diagnostics).toMatchObject([{ file: 'my.lib', line: 2 }]);
  expect(await call('get_run_ui', {})).toMatchObject({
    sha1: patch.sha1,
    ui: [{ items: [{ init: 2 }] }],
  });

  await call('delete_session', { sha1: second.sha1 });
  expect(await listed(call)).toEqual([patch.sha1]);
  expect((await call('get_errors', { sha1: patch.sha1 })).errors).toContain('my.lib');
});

test('a patch can be a component of another', async () => {
  const { call } = await openApp();
  await call('submit', { filename: 'pair.dsp', code: 'process = 1, 2;' });
  expect(await call('submit', { code: 'process = component("pair.dsp"), 3;' })).toMatchObject({
    outputs: 3,
  });
});

test('rename, duplicate and delete act on a whole file, each as one step', async () => {
  const { call, person, ids } = await withThree();
  await person('rename_file', { filename: 'sketch.dsp', to: 'horn.dsp' });
  expect(await person('duplicate_file', { filename: 'horn.dsp' })).toEqual({
    sha1: ids[2],
    filename: 'horn 2.dsp',
  });
  await expect(
    person('rename_file', { filename: 'horn.dsp', to: 'horn 2.dsp' }),
  ).rejects.toMatchObject({ code: 'conflict' });
  await person('delete_file', { filename: 'horn.dsp' });
  expect(await listed(call)).toEqual([ids[2]]);
  for (let i = 0; i < 3; i++) await call('undo', {});
  expect(await listed(call, { filename: 'sketch.dsp' })).toEqual(ids.toReversed());
  expect(await call('get_session', {})).toEqual({ sha1: ids[2], filename: 'sketch.dsp' });
});

test('bad arguments and unknown commands name the cause and the fix', async () => {
  const { call } = await openApp();
  await expect(call('submit', { source: 'x' })).rejects.toMatchObject({
    code: 'invalid_args',
    message: 'code: expected string, but it is missing; Unrecognized key: "source".',
    hint: expect.stringMatching(/^submit takes code, filename.*For example: \{/),
  });
  await expect(call('constructor', {})).rejects.toMatchObject({ code: 'op_unknown' });
  await expect(call('undo', {})).rejects.toMatchObject({ code: 'not_found' });
});
