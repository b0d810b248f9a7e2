import { expect, test } from 'vitest';
import { withProject } from '../../../app/workspace/projects';
import { openWithDisk, tinyWav } from '../exchange/support';

const level = (init) => `level = hslider("level", ${init}, 0, 9, 1);`;

async function withFiles(files, projects = {}) {
  const app = await openWithDisk();
  for (const [folder, includePaths] of Object.entries(projects)) {
    await app.store.commit((workspace) =>
      withProject(workspace, folder, { includePaths, origin: null }),
    );
  }
  for (const [filename, code] of Object.entries(files)) {
    if (filename.endsWith('.wav')) {
      await app.call('add_sound', { name: 'new.wav', bytes: tinyWav(code) });
      await app.call('rename_file', { filename: 'new.wav', to: filename });
    } else await app.call('submit', { filename, code, persistOnSuccessOnly: false });
  }
  return {
    ...app,
    heard: async (filename) => (await app.call('get_run_ui', { filename })).ui[0].items[0].init,
    names: async () => (await app.call('list_files')).files.map(({ filename }) => filename),
  };
}

const chain = {
  'base.lib': level(2),
  'mid.lib': 'import("base.lib"); // import("base.lib");',
  'a.dsp': 'import("mid.lib"); process = level;',
  'other.dsp': 'process = 1;',
};

test("list_files tells of each file, and whether it compiles against today's libraries", async () => {
  const app = await withFiles({ ...chain, 'fx/bad.dsp': 'process = ;', 'fx/hit.wav': 0.5 });
  const { sha1 } = await app.call('submit', { filename: 'other.dsp', code: 'process = 2;' });
  await app.person('set_draft', { filename: 'other.dsp', sha1, text: 'process' });
  const rows = async (args) =>
    (await app.call('list_files', args)).files.map((file) => Object.values(file).join(' '));
  expect(await rows({})).toEqual([
    'a.dsp patch 1 false true',
    'base.lib library 1 false true',
    'fx/bad.dsp patch 1 false false',
    'mid.lib library 1 false true',
    'other.dsp patch 2 true true',
    'fx/hit.wav sound 1 false ',
  ]);
  expect(await app.call('list_files', { folder: 'fx', limit: 1 })).toMatchObject({
    files: [{ filename: 'fx/bad.dsp' }],
    total: 2,
  });
  await expect(app.call('list_files', { folder: 'f' })).rejects.toMatchObject({
    code: 'not_found',
  });

  await app.call('submit', { filename: 'base.lib', code: 'nothing = 0;' });
  expect((await rows({}))[0]).toBe('a.dsp patch 1 false false');
});

test('a rename rewrites imports and drafts in its own undo step, or names what it breaks', async () => {
  const app = await withFiles(chain);
  const { sha1 } = await app.call('get_view_content', { view: 'dsp', filename: 'mid.lib' });
  await app.person('set_draft', { filename: 'mid.lib', sha1, text: 'import("base.lib"); x =' });
  const mid = () => app.call('get_view_content', { view: 'dsp', filename: 'mid.lib' });
  const [before, rename] = [await mid(), { filename: 'base.lib', to: 'lib/' }];

  const { warnings } = await app.call('rename_file', rename);
  expect(warnings).toEqual([
    expect.stringMatching(/a\.dsp and mid\.lib\. Undo, and rename with updateImports/),
  ]);
  await app.call('undo');

  await app.call('submit', { filename: 'a.dsp', code: chain['a.dsp'] });
  expect(await app.call('rename_file', { ...rename, updateImports: true })).toMatchObject({
    filename: 'lib/base.lib',
    updated: ['mid.lib'],
    warnings: [],
  });
  expect(await mid()).toMatchObject({
    content: 'import("lib/base.lib"); // import("base.lib");',
    draft: 'import("lib/base.lib"); x =',
  });
  expect([await app.heard('a.dsp'), (await app.call('get_session')).filename]).toEqual([
    2,
    'a.dsp',
  ]);

  await app.call('undo');
  expect(await mid()).toEqual(before);
  expect(await app.names()).toEqual(Object.keys(chain).sort());
  expect(app.store.workspace.versions.size).toBe(4);
});

test('imports follow a library that has never compiled', async () => {
  const app = await withFiles({ 'my.lib': 'x = ;', 'a.dsp': 'import("my.lib"); process = x;' });
  await app.call('rename_file', { filename: 'my.lib', to: 'new.lib', updateImports: true });
  expect(await app.text('a.dsp')).toBe('import("new.lib"); process = x;');
});

test.each(['src/a.dsp', './src/a.dsp', '/home/me/synths/src/a.dsp', 'C:\\synths\\src\\a.dsp'])(
  'the name %s is answered with the one in the workspace',
  async (filename) => {
    const app = await withFiles({
      'synths/src/a.dsp': 'process = 0;',
      'synths/aa.dsp': 'process = 0;',
    });
    await expect(app.call('listen', { filename })).rejects.toMatchObject({
      hint: 'Did you mean synths/src/a.dsp?',
    });
  },
);

test('folders and sounds move, with their project and its include paths', async () => {
  const app = await withFiles(
    {
      'my.lib': level(1),
      'p/lib/my.lib': level(3),
      'p/kit/hit.wav': 0.5,
      'p/src/a.dsp':
        'import("my.lib"); process = level, (0, 0 : soundfile("s[url:../kit/hit.wav]", 1));',
    },
    { p: ['lib'] },
  );
  const [before, { projects }] = [await app.names(), app.store.workspace];
  const rename = (filename, to) => app.call('rename_file', { filename, to, updateImports: true });

  expect(await rename('p/lib', 'p/deps/faust')).toMatchObject({ updated: [], warnings: [] });
  expect(await rename('p/', 'q/')).toMatchObject({ filename: 'q/', updated: [], warnings: [] });
  expect([...app.store.workspace.projects]).toEqual([
    ['q', { includePaths: ['deps/faust'], origin: null }],
  ]);
  expect(await rename('q/kit/hit.wav', 'q/kick.wav')).toMatchObject({
    updated: ['q/src/a.dsp'],
    warnings: [],
  });
  expect(await app.text('q/src/a.dsp')).toContain('url:../kick.wav');
  expect(await rename('q/src/a.dsp', 'a.dsp')).toMatchObject({ updated: ['a.dsp'], warnings: [] });
  expect(await app.heard('a.dsp')).toBe(3);

  for (let steps = 0; steps < 4; steps++) await app.call('undo');
  expect([await app.names(), app.store.workspace.projects]).toEqual([before, projects]);

  await app.call('delete_file', { filename: 'p' });
  expect([await app.names(), app.store.workspace.projects.size]).toEqual([['my.lib'], 0]);
  await app.call('undo');
  expect(await app.heard('p/src/a.dsp')).toBe(3);
});

test('a rename that would replace or misname something changes nothing', async () => {
  const app = await withFiles({
    ...chain,
    'fx/a.dsp': 'process = 0;',
    'fx/in/a.dsp': 'process = 0;',
    'hit.wav': 0.5,
  });
  const before = app.store.workspace;
  for (const [filename, to, code] of [
    ['a.dsp', 'fx/', 'conflict'],
    ['fx/in/', 'fx/', 'conflict'],
    ['fx/', 'fx/in/', 'invalid_args'],
    ['a.dsp', 'a.lib', 'invalid_args'],
    ['a.dsp', 'a', 'invalid_args'],
    ['hit.wav', 'hit.dsp', 'invalid_args'],
    ['bsae.lib', 'b.lib', 'not_found'],
  ]) {
    await expect(app.call('rename_file', { filename, to }), to).rejects.toMatchObject({ code });
  }
  expect(app.store.workspace).toBe(before);
});

test('a delete names the files that read it, directly or not', async () => {
  const app = await withFiles(chain);
  expect(await app.call('delete_file', { filename: 'other.dsp' })).toMatchObject({
    importers: [],
    warnings: [],
  });
  expect(await app.call('delete_file', { filename: 'base.lib' })).toMatchObject({
    importers: ['a.dsp', 'mid.lib'],
    warnings: [expect.stringContaining('a.dsp and mid.lib')],
  });
});
