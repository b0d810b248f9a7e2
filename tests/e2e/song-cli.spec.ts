import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../support/fixtures';

const tone = `freq = nentry("freq", 440, 20, 20000, 1); gate = button("gate");
process = sin(6.2831853 * ((+(freq / 48000) <: _ - floor) ~ _)) * gate * hslider("volume", 0.25, 0, 1, 0.01);`;
const song = `tempo: 240
tracks:
  low: { patch: tone.dsp, play: roots, mix: { sends: { late.dsp: -6 } } }
  high: { patch: tone.dsp, play: arpeggio, octave: 6 }
sections: [{ name: a, bars: 1 }]
`;
const files = { 'tone.dsp': tone, 'late.dsp': 'process = @(4800);', 'a.song': song };

test('a song is the same over HTTP and, from its saved folder, on the command line', async ({
  studio: { call, sandbox },
}) => {
  const get = (path) => fetch(new URL(path, sandbox.url));
  expect((await get('/api/script')).status).toBe(404);
  for (const [filename, code] of Object.entries(files)) await call('submit', { filename, code });
  await call('set_run_params', { filename: 'tone.dsp', params: { volume: 0.1 } });

  const { song: state } = await (await get('/api/state?settled=1')).json();
  expect(state).toMatchObject({
    filename: 'a.song',
    render: { version: state.version, durationMs: 1100 },
  });
  const served = Buffer.from(await (await get(state.render.url)).arrayBuffer());
  expect(await (await get('/api/script')).text()).toBe(song);
  expect((await (await get('/api/sounds')).json()).roles.effect).toContain('late.dsp');

  await call('save', { filename: 'a.song', path: join(sandbox.dir, 'saved') });
  const { code, stdout } = await sandbox.run([
    'render',
    'saved/a.song',
    '--stems',
    'stems',
    '--json',
  ]);
  expect([code, JSON.parse(stdout).report.loudnessLufs]).toEqual([0, state.render.loudnessLufs]);
  const read = (path) => readFileSync(join(sandbox.dir, path));
  expect(read('a.wav').equals(served)).toBe(true);
  for (const name of ['01 low.wav', '02 high.wav', '03 late.wav'])
    expect(read(`stems/${name}`).equals(read(`saved/stems/${name}`))).toBe(true);
});

test('check names the line of a mistake and the track of a broken patch', async ({ sandbox }) => {
  const folder = join(sandbox.dir, 'songs');
  mkdirSync(folder);
  const others = {
    'b.song': song.replace('high: { patch: tone', 'high: { patch: tnoe'),
    'c.song': song.replace('high: { patch: tone', 'high: { patch: broken'),
    'broken.dsp': 'process = nothing;',
  };
  for (const [name, text] of Object.entries({ ...files, ...others }))
    writeFileSync(join(folder, name), text);
  const checked = await sandbox.run(['check', 'a.song', 'b.song', 'c.song'], { cwd: folder });
  expect(checked.code).toBe(1);
  expect(checked.stdout).toMatch(
    /^a.song: ok.*\nb.song:4: error: .*no patch "tnoe.dsp".\n {2}Did you mean tone.dsp\?.*\nc.song: failed.*high is muted/,
  );

  const refused = await sandbox.run(['render', 'songs/a.song', '--stems', 'songs']);
  expect([refused.code, refused.stderr]).toEqual([1, expect.stringContaining('did not write')]);
  expect([existsSync(join(sandbox.dir, 'a.wav')), readdirSync(folder).length]).toEqual([false, 6]);
});
