import type { Page } from '@playwright/test';
import { expect, test } from '../support/fixtures';
import { bar, record } from '../support/instruments';
import { hand } from '../support/sharing';
import { button, usePalette } from '../support/studio';
import { example, scene } from './scene';

const verdict = (page: Page) => page.locator('.verdict[aria-busy=false]').waitFor();
const tab = (page: Page, name: string) => page.getByRole('tab', { name, exact: true });

/** Holds a chord on the computer's keys, until the scope has something to show. */
async function holdChord(page: Page, ms: number): Promise<void> {
  await button(page, 'Play').click();
  await button(page, 'Stop').waitFor();
  for (const key of 'adgj') await page.keyboard.down(key);
  await page.waitForTimeout(ms);
}

scene('first-sound', async ({ page }) => {
  await verdict(page);
  await button(page, 'Play').click();
  await button(page, 'Stop').waitFor();
  await page.waitForTimeout(3000);
});

scene('studio', async ({ page, call }) => {
  await call('submit', { filename: 'epiano.dsp', code: example('epiano.dsp'), label: 'first try' });
  await call('edit_code', {
    edits: [{ find: '0.35, 0, 1', replace: '0.6, 0, 1' }],
    label: 'a brighter tine',
  });
  await page.locator('.cm-line.by-assistant').waitFor();
  await expect(page.locator('.verdict')).toContainText('Verdict 100');
  await verdict(page);
  await holdChord(page, 400);
});

scene('editor', async ({ page, call }) => {
  const code = 'import("stdfaust.lib");\n\nprocess = no.noise * 0.2 : fi.lowpass(2, 1000);\n';
  await page.setViewportSize({ width: 900, height: 280 });
  await call('submit', { filename: 'rumble.dsp', code });
  await tab(page, 'Code').click();
  const editor = page.getByRole('textbox', { name: 'Faust code' });
  await expect(editor).toContainText('no.noise');
  await editor.fill(code.replace('2, 1000', '1000'));
  await page.locator('.editor-problem').waitFor();
  return page.locator('.editor');
});

scene('run', async ({ page, call }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await call('submit', { filename: 'pad.dsp', code: example('pad.dsp') });
  await page.getByRole('slider', { name: 'Cutoff' }).waitFor();
  await verdict(page);
  await button(page, 'Give the view the whole window').click();
  await tab(page, 'All').click();
  await holdChord(page, 7000);
});

scene('sharing', async ({ page }) => {
  await button(page, 'Share').click();
  const dialog = page.getByRole('dialog');
  const base = 'https://example.org/famulus/';
  await dialog.getByRole('textbox', { name: 'Links start with' }).fill(base);
  await page.keyboard.press('Tab');
  await expect(dialog.getByRole('textbox', { name: 'Link', exact: true })).toHaveValue(/example/);
  return dialog;
});

scene('comparing', async ({ page, call }) => {
  const room = (after: string) => `import("stdfaust.lib");
process = _ <: _, re.mono_freeverb(0.8, 0.5, 0.4, 0) * 0.1 :> ${after};`;
  await call('submit', { filename: 'room.dsp', code: room('_') });
  await call('submit', {
    filename: 'room.dsp',
    code: room('fi.lowpass(1, 9000)'),
    label: 'softer',
  });
  await tab(page, 'Listen').click();
  await tab(page, 'A/B').click();
  await button(page, 'Hear a − b, turned up').waitFor();
  return page.locator('.view-pane');
});

scene('remake', async ({ page }) => {
  await hand(page, 'drop', { 'bar.wav': Buffer.from(record(bar(220), 1.5, 48_000)) });
  await button(page, 'Remake').click();
  await page.getByRole('img', { name: 'Spectrogram of the remake' }).waitFor();
  await button(page, 'Hide the scope').click();
  await verdict(page);
  await expect(page.locator('.toast')).toHaveCount(0);
});

scene('song', async ({ page }) => {
  await usePalette(page, 'Example: Night Bus');
  await expect(page.locator('.song-verdict')).toContainText('LUFS', { timeout: 200_000 });
  await button(page, 'Give the view the whole window').click();
  await page.setViewportSize({ width: 1280, height: 960 });
  await expect(page.locator('.toast')).toHaveCount(0);
  return page.locator('.view-pane');
});

test.describe(() => {
  test.use({ viewport: { width: 844, height: 390 }, hasTouch: true, isMobile: true });
  scene('phone', async ({ page, call }) => {
    await call('submit', { filename: 'pad.dsp', code: example('pad.dsp') });
    await page.getByRole('slider', { name: 'Cutoff' }).waitFor();
  });
});
