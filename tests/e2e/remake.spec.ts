import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findAccessibilityFaults } from '../support/accessibility';
import { expect, test } from '../support/fixtures';
import { launchWith } from '../support/launch';
import { bar, record, snare } from '../support/instruments';
import { hand } from '../support/sharing';
import { button } from '../support/studio';

test.use({
  permissions: ['microphone'],
  launchOptions: launchWith('--use-fake-device-for-media-stream'),
});

test('a dropped note becomes an instrument with its code and keys; the microphone records one', async ({
  studio: { page, call },
}) => {
  await hand(page, 'drop', { 'bar.wav': Buffer.from(record(bar(220), 0.6, 22_050)) });
  await button(page, 'Remake').click();
  const panel = page.getByRole('region', { name: 'Remake' });
  await expect(panel.getByRole('status')).toContainText('a struck A3', { timeout: 90_000 });
  await expect(panel.getByRole('img', { name: /^Spectrogram/ })).toHaveCount(2);
  await expect(page.locator('.cm-content:visible')).toContainText('A remake of bar.wav');
  expect(await findAccessibilityFaults(page, '.search')).toEqual([]);

  await button(panel, 'Play the remake').focus();
  for (const key of ['a', 'd', 'g']) await page.keyboard.down(key);
  const keys = page.getByRole('group', { name: 'Keyboard' });
  await expect(keys.getByRole('button', { pressed: true })).toHaveCount(3);
  for (const key of ['a', 'd', 'g']) await page.keyboard.up(key);

  await button(panel, 'Another…').click();
  await button(panel, 'Record one').click();
  await expect(panel.getByRole('status')).toContainText('Recording');
  // The browser's stand-in for a microphone beeps once a second.
  await page.waitForTimeout(1200);
  await button(panel, 'Stop and remake').click();
  await expect(panel).toContainText('microphone.wav');
  const { sounds } = await call('list_sounds', {});
  expect(sounds.find(({ name }) => name === 'microphone.wav').durationMs).toBeGreaterThan(500);
});

test('the command line and an assistant get the same patch, and pictures', async ({ sandbox }) => {
  const path = join(sandbox.dir, 'snare.wav');
  writeFileSync(path, record(snare(), 0.3));
  const made = await sandbox.run(['remake', 'snare.wav', '--model', 'partials']);
  expect(made).toMatchObject({ code: 0, stdout: expect.stringContaining('an unpitched sound') });
  const again = await sandbox.run(['remake', 'snare.wav']);
  expect(again.stderr).toContain('snare.dsp exists already');

  const { look, call } = await sandbox.mcp();
  const { reply, pictures } = await look('remake', { path, model: 'partials' });
  expect(pictures).toHaveLength(1);
  const code = readFileSync(join(sandbox.dir, 'snare.dsp'), 'utf8');
  expect((await call('submit', { code, filename: 'twin.dsp' })).sha1).toBe(reply.sha1);

  const heard = await look('analyze_audio', { path, partials: 1, image: true, compare: true });
  expect(Math.abs(heard.reply.partials[0].hz - 190)).toBeLessThan(5);
  expect(heard.pictures).toHaveLength(1);
});
