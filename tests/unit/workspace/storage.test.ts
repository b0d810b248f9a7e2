import { expect, test } from 'vitest';
import { toBytes } from '../../../app/storage/disk';
import { addVersion } from '../../../app/workspace/edits';
import { person } from '../../../app/workspace/state';
import { openApp } from '../../support/app';

const code = (n) => `process = ${n};`;

/** Stores versions without compiling them. */
async function fill({ store, texts }, count, filename = 'many.lib') {
  for (let n = 0; n < count; n++) {
    const fresh = { filename, sha1: await texts.put(`x = ${n};`), label: '', compiles: true };
    await store.commit((workspace) =>
      addVersion(workspace, fresh, { actor: person, at: Date.now() }, `step ${n}`),
    );
  }
}

async function reopen(app) {
  await app.close();
  return openApp({ disk: app.disk });
}

const lastOf = (folder, kind) =>
  [...folder.files.keys()]
    .filter((name) => name.endsWith(kind))
    .sort()
    .at(-1);

test('a reload keeps the work, the selection, the draft and the undo history', async () => {
  const app = await openApp();
  const first = await app.call('submit', { code: code(1) });
  const { sha1, filename } = await app.call('submit', { code: code(2) });
  await app.call('set_view', { view: 'svg' });
  await app.person('set_draft', { sha1, filename, text: 'process = 2' });

  const next = await reopen(app);
  expect(next.store.workspace).toEqual(app.store.workspace);
  expect((await next.call('get_view_content', { view: 'dsp' })).draft).toBe('process = 2');
  expect((await next.call('undo', {})).sha1).toBe(first.sha1);
});

test('the version keeps rising across reloads, however often the tab raised it', async () => {
  let app = await openApp();
  for (const changes of [1, 0, 49, 350, 0]) {
    for (let i = 0; i < changes; i++) app.store.setTab({ heldBack: String(i) });
    const next = await reopen(app);
    expect(next.store.get().version).toBeGreaterThan(app.store.get().version);
    app = next;
  }
});

test('an entry costs what changed, and start-up reads no old text and few entries', async () => {
  const app = await openApp();
  await fill(app, 5);
  const early = app.disk.log.files.get(lastOf(app.disk.log, 'entry')).length;
  await fill(app, 620, 'more.lib');
  expect(app.disk.log.files.get(lastOf(app.disk.log, 'entry')).length).toBeLessThan(early * 1.2);

  await app.close();
  app.disk.log.reads = app.disk.texts.reads = 0;
  const next = await openApp({ disk: app.disk });
  expect(next.store.workspace).toEqual(app.store.workspace);
  expect(app.disk.texts.reads).toBe(0);
  expect(app.disk.log.reads).toBeLessThanOrEqual(51);
  expect(app.disk.log.files.size).toBeLessThanOrEqual(102);
});

test('the last 200 steps can be undone', async () => {
  const app = await openApp();
  await fill(app, 203);
  for (let i = 0; i < 200; i++) await app.call('undo', {});
  await expect(app.call('undo', {})).rejects.toMatchObject({ code: 'not_found' });
  expect(app.store.workspace.versions.size).toBe(3);
});

test.each(['texts', 'log'])(
  'when writing to %s finds the disk full, the earlier state stays whole',
  async (folder) => {
    const app = await openApp();
    await app.call('submit', { code: code(1) });
    const before = app.store.get();
    app.disk[folder].full = true;
    await expect(app.call('submit', { code: code(2) })).rejects.toMatchObject({
      code: 'storage_full',
    });
    expect(app.store.get()).toBe(before);

    const next = await reopen(app);
    expect(next.store.workspace).toEqual(before.workspace);
    app.disk[folder].full = false;
    expect((await next.call('submit', { code: code(2) })).persisted).toBe(true);
    expect(next.notices.get()).toEqual([]);
  },
);

test('a damaged snapshot is set aside, and nothing is lost', async () => {
  const app = await openApp();
  await fill(app, 130);
  await app.close();
  app.disk.log.files.get(lastOf(app.disk.log, 'snapshot'))[500] ^= 1;
  const next = await openApp({ disk: app.disk });
  expect(next.store.workspace).toEqual(app.store.workspace);
  expect(app.disk.damaged.files.size).toBe(1);
  expect((await next.call('get_state', {})).notices).toEqual([
    expect.stringContaining('set aside'),
  ]);
});

test('the code of a damaged entry is recovered, once', async () => {
  const app = await openApp();
  await app.call('submit', { code: code(1) });
  const { sha1 } = await app.call('submit', { code: code(2) });
  await app.close();
  app.disk.log.files.set(lastOf(app.disk.log, 'entry'), toBytes('garbage'));

  const next = await openApp({ disk: app.disk });
  expect(next.notices.get()).toEqual([expect.stringContaining('recovered.dsp')]);
  const third = await reopen(next);
  expect(third.notices.get()).toEqual([]);
  expect(await third.call('get_view_content', { view: 'dsp', sha1 })).toMatchObject({
    filename: 'recovered.dsp',
    content: code(2),
  });
});

test('a damaged text is reported, stops nothing else, and is mended by submitting it again', async () => {
  const app = await openApp();
  const { sha1 } = await app.call('submit', { filename: 'my.lib', code: 'x = 1;' });
  await app.close();
  app.disk.texts.files.set(sha1, toBytes('x = 2;'));

  const next = await openApp({ disk: app.disk });
  await expect(next.call('get_view_content', { view: 'dsp' })).rejects.toMatchObject({
    message: expect.stringContaining('damaged'),
  });
  expect((await next.call('submit', { code: code(1) })).errors).toBe('');
  await next.call('submit', { filename: 'my.lib', code: 'x = 1;' });
  expect((await (await reopen(next)).call('get_view_content', { view: 'dsp' })).content).toBe(
    'x = 1;',
  );
});

test('a text is swept only when neither the work nor its history names it', async () => {
  const app = await openApp();
  const undone = await app.call('submit', { code: code(1) });
  await app.call('undo', {});
  const deleted = await app.call('submit', { code: code(2) });
  await app.call('delete_session', { sha1: deleted.sha1 });
  expect(app.disk.texts.files.has(undone.sha1)).toBe(true);
  await (await reopen(app)).close();
  expect([...app.disk.texts.files.keys()]).toEqual([deleted.sha1]);
});

test('a workspace of a later format is refused untouched', async () => {
  const app = await openApp();
  await app.call('submit', { code: code(1) });
  await app.close();
  app.disk.meta.files.set('format.json', toBytes('{"format":2}'));
  const before = new Map(app.disk.log.files);
  await expect(openApp({ disk: app.disk })).rejects.toMatchObject({ code: 'contract_mismatch' });
  expect(app.disk.log.files).toEqual(before);
});

test('a closed store refuses edits', async () => {
  const app = await openApp();
  await app.close();
  await expect(app.call('set_view', { view: 'svg' })).rejects.toMatchObject({
    code: 'webapp_disconnected',
  });
});
