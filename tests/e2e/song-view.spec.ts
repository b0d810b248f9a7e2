import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseMidi } from 'midi-file';
import { findAccessibilityFaults } from '../support/accessibility';
import { expect, test } from '../support/fixtures';
import { spyOnAudio } from '../support/live';
import { readOutput, songView, startSteadySong, tapOutput } from '../support/song';
import { button, choose } from '../support/studio';

test.beforeEach(({ context }) => context.addInitScript(spyOnAudio));

test('an assistant makes a demo in five calls, while the person hears it and changes the drums', async ({
  studio: { call, page, sandbox },
}) => {
  await call('new_song', { filename: 'demo.song', tempo: 160, key: 'A minor', bars: 16 });
  const made = await call('run_script', {
    listen: true,
    code: `
      set_progression({ chords: ['i', 'VI', 'III', 'VII'] });
      set_drum_pattern({ track: 'drums', patch: 'kit.dsp', note: 36, steps: 'X...' });
      set_part({ track: 'bass', patch: 'sub.dsp', play: 'roots', rhythm: '..x-' });
      set_part({ track: 'chords', patch: 'pluck.dsp', play: 'chords', rhythm: 'x-.x-...' });
      for (const track of Object.keys(song.tracks)) set_mix({ track, level: 6, sends: { 'hall.dsp': -18 } });`,
  });
  expect(made.report.issues.map(({ kind }) => kind)).toContain('clipping');

  const view = songView(page);
  await button(view, 'Play the song').click();
  await tapOutput(page);
  await expect.poll(async () => (await readOutput(page)).highest).toBeGreaterThan(0.1);
  await button(view, 'Snare, step 5').click();
  await expect(page.getByRole('textbox', { name: 'Song text' })).toContainText(
    '38: ....x...........',
  );

  await call('run_script', {
    code: `for (const track in song.tracks) set_mix({ track, level: -3 });
           set_mix({ track: 'master', loudness: -14 });`,
  });
  const { report } = await call('render_song', { image: false });
  expect(report.issues.filter(({ severity }) => severity !== 'info')).toEqual([]);
  expect(report.loudnessLufs).toBeCloseTo(-14, 0);

  const folder = join(sandbox.dir, 'demo');
  expect(await call('save', { path: folder })).toMatchObject({ audio: 'written', warnings: [] });
  expect(readdirSync(join(folder, 'stems'))).toEqual([
    '01 drums.wav',
    '02 bass.wav',
    '03 chords.wav',
    '04 hall.wav',
  ]);
  const [, drums] = parseMidi(readFileSync(join(folder, 'demo.mid'))).tracks;
  expect(
    drums.filter(({ type, noteNumber }) => type === 'noteOn' && noteNumber === 38),
  ).toHaveLength(16);
  await expect(button(view, 'Stop the song')).toBeVisible();
  expect((await readOutput(page)).highest).toBeGreaterThan(0.05);
});

test('a song goes on without a gap while its patch is edited, and obeys its faders', async ({
  studio,
}) => {
  const { call, page } = studio;
  await startSteadySong(studio);
  await page.evaluate(() => {
    window.lowest = 1;
    window.watching = setInterval(() => (lowest = Math.min(lowest, readTap().sort()[0])), 100);
  });
  await call('submit', { filename: 'steady.dsp', code: 'process = 0.5 <: _, _;' });
  await expect.poll(async () => (await readOutput(page)).lowest).toBeCloseTo(0.5, 3);
  expect(await page.evaluate(() => (clearInterval(watching), lowest))).toBeCloseTo(0.25, 3);

  // The key stays down, so nothing is stored or rendered yet.
  await songView(page).getByRole('slider', { name: 'Level of steady' }).focus();
  await page.keyboard.down('Home');
  await expect
    .poll(async () => (await readOutput(page)).highest)
    .toBeCloseTo(0.5 * 10 ** (-48 / 20), 4);
  expect((await call('get_song')).song.tracks.steady.mix.level).toBe(0);
  await page.keyboard.up('Home');
  await expect.poll(async () => (await call('get_song')).song.tracks.steady.mix.level).toBe(-48);

  await call('run_audio', { state: 'off' });
  await expect(button(page, 'Play the song')).toBeVisible();
  await page.waitForFunction(() => spied.contexts[0].state === 'suspended');
});

test('a script that cannot be interrupted is stopped, and the next one runs', async ({
  assistant: { call, fail },
}) => {
  await call('new_song');
  const code = 'set_tempo({ bpm: 90 }); for (;;) new Array(2 ** 32 - 1).join("");';
  expect((await fail('run_script', { code })).message).toMatch(/stopped after 1.5 s/);
  expect(await call('run_script', { code: 'return song.tempo' })).toMatchObject({
    log: ['120'],
    changed: false,
  });
});

test('a person makes a beat by mouse and by keyboard, with no assistant', async ({
  studio: { call, page },
}) => {
  const view = songView(page);
  const song = async () => (await call('get_song')).song;
  await button(page, 'New song').click();
  await page.keyboard.press('Enter');
  await button(view, 'Add drums').click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Drum kit/ })
    .click();

  await button(view, 'Clap, step 13').dragTo(button(view, 'Clap, step 15'));
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('3');
  await expect
    .poll(async () => (await song()).tracks.drums?.steps)
    .toMatchObject({ 39: '............xxx.', 42: 'x.o.x.o.x.o.X.o.' });

  await tapOutput(page);
  await expect
    .poll(async () => (await button(view, 'Kick').click(), (await readOutput(page)).highest))
    .toBeGreaterThan(0.1);

  await button(view, 'Add a track').click();
  await page
    .getByRole('dialog')
    .getByRole('button', { name: /^Sub bass/ })
    .click();
  await choose(page, 'Chord roots', 'Written notes');
  await view.getByRole('application', { name: 'Piano roll' }).focus();
  for (const key of ['ArrowUp', 'ArrowUp', 'Enter', '+', 'Shift+ArrowRight'])
    await page.keyboard.press(key);
  await expect
    .poll(async () => (await song()).tracks.bass?.notes)
    .toContainEqual(expect.objectContaining({ beat: 0.25, beats: 0.75 }));

  await button(view, 'Add a section').click();
  await button(view, 'drums in part 2').click();
  await expect.poll(async () => (await song()).sections[1]).toMatchObject({ layers: ['bass'] });
  await page.keyboard.press('ControlOrMeta+Z');
  await expect(button(view, 'drums in part 2')).toHaveAttribute('aria-pressed', 'true');
  expect(await findAccessibilityFaults(page, '.song')).toEqual([]);

  const text = page.getByRole('textbox', { name: 'Song text' });
  await text.getByText('A minor').click();
  await page.keyboard.press('End');
  await page.keyboard.type('x');
  await expect(
    page.getByRole('button', { name: /^Line 3 key: .* Did you mean A minor\?/ }),
  ).toBeVisible();
  await button(page, 'Discard draft').click();

  await view.getByTitle('Open kit.dsp').click();
  await expect(page.getByRole('textbox', { name: 'Faust code' })).toContainText('General MIDI');
  await expect(view).toBeHidden();
});
