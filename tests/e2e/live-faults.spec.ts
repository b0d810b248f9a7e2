import type { Page } from '@playwright/test';
import { expect, test } from '../support/fixtures';
import { pitches, spyOnAudio, submit, synth } from '../support/live';

// The crash comes from a script of the test's own, which the app's policy would refuse.
test.use({ bypassCSP: true });
test.beforeEach(({ context }) => context.addInitScript(spyOnAudio));

/** Makes the next calls of the real processor throw, through the clock that it reads. */
const crash = (page: Page, times: number) =>
  page.evaluate(async (times) => {
    const script = `const { now } = Date;
      let left = ${times};
      Date.now = () => {
        if (--left === 0) Date.now = now;
        throw new Error('A crash.');
      };`;
    const url = URL.createObjectURL(new Blob([script], { type: 'text/javascript' }));
    await spied.contexts[0].audioWorklet.addModule(url);
  }, times);

test('a crashed processor is rebuilt, unless it keeps crashing', async ({ studio }) => {
  const { page, call } = studio;
  await submit(studio, 'process = _ + os.osc(hslider("hz", 400, 100, 2000, 1)) / 4;');
  await call('set_view', { view: 'run' });
  await call('set_input', { type: 'sine', hz: 300 });
  await call('set_run_param', { path: 'hz', value: 1000 });
  await call('run_audio', { state: 'on' });
  expect(await pitches(studio)).toEqual([300, 1000]);

  await crash(page, 1);
  await expect.poll(() => page.evaluate(() => spied.nodes.length)).toBe(2);
  expect(await pitches(studio)).toEqual([300, 1000]);
  await call('set_run_param', { path: 'hz', value: 1500 });
  expect(await pitches(studio)).toEqual([300, 1500]);

  await crash(page, 3);
  await expect(page.locator('.run-muted')).toContainText('kept crashing');
  expect((await call('get_state')).audio).toBe('off');
  await expect(() => call('run_audio', { state: 'on' })).toPass();
  await expect.poll(() => pitches(studio)).toEqual([300, 1500]);
  await expect(page.locator('.run-muted')).toHaveCount(0);
});

test('where MIDI is denied, the studio says so and the keys still play', async ({ studio }) => {
  const { page, call } = studio;
  await page.context().grantPermissions([]);
  await submit(studio, synth);
  await call('set_view', { view: 'run' });
  await page.getByTitle('MIDI input').click();
  await page.getByRole('menuitemradio', { name: 'All devices' }).click();
  await expect(page.getByRole('alert')).toContainText(/did not allow MIDI.*site's settings/);
  await expect(page.getByTitle('MIDI input')).toHaveText('MIDI: not allowed');
  expect(await page.evaluate(() => spied.asked)).toEqual(['midi']);

  await page.keyboard.down('h');
  await expect.poll(() => pitches(studio)).toEqual([440]);
});

test('recalling a preset leaves held notes at their pitch', async ({ studio }) => {
  const { call } = studio;
  await submit(studio, synth);
  await call('save_preset', { name: 'Plain' });
  for (const voices of [0, 4]) {
    await call('set_polyphony', { voices });
    await call('midi_note_on', { note: 69 });
    await call('recall_preset', { name: 'Plain' });
    expect(await pitches(studio)).toEqual([440]);
  }
});
