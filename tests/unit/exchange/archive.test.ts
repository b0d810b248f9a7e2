import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readArchive, writeArchive } from '../../../app/exchange/formats/archive';
import { zip } from '../../support/zip';
import { openWithDisk, tinyWav } from './support';

const sampler = `import("my.lib");\nprocess = 0, 0 : soundfile("s[url:{'hit.wav'}]", 1) : !, !, *(level);`;
const preset = { name: 'Soft', params: { '/dsp/x': 1 } };

async function filled() {
  const app = await openWithDisk(new Map([['/hit.wav', tinyWav(0.5)]]));
  await app.call('load', { path: '/hit.wav' });
  await app.call('submit', { filename: 'my.lib', code: 'level = 1;' });
  const first = await app.call('submit', { filename: 'a.dsp', code: 'process = 1;', label: 'one' });
  await app.call('submit', { filename: 'a.dsp', code: sampler });
  await app.person('submit', {
    filename: '../<b>.dsp',
    code: 'process = ;',
    persistOnSuccessOnly: false,
  });
  await app.set('a.dsp', {
    values: { '/dsp/x': { value: 2, init: 0 } },
    voices: 2,
    presets: [preset],
  });
  await app.call('set_session', { sha1: first.sha1 });
  await app.person('set_draft', { sha1: first.sha1, filename: 'a.dsp', text: 'process = 1 +' });
  await app.call('set_view', { view: 'tasks' });
  await app.call('export_workspace', { path: '/all.zip' });
  return app;
}

const withoutHistory = ({ steps, head: { step, ...head }, ...tables }) => ({ head, ...tables });

test('export, wipe and import give the same workspace; importing again changes nothing', async () => {
  const old = await filled();
  const fresh = await openWithDisk(old.paths);
  const { version } = await fresh.call('load', { path: '/all.zip' });
  expect(withoutHistory(fresh.store.workspace)).toEqual(withoutHistory(old.store.workspace));
  expect(fresh.drafts.get()).toEqual(old.drafts.get());
  expect(fresh.disk.texts.files).toEqual(old.disk.texts.files);
  expect(fresh.disk.sounds.files).toEqual(old.disk.sounds.files);
  expect((await fresh.call('load', { path: '/all.zip' })).version).toBe(version);
  await expect(old.call('export_workspace', { path: '/all.zip' })).rejects.toMatchObject({
    code: 'conflict',
  });
});

test('an archive overwrites nothing: strangers of the same name come in beside ours', async () => {
  const { paths } = await filled();
  const { call, text, store } = await openWithDisk(
    new Map([...paths, ['/hit.wav', tinyWav(0.25)]]),
  );
  await call('load', { path: '/hit.wav' });
  await call('submit', { filename: 'my.lib', code: 'level = 2;' });
  await call('submit', { filename: 'a.dsp', code: 'process = 7;' });
  const before = store.workspace;

  expect((await call('load', { path: '/all.zip' })).loaded).toEqual([
    'my 2.lib',
    'a 2.dsp',
    '../<b>.dsp',
    'hit 2.wav',
  ]);
  expect([await text('my.lib'), await text('a.dsp')]).toEqual(['level = 2;', 'process = 7;']);
  expect(store.workspace.sounds.get('hit.wav')).toBe(before.sounds.get('hit.wav'));
  const [{ sha1 }] = (await call('list_sessions', { filename: 'a 2.dsp' })).sessions;
  expect((await call('get_view_content', { view: 'dsp', sha1 })).content).toBe(
    sampler.replace('my.lib', 'my 2.lib').replace('hit.wav', 'hit 2.wav'),
  );

  const { versions } = store.workspace;
  await call('load', { path: '/all.zip' });
  expect(store.workspace.versions).toEqual(versions);
  await call('undo');
  expect(store.workspace.sounds).toEqual(before.sounds);
  expect(store.workspace.settings).toEqual(before.settings);
});

test('a backup restores what its own workspace lost, and leaves later work in effect', async () => {
  const { call, text, set, store } = await filled();
  const [lost] = (await call('list_sessions', { filename: 'a.dsp' })).sessions;
  await call('delete_session', { sha1: lost.sha1 });
  await call('submit', { filename: 'my.lib', code: 'level = 5;' });
  await call('submit', { filename: 'a.dsp', code: 'process = 5;' });
  await set('a.dsp', { values: {}, presets: [{ ...preset, params: {} }] });

  await call('load', { path: '/all.zip' });
  expect([await text('my.lib'), await text('a.dsp')]).toEqual(['level = 5;', 'process = 5;']);
  expect((await call('get_view_content', { view: 'dsp', sha1: lost.sha1 })).filename).toBe('a.dsp');
  expect(store.workspace.settings.get('a.dsp')).toMatchObject({
    values: {},
    presets: [
      { name: 'Soft', params: {} },
      { ...preset, name: 'Soft 2' },
      { name: 'Imported values', params: { '/dsp/x': 2 } },
    ],
  });
});

test('any bundle makes the round trip', async () => {
  const text = fc.string({ unit: 'binary' });
  const version = fc.record({
    text,
    label: text,
    compiles: fc.option(fc.boolean()),
    draft: text,
    createdAt: fc.nat(),
  });
  const file = fc.record({
    filename: text.map((name) => `${name}.lib`),
    versions: fc.array(version, { minLength: 1, maxLength: 3 }),
    current: fc.constant(0),
  });
  const sound = fc.record({
    name: fc.oneof(
      text.map((name) => `${name}.wav`),
      fc.constantFrom('A', 'a', '..', 'nul', 'a/b'),
    ),
    bytes: fc.uint8Array(),
  });
  const bundles = fc.record({
    files: fc.uniqueArray(file, { selector: ({ filename }) => filename, maxLength: 4 }),
    sounds: fc.uniqueArray(sound, { selector: ({ name }) => name, maxLength: 4 }),
    selected: fc.option(text),
  });
  const property = fc.asyncProperty(bundles, async (bundle) => {
    expect(await readArchive('a.zip', await writeArchive(bundle))).toEqual(bundle);
  });
  await fc.assert(property, { seed: 8, numRuns: 40 });
});

test('an archive that is cut off or altered is refused with nothing changed, or reads the same', async () => {
  const { paths } = await filled();
  const bytes = paths.get('/all.zip');
  const whole = await readArchive('a.zip', bytes);
  const { call, store } = await openWithDisk(paths);
  const property = fc.asyncProperty(
    fc.nat(bytes.length - 1),
    fc.integer({ min: 1, max: 255 }),
    async (at, flip) => {
      paths.set('/cut.zip', bytes.slice(0, at));
      await expect(call('load', { path: '/cut.zip' })).rejects.toMatchObject({
        code: 'invalid_args',
      });
      const altered = bytes.with(at, bytes[at] ^ flip);
      const refused = ({ code }) => (['invalid_args', 'too_large'].includes(code) ? whole : code);
      expect(await readArchive('a.zip', altered).catch(refused)).toEqual(whole);
    },
  );
  await fc.assert(property, { seed: 9, numRuns: 200 });
  expect(store.get().version).toBe(0);
});

/** A zip whose one entry holds `bytes`, but which declares `size` for it. */
async function declaring(size, bytes) {
  const lying = await zip({ 'famulus-workspace.json': bytes });
  lying.writeUInt32LE(size, 22);
  lying.writeUInt32LE(size, lying.lastIndexOf('PK\x01\x02', undefined, 'latin1') + 24);
  return new Uint8Array(lying);
}

test('a small archive that unpacks to too much is refused, whether it says so or lies', async () => {
  const spaces = new Uint8Array(2 ** 24).fill(32);
  const refusal = async (size) =>
    readArchive('a.zip', await declaring(size, spaces)).catch((failure) => failure);
  expect(await refusal(2 ** 29 + 1)).toMatchObject({
    code: 'too_large',
    message: expect.stringContaining('512 MiB'),
  });
  expect(await refusal(2 ** 29)).toMatchObject({
    message: expect.stringContaining('does not unpack to its size'),
  });
  expect(await refusal(100)).toMatchObject({
    message: expect.stringContaining('does not unpack to its size'),
  });
});

test("another zip, and a later release's archive, are named as such", async () => {
  const zipOf = async (name, text) =>
    readArchive('a.zip', new Uint8Array(await zip({ [name]: text })));
  await expect(zipOf('a.dsp', '')).rejects.toThrow('no Famulus workspace');
  await expect(
    zipOf('backup/famulus-workspace.json', '{"type":"famulus.workspace","version":3}'),
  ).rejects.toMatchObject({ code: 'contract_mismatch' });
});

test("faustcode's exported session comes in with its date and score", async () => {
  const session = {
    filename: 'old.dsp',
    code: 'process = 3;',
    createdAt: 1_700_000_000_000,
    usageScore: 7,
  };
  const json = JSON.stringify({ type: 'faustcode.session', archiveVersion: 1, session });
  const { call } = await openWithDisk(new Map([['/old.faustcode.json', json]]));
  expect(await call('load', { path: '/old.faustcode.json' })).toMatchObject({
    filename: 'old.dsp',
    outputs: 1,
  });
  // Showing it counts as one more use.
  expect((await call('list_sessions')).sessions).toMatchObject([
    { compilation_time: session.createdAt, usage_score: 8 },
  ]);
});
