import { expect, onTestFinished, test, vi } from 'vitest';
import { toBytes } from '../../../app/storage/disk';
import { openStorage } from '../../../app/storage/open';
import { addVersion } from '../../../app/workspace/edits';
import { person } from '../../../app/workspace/state';
import { computeSha1 } from '../../../shared/engine/sha1';
import { memoryDisk, openApp } from '../../support/app';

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

function setBoth(folder, name, text) {
  for (const file of [name, `${name}.copy`]) folder.files.set(file, toBytes(text));
}

/** All that a disk holds, every text included. */
async function contentsOf(disk) {
  const { store, texts, drafts, notices, close } = await openStorage(disk);
  const { workspace } = store;
  const code = await Promise.all([...workspace.versions.values()].map((it) => texts.get(it.sha1)));
  await close();
  return { workspace, code, drafts: drafts.get(), notices: notices.get() };
}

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
  expect(app.disk.log.reads).toBeLessThanOrEqual(2 * 51);
  expect(app.disk.log.files.size).toBeLessThanOrEqual(2 * 102);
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

const harms = {
  'a flipped bit': (bytes) => bytes.map((byte, at) => byte ^ (at === bytes.length - 2 ? 2 : 0)),
  'a cut': (bytes) => bytes.slice(0, bytes.length >> 1),
  emptying: () => new Uint8Array(),
  deletion: () => null,
};

test.each(Object.entries(harms))('%s of any one file loses nothing', async (harm, apply) => {
  const app = await openApp();
  await fill(app, 52);
  const { sha1, filename } = await app.call('submit', { code: code(1), label: 'First' });
  await app.person('set_draft', { sha1, filename, text: 'process = 2' });
  await app.close();
  const whole = await contentsOf(app.disk);
  expect(whole.drafts.size).toBe(1);

  // Entries before the snapshot, and the texts of a fill, are all alike: a few stand for them.
  const victims = ['meta', 'log', 'texts', 'drafts'].flatMap((folder) =>
    [...app.disk[folder].files.keys()].slice(-12).map((name) => [folder, name]),
  );
  expect(victims.filter(([, name]) => name.includes('snapshot'))).toHaveLength(2);
  for (const [folder, name] of victims) {
    const disk = memoryDisk();
    for (const key of Object.keys(disk)) disk[key].files = new Map(app.disk[key].files);
    const { files } = disk[folder];
    const [original, harmed] = [files.get(name), apply(files.get(name))];
    if (harmed) files.set(name, harmed);
    else files.delete(name);

    const { notices, ...contents } = await contentsOf(disk);
    expect({ ...contents, notices: [] }, `${folder}/${name}`).toEqual(whole);
    if (name.includes('entry') && Number.parseInt(name) <= 50) continue;
    expect(files.get(name), `${folder}/${name}, restored`).toEqual(original);
    expect([...disk.damaged.files.values()]).toEqual(harmed?.length ? [harmed] : []);
    expect(notices).toEqual(harmed?.length ? [expect.stringContaining('no loss')] : []);
  }
});

test.each([false, true])(
  'a draft of which only one copy fits on the disk is stored (the copy fails: %s)',
  async (copyFails) => {
    const app = await openApp();
    const { sha1, filename } = await app.call('submit', { code: code(1) });
    await app.person('set_draft', { sha1, filename, text: 'old' });
    const { drafts } = app.disk;
    const write = drafts.write.bind(drafts);
    drafts.write = (name, bytes) =>
      name.endsWith('.copy') === copyFails ? Promise.reject(new Error('full')) : write(name, bytes);
    await app.person('set_draft', { sha1, filename, text: 'new' });

    drafts.write = write;
    expect((await reopen(app)).drafts.textOf({ sha1, filename })).toBe('new');
    const [first, second] = drafts.files.values();
    expect(first).toEqual(second);
  },
);

test('a snapshot that a crash left unfinished is rebuilt from the one before it', async () => {
  const app = await openApp();
  await fill(app, 130);
  await app.close();
  setBoth(app.disk.log, lastOf(app.disk.log, 'snapshot'), '');
  const next = await openApp({ disk: app.disk });
  expect(next.store.workspace).toEqual(app.store.workspace);
  expect(next.notices.get()).toEqual([]);
});

test('the code of an entry with both copies damaged is recovered, once', async () => {
  const app = await openApp();
  await app.call('submit', { code: code(1) });
  const { sha1 } = await app.call('submit', { code: code(2) });
  await app.close();
  setBoth(app.disk.log, lastOf(app.disk.log, 'entry'), 'garbage');

  const next = await openApp({ disk: app.disk });
  expect(next.notices.get()).toEqual([expect.stringContaining('recovered.dsp')]);
  const third = await reopen(next);
  expect(third.notices.get()).toEqual([]);
  expect(await third.call('get_view_content', { view: 'dsp', sha1 })).toMatchObject({
    filename: 'recovered.dsp',
    content: code(2),
  });
});

test('a text with both copies damaged is reported, stops nothing, and can be submitted again', async () => {
  const app = await openApp();
  const { sha1 } = await app.call('submit', { filename: 'my.lib', code: 'x = 1;' });
  await app.close();
  setBoth(app.disk.texts, sha1, 'x = 2;');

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

test('a damaged sound is reported, and is mended by adding it again', async () => {
  const disk = memoryDisk();
  const { soundFiles, notices } = await openStorage(disk);
  const sha1 = await soundFiles.put(toBytes('a sound'));
  disk.sounds.files.set(sha1, toBytes('a hound'));
  await expect(soundFiles.get(sha1)).rejects.toMatchObject({ code: 'not_found' });
  expect(notices.get()).toEqual([expect.stringMatching(/sound \w+ is damaged/)]);
  await soundFiles.put(toBytes('a sound'));
  expect(disk.sounds.files).toEqual(new Map([[sha1, toBytes('a sound')]]));
});

test('a text is swept, at rest, only when neither the work nor its history names it', async () => {
  const app = await openApp();
  const undone = await app.call('submit', { code: code(1) });
  await app.call('undo', {});
  const deleted = await app.call('submit', { code: code(2) });
  await app.call('delete_session', { sha1: deleted.sha1 });
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
  onTestFinished(() => void vi.useRealTimers());
  const again = await reopen(app);
  await vi.advanceTimersByTimeAsync(29_000);
  const fresh = await again.call('submit', { code: code(3) });
  await vi.advanceTimersByTimeAsync(29_000);
  expect(app.disk.texts.files.has(undone.sha1)).toBe(true);
  await vi.advanceTimersByTimeAsync(1_000);
  await again.close();
  const kept = [deleted, fresh].flatMap(({ sha1 }) => [sha1, `${sha1}.copy`]);
  expect([...app.disk.texts.files.keys()]).toEqual(kept);
});

test('a workspace of a later format is refused untouched', async () => {
  const app = await openApp();
  await app.call('submit', { code: code(1) });
  await app.close();
  const json = '{"format":3}';
  setBoth(app.disk.meta, 'format', `${await computeSha1(json)}\n${json}`);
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
