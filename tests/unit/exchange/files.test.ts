import { expect, test } from 'vitest';
import { namesForDisk } from '../../../shared/contract/disk-names';
import { encodeTextFile, readTextFile } from '../../../shared/engine/text-file';
import { splitPath } from '../../../app/exchange/disk';
import { findReferences, replaceNames } from '../../../shared/engine/compiler/syntax/references';
import { openWithDisk, tinyWav } from './support';

const clean = 'declare name "Café";\n// ü\nprocess = hslider("Fréquence", 1, 0, 2, 1);\n';
const utf16 = (text) => Buffer.from(text, 'utf16le');

test.each([
  ['a byte order mark', Buffer.from(`\uFEFF${clean}`)],
  ['CRLF', Buffer.from(clean.replaceAll('\n', '\r\n'))],
  ['CR', Buffer.from(clean.replaceAll('\n', '\r'))],
  ['UTF-16 LE', utf16(`\uFEFF${clean}`)],
  ['UTF-16 BE', utf16(`\uFEFF${clean}`).swap16()],
  ['UTF-16 LE without a mark', utf16(clean)],
  ['UTF-16 BE without a mark', utf16(clean).swap16()],
  ['Latin-1', Buffer.from(clean, 'latin1')],
])('a file with %s reads as the clean one, and is written back as it was', (_name, bytes) => {
  const { text, form } = readTextFile(bytes);
  expect(text).toBe(clean);
  expect(Buffer.from(encodeTextFile(text, form))).toEqual(bytes);
});

test('Windows-1252 is found at the end of a long file, and holds only its own letters', () => {
  const start = 'a = 1;\n'.repeat(40_000);
  const { text, form } = readTextFile(Buffer.from(`${start}// \x80 \x93\xe9\x94`, 'latin1'));
  expect(text.slice(start.length)).toBe('// € “é”');
  expect(encodeTextFile('// 音', form)).toBeNull();
  for (const plain of ['', start, 'BM = 1; // é']) {
    expect(readTextFile(Buffer.from(plain))).toMatchObject({
      text: plain,
      form: { encoding: 'utf-8' },
    });
  }
});

test('names that cannot stand on every disk get ones that can', () => {
  const names = [
    'ok/a b.lib',
    '../../up.lib',
    '/etc/x.dsp',
    'a:"<b>".dsp',
    'con.dsp',
    'A.lib',
    'a.lib',
    'famulus.json',
    `${'音'.repeat(200)}.dsp`,
  ];
  expect(Object.fromEntries(namesForDisk(names, ['famulus.json']))).toEqual({
    '../../up.lib': 'up.lib',
    '/etc/x.dsp': 'etc/x.dsp',
    'a:"<b>".dsp': 'a___b__.dsp',
    'con.dsp': '_con.dsp',
    'a.lib': 'a 2.lib',
    'famulus.json': 'famulus 2.json',
    [names.at(-1)]: `${'音'.repeat(48)}.dsp`,
  });
  expect(splitPath('C:\\My patches\\a.dsp')).toEqual(['C:\\My patches\\', 'a.dsp']);
  expect(splitPath('/home/a\\b.dsp')).toEqual(['/home/', 'a\\b.dsp']);
});

test('references are found and renamed in code, but not in comments or other strings', () => {
  const code = (lib, wav) =>
    `import("${lib}"); // import("a.lib")\ndeclare x "a.lib"; s = soundfile("s[url:{'${wav}';'b.wav'}]", 1), soundfile("${wav}", 1), soundfile("t[url:${wav}]", 1);`;
  expect(findReferences(code('a.lib', 'a.wav'))).toEqual({
    files: ['a.lib'],
    sounds: ['a.wav', 'b.wav'],
  });
  const renamed = { 'a.lib': '$&.lib', 'a.wav': 'z.wav' };
  expect(replaceNames(code('a.lib', 'a.wav'), ({ name }) => renamed[name] ?? name)).toBe(
    code('$&.lib', 'z.wav'),
  );
});

const project = () =>
  new Map([
    [
      '/p/My Synth.DSP',
      `import("stdfaust.lib"); import("lib/voice.lib"); import("notes.inc");\nprocess = hit * hslider("level", 0.5, 0, 1, 0.1) * component("parts/one.dsp") * two;`,
    ],
    [
      '/p/lib/voice.lib',
      `import("helper.lib");\nhit = 0, zero : soundfile("s[url:{'kit/hit.wav'}]", 1) : !, !, _;`,
    ],
    ['/p/lib/helper.lib', 'zero = 0;'],
    ['/p/notes.inc', 'two = 2;'],
    ['/p/parts/one.dsp', 'process = 1;'],
    ['/p/kit/hit.wav', tinyWav(0.25)],
    ['/p/other.lib', 'x = 1;'],
  ]);

test('a .dsp brings what it names from beside it, as one step', async () => {
  const { call, store } = await openWithDisk(project());
  expect(await call('load', { path: '/p/My Synth.DSP' })).toMatchObject({
    filename: 'My Synth.dsp',
    errors: '',
    warnings: [],
    loaded: [
      'My Synth.dsp',
      'lib/voice.lib',
      'notes.inc.lib',
      'parts/one.dsp',
      'lib/helper.lib',
      'kit/hit.wav',
    ],
  });
  expect(
    (await call('render_audio', { detail: 'light', durationMs: 50 })).render.peakDbFS,
  ).toBeCloseTo(-12.04, 1);
  await call('undo');
  expect([store.workspace.versions.size, store.workspace.sounds.size]).toEqual([0, 0]);
});

test('loading again takes what changed on disk, and a broken library changes nothing', async () => {
  const { call, paths, text, store } = await openWithDisk(project());
  const { version } = await call('load', { path: '/p/My Synth.DSP' });
  expect((await call('load', { path: '/p/My Synth.DSP' })).version).toBe(version);

  paths.set('/p/lib/helper.lib', 'zero = 1;');
  await call('load', { path: '/p/My Synth.DSP' });
  expect(await text('lib/helper.lib')).toBe('zero = 1;');

  const before = store.get();
  paths.set('/p/lib/helper.lib', '\nzero = ;');
  expect(await call('load', { path: '/p/My Synth.DSP' })).toMatchObject({
    persisted: false,
    loaded: [],
    diagnostics: [{ file: 'lib/helper.lib', line: 2 }],
  });
  expect(store.get()).toBe(before);
});

test('a load over uncommitted typing keeps it as a version', async () => {
  const { call, person, texts } = await openWithDisk(new Map([['/a.dsp', 'process = 2;']]));
  const { sha1 } = await call('submit', { filename: 'a.dsp', code: 'process = 1;' });
  await person('set_draft', { sha1, filename: 'a.dsp', text: 'process = 1 +' });
  await call('load', { path: '/a.dsp' });
  const { sessions } = await call('list_sessions');
  expect(await Promise.all(sessions.map((session) => texts.get(session.sha1)))).toContain(
    'process = 1 +',
  );
  expect((await call('get_view_content', { view: 'dsp' })).content).toBe('process = 2;');
});

test.each([
  ['/x/a.dsp', new Uint8Array([1, 0, 0, 0, 0, 0, 200, 3]), 'not plain text'],
  ['/x/a.dsp', '{\\rtf1 process = 1;}', 'not plain text'],
  ['/x/a.dsp.txt', 'process = 1;', 'neither a .dsp nor a .lib'],
  ['/x/a.wav', 'no sound', 'not a sound'],
  ['/x/a.json', '{"a":1}', 'type is wrong'],
  ['/x', null, 'holds no .dsp, .lib, .song or sound'],
])('loading %s with other content is refused in clear words', async (path, content, words) => {
  const { call, store } = await openWithDisk(
    new Map([[content ? path : '/x/b.txt', content ?? '']]),
  );
  await expect(call('load', { path })).rejects.toMatchObject({
    code: 'invalid_args',
    message: expect.stringContaining(words),
  });
  expect(store.get().version).toBe(0);
});

test('a saved folder holds everything, and loads elsewhere to the same sound', async () => {
  const { call, paths, set } = await openWithDisk(project());
  await call('load', { path: '/p/My Synth.DSP' });
  const settings = {
    values: { '/dsp/level': { value: 1, init: 0.5 } },
    voices: null,
    presets: [{ name: 'Low', params: { '/dsp/level': 0.1 } }],
  };
  await set('My Synth.dsp', settings);
  const saved = await call('save', { path: '/out', durationMs: 100, stems: true });
  expect(saved.audio).toBe('written');
  expect(saved.files.toSorted()).toEqual(
    [...paths.keys()].filter((path) => path.startsWith('/out/')).sort(),
  );
  expect(saved.files.map((path) => path.slice(5))).toEqual([
    ...[
      'My Synth.dsp',
      'lib/helper.lib',
      'lib/voice.lib',
      'notes.inc.lib',
      'parts/one.dsp',
      'kit/hit.wav',
      'famulus.json',
    ],
    ...['.wav', '.png', '.svg', '.report.json', '.out1.wav'].map((ending) => `My Synth${ending}`),
  ]);

  const other = await openWithDisk(paths);
  expect(await other.call('load', { path: '/out' })).toMatchObject({
    sha1: saved.sha1,
    params: { '/dsp/level': 1 },
  });
  expect(other.store.workspace.settings.get('My Synth.dsp')).toEqual(settings);
  await other.call('save', { path: '/again', durationMs: 100 });
  expect(paths.get('/again/My Synth.wav')).toEqual(paths.get('/out/My Synth.wav'));
});

test('save writes only over its own folder, and never leaves the audio of another source', async () => {
  const { call, paths } = await openWithDisk(
    new Map([
      ['/mine/notes.txt', 'x'],
      ['/repo/.git', 'x'],
    ]),
  );
  await call('submit', { filename: '../a.dsp', code: 'process = 0.5;' });
  for (const path of ['/mine', '/mine/notes.txt']) {
    await expect(call('save', { path })).rejects.toMatchObject({ code: 'conflict' });
  }
  expect(paths.size).toBe(2);
  await call('save', { path: '/repo', durationMs: 50, stems: true });

  await call('submit', { filename: '../a.dsp', code: 'process = ;', persistOnSuccessOnly: false });
  expect(await call('save', { path: '/repo' })).toMatchObject({
    audio: 'failed',
    warnings: [expect.stringContaining('syntax')],
  });
  expect([...paths.keys()].sort()).toEqual([
    '/mine/notes.txt',
    '/repo/.git',
    '/repo/a.dsp',
    '/repo/famulus.json',
  ]);
  expect(Buffer.from(paths.get('/repo/a.dsp')).toString()).toBe('process = ;');
});
