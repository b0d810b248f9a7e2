import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { openZip } from '../../../app/exchange/formats/zip';
import { toText } from '../../../app/storage/disk';
import {
  importedVersion,
  latestCommit,
  versionsByFile,
  versionsOf,
} from '../../../app/workspace/sessions';
import { memoryDisk, openApp } from '../../support/app';
import { openWithDisk } from '../exchange/support';

const constant = (n) => `process = ${n};`;
const slider = (init) => `level = hslider("level", ${init}, 0, 9, 1);`;
const fixture = (name) => readFileSync(new URL(`../../fixtures/formats/${name}`, import.meta.url));

/** A file's history as `number<parent label`. */
const historyOf = ({ store }, filename = 'sketch.dsp') =>
  versionsOf(store.workspace, filename).map(({ number, parent, label }) =>
    `${number}<${parent ?? ''} ${label}`.trim(),
  );

async function withThree(open = openApp) {
  const app = await open();
  const ids = [];
  for (const n of [1, 2, 3])
    ids.push((await app.call('submit', { code: constant(n), label: `try ${n}` })).sha1);
  return { ...app, ids };
}

test('a text that is committed again is a new version, and the old one stays as it was', async () => {
  const app = await withThree();
  const before = versionsOf(app.store.workspace, 'sketch.dsp');
  await app.person('submit', { code: constant(2), label: 'again' });
  expect(historyOf(app)).toEqual(['1< try 1', '2<1 try 2', '3<2 try 3', '4<3 again']);
  expect(versionsOf(app.store.workspace, 'sketch.dsp').slice(0, 3)).toEqual(before);

  const listed = async (args) =>
    (await app.call('list_sessions', args)).sessions.map(({ number, author, current }) => [
      number,
      author,
      current,
    ]);
  const bot = 'Test client';
  expect(await listed({})).toEqual([
    [4, 'person', true],
    [3, bot, false],
    [1, bot, false],
  ]);
  const second = { filename: 'sketch.dsp', sha1: app.ids[1] };
  await app.call('set_session', { ...second, number: 2 });
  expect(await listed({ history: true, limit: 3 })).toEqual([
    [4, 'person', false],
    [3, bot, false],
    [2, bot, true],
  ]);

  await app.call('delete_session', second);
  expect(historyOf(app)).toEqual(['1< try 1', '2<1 try 2', '3<2 try 3']);
  await expect(app.call('set_session', { ...second, number: 3 })).rejects.toMatchObject({
    code: 'not_found',
  });
});

test('a parent is the version that was open, and no number is given twice', async () => {
  const app = await withThree();
  await app.call('set_session', { sha1: app.ids[0] });
  expect(latestCommit(app.store.workspace, 'sketch.dsp').number).toBe(3);
  await app.call('submit', { code: constant(1), label: 'back' });
  await app.call('submit', { code: constant(5) });
  await app.call('undo', {});
  await app.call('delete_session', { sha1: app.ids[1] });
  await app.close();
  const next = await openApp({ disk: app.disk });
  await next.call('submit', { code: constant(6) });
  expect(historyOf(next)).toEqual(['1< try 1', '3<2 try 3', '4<1 back', '6<4']);

  await next.call('delete_file', { filename: 'sketch.dsp' });
  await next.call('submit', { code: constant(7) });
  expect(historyOf(next)).toEqual(['1<']);
});

test('kept typing that has the number of a version which comes back is not overwritten', async () => {
  const app = await withThree();
  await app.call('delete_file', { filename: 'sketch.dsp' });
  const { sha1, filename } = await app.call('submit', { code: constant(7) });
  await app.person('set_draft', { sha1, filename, text: 'process = 7 +' });
  await app.call('undo', {});
  await app.call('undo', {});
  expect(historyOf(app)).toEqual(['1< try 1', '2<1 try 2', '3<2 try 3', '4< uncommitted typing']);
  expect((await app.call('get_session', {})).sha1).toBe(app.ids[2]);
});

test('importers use the version of a library that is open, and one version can be deleted', async () => {
  const app = await openApp();
  const filename = 'my.lib';
  const ids = [];
  for (const init of [1, 2, 3])
    ids.push((await app.call('submit', { filename, code: slider(init) })).sha1);
  await app.call('submit', { code: 'import("my.lib"); process = level;' });
  const heard = async () => (await app.call('get_run_ui', {})).ui[0].items[0].init;

  await app.call('set_session', { sha1: ids[0] });
  expect(await heard()).toBe(1);
  await app.call('submit', { filename, code: 'level = ;', persistOnSuccessOnly: false });
  expect(await heard()).toBe(1);

  await app.call('set_session', { sha1: ids[2] });
  await app.person('delete_session', { filename, sha1: ids[2], number: 3 });
  expect(historyOf(app, filename)).toEqual(['1<', '2<1', '4<1']);
  await app.call('undo', {});
  expect(await heard()).toBe(3);
});

test('a draft follows its file through a rename, a delete and a duplicate, and their undo', async () => {
  const app = await withThree();
  const text = 'process = 3 +';
  await app.person('set_draft', { filename: 'sketch.dsp', sha1: app.ids[2], text });
  const drafts = () =>
    [...app.drafts.get().values()].map((draft) => `${draft.filename}: ${draft.text}`);
  const edits = [
    ['rename_file', { filename: 'sketch.dsp', to: 'horn.dsp' }, ['horn.dsp']],
    ['delete_file', { filename: 'sketch.dsp' }, []],
    ['duplicate_file', { filename: 'sketch.dsp' }, ['sketch.dsp', 'sketch 2.dsp']],
  ];
  const versions = app.store.workspace.versions;
  for (const [name, args, holders] of edits) {
    for (const way of [name, 'redo']) {
      await app.person(way, way === name ? args : {});
      expect(drafts()).toEqual(holders.map((filename) => `${filename}: ${text}`));
      await app.person('undo', {});
      expect(drafts()).toEqual([`sketch.dsp: ${text}`]);
      expect(app.store.workspace.versions).toEqual(versions);
    }
  }

  await app.person('rename_file', { filename: 'sketch.dsp', to: 'horn.dsp' });
  await app.person('set_draft', { filename: 'horn.dsp', sha1: app.ids[2], text: 'more' });
  await app.person('undo', {});
  await app.person('delete_file', { filename: 'sketch.dsp' });
  await app.close();
  const next = await openApp({ disk: app.disk });
  expect(next.store.workspace.versions.size).toBe(0);
  await next.person('undo', {});
  expect((await next.call('get_view_content', { view: 'dsp' })).draft).toBe('more');
});

test('a write that the page did not live to finish raises no alarm and recovers nothing', async () => {
  const app = await withThree();
  await app.close();
  const next = Number.parseInt([...app.disk.log.files.keys()].sort().at(-1)) + 1;
  app.disk.log.files.set(`${String(next).padStart(10, '0')}.entry`, new Uint8Array());
  await app.texts.put(constant(4));

  const { disk } = app;
  for (let starts = 0; starts < 2; starts++) {
    const reopened = await openApp({ disk });
    expect(reopened.notices.get()).toEqual([]);
    expect(reopened.store.workspace).toEqual(app.store.workspace);
    await reopened.close();
  }
});

test('an archive keeps numbers, parents and repeats, and merges into a file that has moved on', async () => {
  const app = await withThree(openWithDisk);
  await app.call('set_session', { sha1: app.ids[0] });
  await app.call('submit', { code: constant(3), label: 'again' });
  await app.call('delete_session', { sha1: app.ids[1] });
  await app.call('export_workspace', { path: '/a.zip' });

  const other = await openWithDisk(app.paths);
  for (let loads = 0; loads < 2; loads++) await other.call('load', { path: '/a.zip' });
  expect(other.store.workspace.versions).toEqual(app.store.workspace.versions);

  await app.call('submit', { code: constant(5), label: 'theirs' });
  await app.call('export_workspace', { path: '/b.zip' });
  const { sha1 } = await other.call('submit', { code: constant(6), label: 'ours' });
  await other.call('load', { path: '/b.zip' });
  expect(historyOf(other)).toEqual([
    '1< try 1',
    '3<2 try 3',
    '4<1 again',
    '5<4 ours',
    '6<4 theirs',
  ]);
  expect(latestCommit(other.store.workspace, 'sketch.dsp').sha1).toBe(sha1);
  expect((await other.call('get_session')).sha1).toBe(sha1);
});

/** A fixture's entries, and a disk with those that belong to a workspace. */
async function unpack(name) {
  const zip = await openZip(name, new Uint8Array(fixture(name)));
  const disk = memoryDisk();
  for (const [path, read] of zip) {
    const [folder, file] = path.split('/');
    disk[folder]?.files.set(file, await read());
  }
  return { zip, disk };
}

/** What release 0.1.0 answered about a workspace, in the words of the fixture's `expected.json`. */
async function observe({ call, store }) {
  const files = {};
  for (const filename of versionsByFile(store.workspace).keys()) {
    const { sessions } = await call('list_sessions', { filename });
    files[filename] = {
      sessions: sessions.map(({ sha1, label, author }) => `${sha1.slice(0, 6)} ${label} ${author}`),
      imported: importedVersion(store.workspace, filename)?.sha1.slice(0, 6) ?? null,
    };
  }
  return { files, selected: store.workspace.head.selected };
}

// It has texts that were committed twice, renames, deletes, broken versions and steps to redo, and
// one of its libraries shows an older version than patches imported.
test('a history of format 1 opens, redoes and undoes as it did when it was stored', async () => {
  const { zip, disk } = await unpack('history-1.zip');
  const [stored, ...steps] = JSON.parse(toText(await zip.get('expected.json')()));

  const archived = await openWithDisk(new Map([['/a.zip', await zip.get('archive.zip')()]]));
  await archived.call('load', { path: '/a.zip' });
  expect(await observe(archived)).toEqual(stored);

  let app = await openApp({ disk });
  expect(await observe(app)).toEqual(stored);
  for (const [index, { way, ...expected }] of steps.entries()) {
    await app.call(way, {});
    if (index % 8 === 0) {
      const before = app.store.workspace;
      await app.close();
      app = await openApp({ disk });
      expect(app.store.workspace).toEqual(before);
    }
    expect(await observe(app), `step ${index}`).toEqual(expected);
  }
  expect(app.notices.get()).toEqual([]);
  expect(toText(disk.meta.files.get('format'))).toContain('{"format":2}');
});

/** Both fixtures of format 2 hold this work. */
async function expectWork(app) {
  const filename = 'bell/Bell 鈴.dsp';
  expect(historyOf(app, filename)).toEqual([
    '1< first try',
    '3<2 softer',
    '4<1 first again',
    '5<4 uncommitted typing',
    '6<4 follows bell/parts/pitch.lib',
  ]);
  expect(latestCommit(app.store.workspace, filename).author.name).toBe('Fixture');
  expect(versionsOf(app.store.workspace, filename)[3].kept).toBe(true);
  expect(await app.call('get_view_content', { view: 'dsp' })).toMatchObject({
    filename,
    draft: expect.stringMatching(/"parts\/pitch\.lib"[^]*half a thou$/),
  });
  // The library shows its first version, which is not its latest.
  expect(await app.call('get_run_params', {})).toMatchObject({
    params: { '/dsp/level': 0.25, '/dsp/hz': 660 },
    presets: ['Leise'],
  });
  expect(app.store.workspace.projects.get('bell').includePaths).toEqual(['parts']);
  expect((await app.call('list_sounds', {})).sounds).toMatchObject([{ name: 'bell/hit.wav' }]);
}

test('an archive and a workspace of format 2 open whole, and the steps of the latter can be undone', async () => {
  const archived = await openWithDisk(new Map([['/a.zip', fixture('archive-2.zip')]]));
  await archived.call('load', { path: '/a.zip' });
  await expectWork(archived);

  const app = await openApp({ disk: (await unpack('workspace-2.zip')).disk });
  await expectWork(app);
  expect(app.notices.get()).toEqual([]);
  expect([...app.store.workspace.onDisk.keys()]).toEqual(['bell/Bell 鈴.dsp']);
  const shown = (filename) => app.call('get_view_content', { view: 'dsp', filename });
  expect((await app.call('undo', {})).label).toBe('deleted wire.dsp');
  expect((await shown('wire.dsp')).draft).toBe('process = _ *');
  await app.call('undo', {});
  expect((await shown('bell/Bell 鈴.dsp')).draft).toContain('"tone.lib"');
  expect(historyOf(app, 'bell/parts/tone.lib')).toEqual(['1<', '2<1']);
});
