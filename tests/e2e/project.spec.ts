import { join } from 'node:path';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { editorOf } from '../support/editor';
import { expect, test } from '../support/fixtures';
import { downloaded, dropFromDisk, expectAccessibleDialog, hand, plant } from '../support/sharing';
import { button, choose, rail } from '../support/studio';

const wav = (level) => Buffer.from(encodeWav([new Float32Array(4800).fill(level)], 48_000));
const hit = `(0, 0 : soundfile("s[url:{'../kit/hit.wav'}]", 1) : !, !, _)`;

test('a dropped folder is a tree whose files move, and keep their sound', async ({ studio }) => {
  const { page, call, sandbox } = studio;
  const row = (path) => button(rail(page), path);
  const dialog = page.getByRole('dialog');
  const level = async (filename = 'synth/src/main.dsp') => {
    const { render } = await call('render_audio', { filename, detail: 'light', durationMs: 5 });
    return Number((10 ** (render.peakDbFS / 20)).toPrecision(2));
  };
  plant(sandbox.dir, {
    'synth/src/main.dsp': `import("tone.lib"); import("../lib/up.lib"); process = tone * up * ${hit};`,
    'synth/lib/up.lib': 'up = 0.5;',
    'synth/lib/tone.lib': 'tone = 0.8;',
    'synth/kit/hit.wav': wav(0.5),
    'synth/.git/no.dsp': '',
    'picked/old/tone.lib': 'tone = 0.4;',
    'picked/bad.dsp': 'process = ;',
  });
  await dropFromDisk(page, [join(sandbox.dir, 'synth')]);
  await expect(row('synth/src/main.dsp')).toHaveAttribute('aria-current', 'true');
  expect(await level()).toBe(0.2);
  const [picker] = await Promise.all([
    page.waitForEvent('filechooser'),
    choose(page, 'Import', 'Import a folder…'),
  ]);
  await picker.setFiles(join(sandbox.dir, 'picked'));
  await expect(rail(page).getByRole('img', { name: 'Does not compile' })).toBeVisible();

  await test.step('by drag, by keyboard, and with include paths', async () => {
    await row('synth/lib/').click();
    await row('synth/lib/up.lib').dragTo(row('synth/kit/'));
    await expect(row('synth/kit/up.lib')).toBeFocused();
    await row('picked/old/').focus();
    for (const key of ['Tab', 'Enter']) await page.keyboard.press(key);
    await page.getByRole('menuitem', { name: 'Move to…' }).press('Enter');
    await dialog.getByLabel('Into').selectOption('synth/');
    await expectAccessibleDialog(page);
    await dialog.getByLabel('A new folder there').press('Enter');
    await expect(row('synth/old/')).toBeFocused();
    expect(await level()).toBe(0.2);

    const code = `import("tone.lib"); process = tone / 2 * ${hit};`;
    await call('submit', { filename: 'synth/src/main.dsp', code, persistOnSuccessOnly: false });
    await choose(page, 'Actions for synth/', 'Include paths…');
    await dialog.getByLabel('old', { exact: true }).check();
    await button(dialog, 'Save').click();
    await expect(dialog).toBeHidden();
    expect(await level()).toBe(0.1);

    await row('synth/kit/hit.wav').press('Delete');
    await expect(dialog).toContainText('synth/src/main.dsp uses it');
    await button(dialog, 'Cancel').click();
  });

  await test.step('a draft is marked, and an export offers to commit it and comes back in', async () => {
    const editor = editorOf(page);
    await editor.code.fill(`import("tone.lib"); process = 1.5 * tone * ${hit};`);
    await expect(rail(page).getByRole('img', { name: 'Has a draft' })).toBeVisible();
    await button(page, 'Share').click();
    await expect(dialog).toContainText('Your draft of synth/src/main.dsp is not in the link');
    await page.keyboard.press('Escape');
    await choose(page, 'Export', 'Patch with its files and audio (ZIP)');
    const { name, bytes } = await downloaded(page, () =>
      button(dialog, 'Commit and export').click(),
    );
    await hand(page, 'drop', { [name]: bytes });
    await expect(row('main/main.dsp')).toHaveAttribute('aria-current', 'true');
    expect(await level('main/main.dsp')).toBe(0.3);
  });

  await hand(page, 'drop', { 'a.wav': wav(0.5) });
  await row('a.wav').waitFor();
  await hand(page, 'drop', { 'a.wav': wav(0.25) });
  await button(page.getByRole('dialog', { name: 'Replace a.wav?' }), 'Keep both').click();
  await row('a 2.wav').waitFor();
});
