import { readFileSync } from 'node:fs';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { locateNames, replaceNames } from '../../../shared/engine/compiler/syntax/references';
import { writeSongAsMidi } from '../../../shared/engine/song/midi/write';
import { toSong } from '../../../shared/engine/song/parse';
import { openWithDisk, tinyWav } from './support';

beforeAll(() => vi.stubGlobal('fetch', async (url) => new Response(readFileSync(`public/${url}`))));
afterAll(() => vi.unstubAllGlobals());

const files = {
  'beep.dsp':
    'import("level.lib"); process = button("gate") * level * hslider("amount", 1, 0, 1, 0.01);',
  'level.lib': 'level = 0.25;',
  'wet.dsp': "process = _' / 2;",
  'hit.wav': tinyWav(0.1),
  'tune.song': `# not-this.dsp
tempo: 400
tracks:
  lead: { patch: beep.dsp, steps: { 60: x. }, mix: { sends: { wet.dsp: -6 } } }
  hit:
    sound: "hit.wav" # the click
    steps: { 36: x... }
buses:
  wet.dsp: { mix: { level: -3 } }
sections: [{ name: one, bars: 1 }]
`,
};
const onDisk = (folder, all = files) =>
  new Map(Object.entries(all).map(([name, content]) => [folder + name, content]));
const settings = {
  values: { '/dsp/amount': { value: 0.5, init: 1 } },
  voices: null,
  presets: [{ name: 'Soft', params: { '/dsp/amount': 0.1 } }],
};

async function openTune() {
  const app = await openWithDisk(onDisk('/in/'));
  const loaded = await app.call('load', { path: '/in/tune.song' });
  expect(loaded).toMatchObject({ filename: 'tune.song', errors: '', persisted: true });
  expect(loaded.files.sort()).toEqual(Object.keys(files).sort());
  await app.set('beep.dsp', settings);
  return app;
}
const levels = async ({ call }) => (await call('render_song', { image: false })).tracks;

test('a song names its files in any YAML style, and a new name is quoted if it must be', () => {
  const text = `a: my bass.dsp # old.dsp\nb: ['it''s.dsp', "x#1.WAV", {c.dsp: -3}]\nd:\n  - e.dsp\r\n`;
  expect(locateNames(text, 'a.song').map(({ name }) => name)).toEqual([
    'my bass.dsp',
    "it's.dsp",
    'x#1.WAV',
    'c.dsp',
    'e.dsp',
  ]);
  const renamed = replaceNames(
    text,
    ({ name }) => (name === 'c.dsp' ? 'a: b, c.dsp' : name),
    'a.song',
  );
  expect(renamed).toBe(text.replace('c.dsp', '"a: b, c.dsp"'));
});

test('a saved song has its master, MIDI, stems and patches, and sounds the same when loaded', async () => {
  const app = await openTune();
  const saved = await app.call('save', { path: '/out' });
  expect(saved).toMatchObject({ audio: 'written', warnings: [] });
  const made = ['tune.wav', 'tune.mid', 'tune.png', 'tune.report.json', 'famulus.json'];
  const stems = ['stems/01 lead.wav', 'stems/02 hit.wav', 'stems/03 wet.wav'];
  expect(saved.files.sort()).toEqual(
    [...Object.keys(files), ...made, ...stems].map((it) => `/out/${it}`).sort(),
  );

  const other = await openWithDisk(app.paths);
  await other.call('load', { path: '/out' });
  expect(other.store.workspace.settings.get('beep.dsp')).toEqual(settings);
  expect(await levels(other)).toEqual(await levels(app));

  await app.call('remove_track', { track: 'hit' });
  await app.call('save', { path: '/out' });
  expect([...app.paths.keys()].filter((it) => it.includes('stems/')).sort()).toEqual([
    '/out/stems/01 lead.wav',
    '/out/stems/02 wet.wav',
  ]);
});

test("a link and a backup carry a song with its patches' settings, and replace nothing", async () => {
  const app = await openTune();
  const { url, notes } = await app.call('get_share_link');
  expect(url).toContain('#patch=2.');
  expect(notes.join()).toContain('hit.wav');
  await app.call('export_workspace', { path: '/backup.zip' });

  for (const from of [{ link: url }, { path: '/backup.zip' }]) {
    const other = await openWithDisk(app.paths);
    await other.call('load', { path: '/in/hit.wav' });
    await other.call('submit', { filename: 'beep.dsp', code: 'process = 0;' });
    await other.call('load', from);
    expect(await other.text('beep.dsp')).toBe('process = 0;');
    expect(await other.text('tune.song')).toContain('patch: beep 2.dsp');
    expect(other.store.workspace.settings.get('beep 2.dsp')).toEqual(settings);
    expect(await levels(other)).toEqual(await levels(app));
  }
});

test('a link of format 2 opens whole', async () => {
  const app = await openWithDisk();
  const link = readFileSync('tests/fixtures/formats/link-2.txt', 'utf8');
  expect(await app.call('load', { link })).toMatchObject({ filename: 'tune.song', errors: '' });
  expect(app.store.workspace.settings.get('beep.dsp')).toEqual(settings);
});

test.each(['night-bus.song', 'paper-lanterns.song'])(
  'the example %s opens with its patches',
  async (name) => {
    const app = await openWithDisk(
      new Map([[`/in/${name}`, readFileSync(`public/examples/${name}`)]]),
    );
    expect(await app.call('load', { path: `/in/${name}` })).toMatchObject({
      errors: '',
      persisted: true,
    });
  },
);

test('a song that would replace another patch comes in as a project; from its own folder it updates', async () => {
  const app = await openWithDisk(onDisk('/in/'));
  await app.call('submit', { filename: 'wet.dsp', code: 'process = _;' });
  expect((await app.call('load', { path: '/in/tune.song' })).filename).toBe('in/tune.song');
  expect(await app.text('wet.dsp')).toBe('process = _;');

  const again = await openTune();
  again.paths.set('/in/wet.dsp', 'process = _ / 4;');
  expect((await again.call('load', { path: '/in/tune.song' })).filename).toBe('tune.song');
  expect(await again.text('wet.dsp')).toBe('process = _ / 4;');
});

test('a song follows its patches, buses and sounds when they are renamed, and undo takes that back', async () => {
  const app = await openTune();
  const renames = { 'beep.dsp': 'leads/beep.dsp', 'wet.dsp': 'room.dsp', 'hit.wav': 'tick.wav' };
  for (const [filename, to] of Object.entries(renames)) {
    expect(await app.call('rename_file', { filename, to, updateImports: true })).toMatchObject({
      updated: ['tune.song'],
      warnings: [],
    });
  }
  expect(await app.text('tune.song')).toBe(
    files['tune.song']
      .replace('beep.dsp', 'leads/beep.dsp')
      .replaceAll('wet.dsp', 'room.dsp')
      .replace('"hit.wav"', 'tick.wav'),
  );
  expect((await app.call('delete_file', { filename: 'room.dsp' })).importers).toEqual([
    'tune.song',
  ]);
  for (let step = 0; step < 4; step++) await app.call('undo');
  expect(await app.text('tune.song')).toBe(files['tune.song']);
});

test('a MIDI file, and a song that names a bundled patch, come in with it as one undo step', async () => {
  const song = toSong({ tracks: { low: { patch: 'sub.dsp', play: 'roots' } } });
  const text = 'tracks:\r\n  low: { patch: sub.dsp, play: roots }\r\n';
  const given = {
    'a.MID': writeSongAsMidi(song),
    'b.song': Buffer.from(`\uFEFF${text}`, 'utf16le'),
  };
  for (const name of Object.keys(given)) {
    const app = await openWithDisk(onDisk('/in/', given));
    const loaded = await app.call('load', { path: `/in/${name}` });
    expect(loaded).toMatchObject({ errors: '', files: [`${name[0]}.song`, 'sub.dsp'] });
    await app.call('undo');
    expect((await app.call('list_files')).files).toEqual([]);
  }
});

test('a folder opens at its song', async () => {
  const app = await openWithDisk(onDisk('/in/'));
  expect(await app.call('load', { path: '/in' })).toMatchObject({
    filename: 'in/tune.song',
    errors: '',
  });
  await app.call('save', { path: '/out', stems: false });
  expect(Buffer.from(app.paths.get('/out/tune.song')).toString()).toBe(files['tune.song']);
});
