import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { followSongs } from '../../../app/services/songs/start';
import { Cell, until } from '../../../shared/contract/cell';
import { renderApi } from '../../../shared/engine/workers/render-api';
import { openApp } from '../../support/app';
import { plainPatches } from '../../support/songs';

vi.stubGlobal(
  'fetch',
  async (url) => new Response(await readFile(join(import.meta.dirname, '../../../public', url))),
);
afterAll(() => vi.unstubAllGlobals());

async function openSong({ autoRender = true } = {}) {
  const written = new Map();
  const put = async (name, wav) => (
    written.set(name, wav),
    { path: `/${name}`, url: `/api/audio/${name}` }
  );
  const opened = await openApp({ renderFolder: () => ({ put }) });
  const { app, call, lifetime } = opened;
  followSongs(app, new Cell({ autoRender }), lifetime);
  for (const filename of ['half.dsp', 'sine.dsp'])
    await call('submit', { filename, code: plainPatches[filename] });
  await call('new_song', { filename: 'a.song', tempo: 240, bars: 1 });
  await call('set_part', { track: 'bass', patch: 'sine.dsp', play: 'roots' });
  const settled = async () => {
    await until(app.store, () => app.songs.isSettled);
    return (await call('get_state', {})).song;
  };
  const text = async () => (await call('get_song', {})).text;
  return { ...opened, written, settled, text, steps: () => app.store.workspace.head.step };
}

test('a command is one undo step, with the examples that it names', async () => {
  const { call, text, steps } = await openSong({ autoRender: false });
  const [before, step] = [await text(), steps()];
  const names = async () =>
    (await call('list_files', {})).files.map((it) => `${it.filename} ${it.kind}`);
  const reply = await call('set_mix', { track: 'bass', sends: { 'echo.dsp': -12 } });
  expect(reply).toMatchObject({
    filename: 'a.song',
    changed: true,
    warnings: [expect.stringMatching(/echo.dsp was added/)],
  });
  expect([steps() - step, await names()]).toEqual([
    1,
    ['a.song song', 'echo.dsp patch', 'half.dsp patch', 'sine.dsp patch'],
  ]);
  expect((await call('set_mix', { track: 'bass', sends: { 'echo.dsp': -12 } })).changed).toBe(
    false,
  );
  await call('undo', {});
  expect([await text(), steps(), await names()]).toEqual([
    before,
    step,
    expect.not.arrayContaining(['echo.dsp patch']),
  ]);
});

test('what is not there gets its place and the nearest choice, and changes nothing', async () => {
  const { call, app } = await openSong({ autoRender: false });
  await call('save_preset', { filename: 'sine.dsp', name: 'Round' });
  const { workspace } = app.store;
  const track = 'bass';
  for (const [name, args, message, hint] of [
    [
      'set_part',
      { track, patch: 'sien.dsp' },
      /^tracks.bass.patch: There is no patch/,
      /mean sine.dsp/,
    ],
    ['set_part', { track, patch: 'epiano' }, /no patch/, /mean epiano.dsp/],
    ['set_part', { track, sound: 'kick.wav' }, /no sound/, /no sounds yet/],
    ['set_part', { track, preset: 'Ruond' }, /^tracks.bass.preset/, /mean Round/],
    ['set_part', { track, params: { volum: 1 } }, /params.volum.*Nearest: \S*volume/, /./],
    [
      'set_automation',
      { track, control: 'volum', points: [{ bar: 0, value: 1 }] },
      /automation.volum/,
      /./,
    ],
    ['set_mix', { track, sends: { 'sine.dsp': 0 } }, /not an effect/, /hall.dsp/],
    ['new_song', { filename: 'a.song' }, /already/, /a 2.song/],
    ['set_tempo', { filename: 'b.song', bpm: 99 }, /no song/, /a.song/],
    ['render_song', { section: 'mian' }, /no section/, /mean main/],
    ['listen', { filename: 'a.song' }, /is a song/, /render_song/],
    ['rename_file', { filename: 'a.song', to: 'a.dsp' }, /another kind/, /.song/],
  ]) {
    await expect(call(name, args)).rejects.toMatchObject({
      message: expect.stringMatching(message),
      hint: expect.stringMatching(hint),
    });
  }
  const { persisted, diagnostics } = await call('edit_code', {
    filename: 'a.song',
    edits: [{ find: 'sine.dsp', replace: 'sien.dsp' }],
  });
  expect([persisted, diagnostics]).toMatchObject([
    false,
    [{ file: 'a.song', line: 5, hint: 'Did you mean sine.dsp?' }],
  ]);
  expect(app.store.workspace).toBe(workspace);
});

test("commands at once all hold, and build on the person's typing", async () => {
  const { call, person, text } = await openSong({ autoRender: false });
  const { sha1 } = await call('get_song', {});
  await person('set_draft', { filename: 'a.song', sha1, text: `# Mine.\n${await text()}` });
  await Promise.all([0, 4, 8].map((step) => call('set_drum_step', { track: 'bass', step })));
  expect(await text()).toMatch(/^# Mine.\n.*36: x...x...x.......\n/s);
});

test('the state follows the song and its patches, and a URL stays with its audio', async () => {
  const { call, settled } = await openSong();
  const first = await settled();
  expect(first).toMatchObject({
    filename: 'a.song',
    render: { version: first.version, durationMs: 1000 },
  });
  const reply = await call('set_mix', { track: 'bass', level: -6, listen: true });
  expect(reply.report.loudnessLufs).toBeCloseTo(first.render.loudnessLufs - 6, 0);
  expect((await call('get_state', {})).song.render).toMatchObject({
    version: reply.version,
    url: reply.report.url,
  });
  await call('undo', {});
  expect((await settled()).render.url).toBe(first.render.url);

  // While the song is selected, a tool for patches acts on the last patch.
  expect((await call('set_run_params', { params: { volume: 0.025 } })).filename).toBe('sine.dsp');
  expect((await settled()).render.loudnessLufs).toBeCloseTo(first.render.loudnessLufs - 20, 0);
  await call('rename_file', { filename: 'a.song', to: 'b.song' });
  expect((await settled()).filename).toBe('b.song');
  await call('delete_file', { filename: 'b.song' });
  expect(await settled()).toBeUndefined();
});

test('the last good song goes on under a mistake, and a deleted patch stops no other edit', async () => {
  const { call, settled, text } = await openSong();
  const { render } = await settled();
  await call('submit', {
    filename: 'a.song',
    code: `${await text()}swing: lots\n`,
    persistOnSuccessOnly: false,
  });
  expect(await settled()).toMatchObject({
    error: expect.stringMatching(/swing/),
    render: { url: render.url },
  });
  await expect(call('set_tempo', { bpm: 100 })).rejects.toMatchObject({ code: 'compile_error' });
  await call('undo', {});
  await call('delete_file', { filename: 'sine.dsp' });
  const { report, warnings } = await call('set_tempo', { bpm: 300, listen: true });
  expect([report.tracks[0].error, warnings[0]]).toEqual(
    [0, 1].map(() => expect.stringMatching(/no patch "sine.dsp"/)),
  );
});

test('a burst of edits costs one more render', async () => {
  const { call, settled } = await openSong();
  await settled();
  const gate = new Cell(false);
  const { masterSong } = renderApi;
  const mastered = vi
    .spyOn(renderApi, 'masterSong')
    .mockImplementation(async (...args) => (await until(gate, Boolean), masterSong(...args)));
  for (let level = -1; level >= -5; level--) await call('set_mix', { track: 'bass', level });
  gate.set(true);
  const song = await settled();
  expect(mastered.mock.calls.map(([, , evidence]) => evidence.song.tracks.bass.mix.level)).toEqual([
    -1, -5,
  ]);
  expect(song.render.version).toBe(song.version);
  mastered.mockRestore();
});

test('render_song gives the master, stems and a picture, and submit listens to a song', async () => {
  const { call, written, text } = await openSong({ autoRender: false });
  await call('set_mix', { track: 'bass', sends: { 'half.dsp': 0 } });
  const attachPicture = vi.fn();
  const reply = await call('render_song', { stems: true }, { attachPicture });
  expect(reply).toMatchObject({
    status: 'done',
    durationMs: 1000,
    sections: [{ name: 'main', startMs: 0 }],
  });
  expect(reply.tracks[0].loudnessLufs - reply.tracks[1].loudnessLufs).toBeCloseTo(6, 0);
  const sizes = [reply, ...reply.tracks].map(({ path }) => written.get(path.slice(1)).length);
  expect([sizes, attachPicture.mock.calls.length]).toEqual([
    [58 + 8 * 48_000, 44 + 6 * 48_000, 44 + 6 * 48_000],
    1,
  ]);
  const { report } = await call('submit', {
    filename: 'a.song',
    code: `${await text()}# More.\n`,
    listen: true,
  });
  expect(report).toMatchObject({ summary: reply.report.summary, url: reply.url });
});

test('instruments are listed by role, with their presets', async () => {
  const { call } = await openSong({ autoRender: false });
  await call('save_preset', { filename: 'sine.dsp', name: 'Round' });
  const { patches, roles } = await call('list_instruments', {});
  expect(patches).toContainEqual({
    filename: 'sine.dsp',
    role: 'lead',
    presets: ['Round'],
    example: false,
  });
  expect([roles.effect, roles.drums]).toEqual([
    expect.arrayContaining(['half.dsp', 'hall.dsp']),
    expect.arrayContaining(['kit.dsp']),
  ]);
});

describe('searches', () => {
  test('mutate varies the patterns alone, the same for a seed, as one undo step', async () => {
    const { call, text, steps } = await openSong({ autoRender: false });
    await call('set_drum_pattern', { track: 'hat', patch: 'sine.dsp', note: 96, steps: 'X.x.' });
    const [before, step] = [await text(), steps()];
    const args = { filename: 'a.song', count: 3, seed: 4 };
    const tried = await call('mutate', { ...args, apply: false });
    expect([new Set(tried.candidates.map(({ script }) => script)).size, await text()]).toEqual([
      3,
      before,
    ]);
    const { candidates, applied } = await call('mutate', args);
    expect([candidates, applied, steps() - step]).toEqual([tried.candidates, true, 1]);
    const [, pattern] = /"steps":"(X[Xxo.]{15})"/.exec(candidates[0].script);
    expect(await text()).toBe(before.replace('X.x.', pattern));
    await expect(call('mutate', { ...args, paths: ['bass'] })).rejects.toThrow(
      /no pattern to vary/,
    );
    await expect(call('mutate', { ...args, durationMs: 100 })).rejects.toThrow(
      /no use for durationMs/,
    );
  });

  test('evolve raises what is buried and ends the clipping, and leaves a clean mix alone', async () => {
    const { call } = await openSong({ autoRender: false });
    await call('set_mix', { track: 'bass', level: 16 });
    await call('set_part', { track: 'lead', patch: 'sine.dsp', play: 'roots', octave: 6 });
    const { report } = await call('set_mix', { track: 'lead', level: -35, listen: true });
    expect(report.issues.map(({ kind }) => kind)).toEqual(['clipping', 'too_quiet']);
    const evolved = await call('evolve', { filename: 'a.song', seed: 1 });
    expect(evolved).toMatchObject({ status: 'done', applied: true, distanceAfter: 0, issues: [] });
    expect((await call('render_song', { image: false })).report.score).toBe(100);
    expect(await call('evolve', { filename: 'a.song' })).toMatchObject({
      applied: false,
      summary: 'The verdict is clean. Nothing was changed.',
    });
    await call('evolve', { filename: 'a.song', goals: { loudnessLufs: -24 } });
    expect((await call('render_song', { image: false })).report.loudnessLufs).toBeCloseTo(-24, 0.8);
  });
});

test('a very long song is read in brief, and that text cannot replace it', async () => {
  const { call } = await openSong({ autoRender: false });
  const notes = Array.from({ length: 2000 }, (_, i) => ({ beat: i / 500, note: 60 }));
  await call('set_part', { track: 'bass', notes });
  const [brief, whole] = [await call('get_song', {}), await call('get_song', { whole: true })];
  expect([brief, whole].map(({ song }) => song.tracks.bass.notes.length)).toEqual([32, 2000]);
  expect(brief.text).toContain('- (1968 more)');
  expect((await call('submit', { filename: 'a.song', code: brief.text })).persisted).toBe(false);
});

test("the onboarding guide's script makes a clean song from an empty workspace", async () => {
  const { call } = await openApp();
  const { starters } = await call('get_onboarding_guide', {});
  await call('new_song', { tempo: 160, key: 'A minor', bars: 2 });
  const { report } = await call('run_script', { code: starters.song, listen: true });
  expect(report.tracks.map(({ name }) => name)).toEqual(
    expect.arrayContaining(['drums', 'bass', 'keys']),
  );
  expect(report.issues).toEqual([]);
});

test('a role is read from the whole words of a name', async () => {
  const { call } = await openApp();
  const roles = {
    ...{ marimbas: 'lead', phantom: 'lead', bassoon: 'lead', subtle: 'lead', 'warm-pad': 'chords' },
    ...{ openHat: 'drums', tom_2: 'drums', bassdrum: 'drums', synthbass: 'bass', sub808: 'bass' },
  };
  const code = 'process = button("gate") * hslider("freq", 9, 1, 99, 1) / 999;';
  for (const name of Object.keys(roles)) await call('submit', { filename: `my/${name}.dsp`, code });
  const { patches } = await call('list_instruments');
  const own = patches.filter(({ example }) => !example);
  expect(Object.fromEntries(own.map((it) => [it.filename.slice(3, -4), it.role]))).toEqual(roles);
});
