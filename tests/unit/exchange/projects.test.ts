import { expect, test } from 'vitest';
import { MemoryFiles } from '../../../app/exchange/memory-files';
import { versionsByFile } from '../../../app/workspace/sessions';
import { zip } from '../../support/zip';
import { openWithDisk, tinyWav } from './support';

// Every patch here gives a constant, which tells which files it has read.
const uses = (library) => `import("${library}"); process = level;`;
const level = (value) => `level = ${value};`;
const sample = (name) => `(0, 0 : soundfile("${name.slice(0, 3)}[url:{'${name}'}]", 1) : !, !, _)`;
const sampler = `import("common.lib"); process = level * ${sample('hit.wav')};`;
const under = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [folder + name, content]));

async function open(files = {}) {
  const app = await openWithDisk(new Map(Object.entries(files)));
  const load = (path, more = {}) => app.call('load', { path, ...more });
  const submit = (filename, code) => app.call('submit', { filename, code });
  const hear = async (filename?) => {
    const { render } = await app.call('render_audio', { filename, detail: 'light', durationMs: 5 });
    return Number((10 ** (render.peakDbFS / 20)).toPrecision(2));
  };
  const drop = (path, dropped) => {
    const given = (Array.isArray(dropped) ? dropped : Object.entries(dropped)).map(
      ([path, content]) => ({
        path,
        size: 0,
        read: async () => new Uint8Array(Buffer.from(content)),
      }),
    );
    return app.person('load', { path }, { files: new MemoryFiles(given) });
  };
  const names = () => [...versionsByFile(app.store.workspace).keys()].sort();
  return { ...app, load, submit, hear, drop, names };
}

const repository = {
  'src/main.dsp': `import("util.lib"); import("../lib/up.lib"); import("far.lib");
    process = level * up * far * ${sample('kit/hit.wav')};`,
  'src/util.lib': level(0.5),
  'src/other.dsp': uses('util.lib'),
  'lib/up.lib': 'import("b.lib"); up = b;',
  'lib/b.lib': 'b = 0.8;',
  'src/b.lib': 'b = 0.1;',
  'vendor/far.lib': 'far = 0.5;',
  'samples/kit/hit.wav': tinyWav(0.5),
};

test('a folder comes in whole, as one step, and compiles only the patch that it shows', async () => {
  const { load, hear, submit, names, call, store } = await open(
    under('/synth/', {
      ...repository,
      '.git/x.dsp': '',
      'node_modules/y/y.lib': '',
      'README.md': '',
      'src/broken.dsp': 'process = ;',
      'src/binary.dsp': new Uint8Array([1, 0, 0, 0, 0, 0, 200, 3]),
      'src/huge.lib': ' '.repeat(5 * 2 ** 20),
      'samples/cut.wav': 'RIFF',
    }),
  );
  await submit('util.lib', level(0.9));
  await submit('mine.dsp', uses('util.lib'));
  const reply = await load('/synth');
  expect(reply).toMatchObject({ filename: 'synth/src/main.dsp', errors: '', persisted: true });
  expect(reply.files.toSorted()).toEqual(
    [...Object.keys(repository), 'src/broken.dsp'].map((name) => `synth/${name}`).sort(),
  );
  for (const name of ['binary.dsp', 'huge.lib', 'cut.wav']) {
    expect(reply.warnings).toContainEqual(expect.stringContaining(name));
  }
  const checked = [...store.workspace.versions.values()].filter(
    ({ compiles }) => compiles !== null,
  );
  expect(checked.map(({ filename }) => filename)).toEqual(['util.lib', 'mine.dsp', reply.filename]);
  expect([await hear(), await hear('synth/src/other.dsp'), await hear('mine.dsp')]).toEqual([
    0.1, 0.5, 0.9,
  ]);
  await call('undo');
  expect([names(), store.workspace.projects.size]).toEqual([['mine.dsp', 'util.lib'], 0]);
});

test('loading a folder again updates it in place, and follows a library that has moved', async () => {
  const { load, hear, paths, names } = await open({
    ...under('/a/synth/', {
      'src/a.dsp': uses('x.lib'),
      'src/x.lib': level(0.5),
      'old.dsp': 'process = 1;',
    }),
    '/b/synth/a.dsp': 'process = 0.7;',
  });
  const { version } = await load('/a/synth');
  expect((await load('/a/synth/')).files).toHaveLength(3);
  expect((await load('/a/synth')).version).toBe(version);
  expect((await load('/b/synth')).filename).toBe('synth 2/a.dsp');

  paths.delete('/a/synth/src/x.lib');
  paths.delete('/a/synth/old.dsp');
  paths.set('/a/synth/lib/x.lib', level(0.25));
  expect((await load('/a/synth')).warnings.join()).toMatch(/Removed.*src\/x.lib.*kept.*old.dsp/);
  expect(await hear('synth/src/a.dsp')).toBe(0.25);
  paths.set('/a/synth/src/a.dsp', 'process = 0.3;');
  expect((await load('/a/synth/src/a.dsp')).filename).toBe('synth/src/a.dsp');
  expect(names()).toEqual(['synth 2/a.dsp', 'synth/lib/x.lib', 'synth/old.dsp', 'synth/src/a.dsp']);
});

test('a file brings what it names through ../, include paths and other spellings', async () => {
  const { load, hear, text, store } = await open({
    '/p/fx/up.dsp': uses('../lib/my.lib'),
    '/q/fx/inc.dsp': uses('my.lib'),
    '/p/lib/my.lib': level(0.5),
    '/r/win.dsp': `import("inc\\Wt.lib"); process = level * ${sample('café.wav')};`,
    '/r/inc/wt.lib': level(0.4),
    [`/r/${'café.wav'.normalize('NFD')}`]: tinyWav(0.5),
  });
  expect(await load('/p/fx/up.dsp')).toMatchObject({ files: ['p/fx/up.dsp', 'p/lib/my.lib'] });
  expect([await hear(), await text()]).toEqual([0.5, uses('../lib/my.lib')]);
  expect((await load('/q/fx/inc.dsp')).persisted).toBe(false);
  expect((await load('/q/fx/inc.dsp', { includePaths: ['/p/lib'] })).filename).toBe('fx/inc.dsp');
  expect([await hear(), store.workspace.projects.get('fx').includePaths]).toEqual([0.5, ['lib']]);
  expect([(await load('/r/win.dsp')).filename, await hear()]).toEqual(['win.dsp', 0.2]);
});

test('two patches with their own common.lib and hit.wav keep their sounds, and update in place', async () => {
  const { load, hear, paths } = await open({
    ...under('/a/', {
      'one.dsp': sampler,
      'also.dsp': uses('common.lib'),
      'common.lib': level(0.1),
      'hit.wav': tinyWav(0.5),
    }),
    ...under('/b/', { 'two.dsp': sampler, 'common.lib': level(0.9), 'hit.wav': tinyWav(1) }),
  });
  expect((await load('/a/one.dsp')).filename).toBe('one.dsp');
  expect((await load('/a/also.dsp')).filename).toBe('also.dsp');
  expect(await load('/b/two.dsp')).toMatchObject({
    filename: 'b/two.dsp',
    warnings: [expect.stringContaining('would have changed one.dsp and also.dsp')],
  });
  expect([await hear('one.dsp'), await hear('b/two.dsp')]).toEqual([0.05, 0.9]);

  paths.set('/a/common.lib', level(0.2)).set('/b/common.lib', level(0.8));
  expect((await load('/a/one.dsp')).filename).toBe('one.dsp');
  expect((await load('/b/two.dsp')).filename).toBe('b/two.dsp');
  expect([await hear('one.dsp'), await hear('also.dsp'), await hear('b/two.dsp')]).toEqual([
    0.1, 0.2, 0.8,
  ]);
});

test('a library or a sound by itself replaces its namesake and names its users, unless told not to', async () => {
  const { load, hear } = await open({
    ...under('/a/', { 'one.dsp': sampler, 'common.lib': level(0.1), 'hit.wav': tinyWav(0.5) }),
    ...under('/b/', { 'common.lib': level(0.9), 'hit.wav': tinyWav(1) }),
  });
  await load('/a/one.dsp');
  expect((await load('/b/hit.wav', { replace: false })).filename).toBe('hit 2.wav');
  expect((await load('/b/common.lib', { replace: false })).filename).toBe('common 2.lib');
  expect(await hear('one.dsp')).toBe(0.05);
  for (const name of ['common.lib', 'hit.wav']) {
    expect((await load(`/b/${name}`)).warnings).toContain('This changes the sound of one.dsp.');
  }
  expect(await hear('one.dsp')).toBe(0.9);
});

test.each([
  [
    'of the folder',
    (files) => ({ ...under('synth-main/', files), '__MACOSX/x/._a.dsp': '' }),
    'synth-main',
  ],
  [
    'of its content, from Windows',
    (files) =>
      Object.fromEntries(
        Object.entries(files).map(([name, content]) => [name.replaceAll('/', '\\'), content]),
      ),
    'download',
  ],
  [
    'with a symbolic link',
    (files) => ({ ...files, 'src/util.lib': { link: '../real.lib' }, 'real.lib': level(0.5) }),
    'download',
  ],
])('a zip %s plays', async (_name, shape, project) => {
  const { load, hear } = await open({ '/download.zip': await zip(shape(repository)) });
  const { filename, version } = await load('/download.zip');
  expect([filename, await hear()]).toEqual([`${project}/src/main.dsp`, 0.1]);
  expect((await load('/download.zip')).version).toBe(version);
});

test('a folder with too many files is refused before any is read', async () => {
  const many = (count, ending) =>
    Object.fromEntries(Array.from({ length: count }, (_, n) => [`big/${n}${ending}`, null]));
  const { drop } = await open();
  await expect(drop('big', many(5001, '.dsp'))).rejects.toMatchObject({ code: 'too_large' });
  await expect(drop('big', many(50_001, '.txt'))).rejects.toThrow('50,000 files and folders');
});

test('dropped sounds of one name each play their own, with or without their folders', async () => {
  const { drop, hear } = await open();
  const kit = `process = ${sample('kick/1.wav')} - ${sample('snare/1.wav')};`;
  const [kick, snare] = [tinyWav(0.75), tinyWav(0.25)];
  await drop('kit.dsp', { 'kit.dsp': kit, 'snare/1.wav': snare, 'kick/1.wav': kick });
  expect(await hear()).toBe(0.5);
  const other = await open();
  await other.drop('kit.dsp', [
    ['kit.dsp', kit],
    ['1.wav', kick],
    ['1.wav', snare],
  ]);
  expect(await other.hear()).toBe(0.5);
  await other.drop('up.dsp', { 'up.dsp': uses('../lib/my.lib'), 'my.lib': level(0.3) });
  expect(await other.hear()).toBe(0.3);
});

test('a dropped folder updates the project that it gave before, and no stranger of its name', async () => {
  const { drop } = await open();
  const first = { 'src/a.dsp': uses('x.lib'), 'src/x.lib': level(1) };
  await drop('src', first);
  expect((await drop('src', { ...first, 'src/x.lib': level(2), 'src/z.lib': '' })).filename).toBe(
    'src/a.dsp',
  );
  expect((await drop('src', { 'src/b.dsp': uses('x.lib'), 'src/x.lib': level(3) })).filename).toBe(
    'src 2/b.dsp',
  );
});

test("a project's patch keeps its sound in a link, a saved folder, its zip and an archive", async () => {
  const hidden = {
    'vendor/maths.lib': 'PI = 0.5;',
    'vendor/far.lib': 'import("stdfaust.lib"); far = ma.PI;',
  };
  const sender = await open(under('/synth/', { ...repository, ...hidden }));
  await sender.load('/synth', { includePaths: ['/synth/vendor'] });
  expect(await sender.hear()).toBe(0.1);
  const { url } = await sender.call('get_share_link');
  await sender.call('save', { path: '/saved', durationMs: 20 });
  await sender.call('export_workspace', { path: '/all.zip' });
  const saved = [...sender.paths].filter(([path]) => path.startsWith('/saved/'));
  sender.paths.set(
    '/saved.zip',
    await zip(Object.fromEntries(saved.map(([path, bytes]) => [path.slice(1), bytes]))),
  );

  for (const args of [
    { link: url },
    { path: '/saved' },
    { path: '/saved.zip' },
    { path: '/all.zip' },
  ]) {
    for (const isCrowded of [false, true]) {
      const { call, load, submit, hear, store } = await open(Object.fromEntries(sender.paths));
      await load('/synth/samples/kit/hit.wav');
      if (isCrowded) {
        await submit('b.lib', 'b = 0.2;');
        await submit('synth/src/util.lib', level(0.3));
        await submit('mine.dsp', 'import("stdfaust.lib"); import("b.lib"); process = b * ma.PI;');
      }
      expect((await call('load', args)).errors).toBe('');
      expect(await hear(), JSON.stringify(args)).toBe(0.1);
      if (isCrowded) expect(await hear('mine.dsp')).toBe(0.63);
      const { versions } = store.workspace;
      await call('load', args);
      expect(store.workspace.versions, JSON.stringify(args)).toEqual(versions);
    }
  }
}, 60_000);

test.each([
  [
    'beside a library',
    { 'lib/a.lib': 'import("b.lib");', 'lib/b.lib': level(0.9) },
    { 'b.lib': level(0.35) },
  ],
  [
    'at the top',
    { 'b.lib': level(0.9) },
    { 'lib/c.lib': 'import("b.lib");', 'lib/b.lib': level(0.35) },
  ],
])(
  "a link's b.lib %s and the receiver's other b.lib both keep their sound",
  async (_where, theirs, ours) => {
    const fill = async (files, filename) => {
      const app = await open();
      for (const [name, code] of Object.entries(files).reverse()) await app.submit(name, code);
      await app.submit(filename, uses(Object.keys(files)[0]));
      return app;
    };
    const [sender, receiver] = [await fill(theirs, 'theirs.dsp'), await fill(ours, 'ours.dsp')];
    await receiver.call('load', { link: (await sender.call('get_share_link')).url });
    expect([await receiver.hear(), await receiver.hear('ours.dsp')]).toEqual([0.9, 0.35]);
  },
);

test('a library that hides a standard one reaches no patch that comes in', async () => {
  const { load, submit, hear } = await open({
    '/x/pi.dsp': 'import("stdfaust.lib"); process = ma.PI / 10;',
  });
  await submit('maths.lib', 'PI = 1;');
  expect([(await load('/x/pi.dsp')).filename, await hear()]).toEqual(['x/pi.dsp', 0.31]);
});

test('include paths that are set here choose among namesakes, and undo takes them back', async () => {
  const { call, submit, hear } = await open();
  await call('set_project', { folder: 'p' });
  await submit('p/loud/x.lib', level(0.9));
  await submit('p/soft/x.lib', level(0.1));
  await call('set_project', { folder: 'p', includePaths: ['./soft/'] });
  await submit('p/a.dsp', uses('x.lib'));
  await call('set_project', { folder: 'p', includePaths: ['loud', 'soft'] });
  expect(await hear()).toBe(0.9);
  await call('undo');
  expect(await hear()).toBe(0.1);
  await expect(call('set_project', { folder: 'p', includePaths: ['../x'] })).rejects.toThrow(
    'not in p/',
  );
});

test('a load that renames a control keeps its value, and typing elsewhere in the file', async () => {
  const code = (label) => `// a\n\nprocess = hslider("${label}", 0.1, 0, 1, 0.1);`;
  const { load, call, person, paths, drafts } = await open({ '/a.dsp': code('old') });
  const { sha1 } = await load('/a.dsp');
  await call('set_run_param', { path: 'old', value: 0.5 });
  await person('set_draft', {
    sha1,
    filename: 'a.dsp',
    text: code('old').replace('// a', '// a b'),
  });
  paths.set('/a.dsp', code('new'));
  const reply = await load('/a.dsp');
  expect(reply.params).toEqual({ '/dsp/new': 0.5 });
  expect(drafts.textOf(reply)).toBe(code('new').replace('// a', '// a b'));
});

test('a link with ../lib/x.lib and a filters.lib keeps its sound, and changes no patch', async () => {
  const filtered = 'import("stdfaust.lib"); process = level : fi.dcblocker;';
  const sender = await open();
  await sender.submit('../lib/x.lib', level(0.5));
  await sender.submit('filters.lib', 'dcblocker = *(0.5);');
  await sender.submit('a.dsp', `import("../lib/x.lib"); ${filtered}`);
  const { url } = await sender.call('get_share_link');

  const { call, submit, hear } = await open();
  await submit('mine.dsp', `${level(0.8)} ${filtered}`);
  expect((await call('load', { link: url })).filename).toBe('a/a.dsp');
  expect([await hear(), await hear('mine.dsp')]).toEqual([0.25, 0.8]);
});

test('a folder keeps its sound under a numbered name, though its code leaves it and comes back', async () => {
  const { load, submit, hear } = await open({
    '/x/fx/a.dsp': uses('../fx/b.lib'),
    '/x/fx/b.lib': level(0.5),
  });
  await submit('fx/b.lib', level(0.9));
  await load('/x/fx');
  expect(await hear()).toBe(0.5);
});
