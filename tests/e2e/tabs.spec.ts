import { editorOf } from '../support/editor';
import { expect, test } from '../support/fixtures';
import { spyOnAudio } from '../support/live';
import { downloaded, hand } from '../support/sharing';
import { button, choose, otherTab, rail, takeOver } from '../support/studio';

const tone = `import("stdfaust.lib");
process = os.osc(440) * hslider("level", 0.25, 0, 1, 0.01);`;

test('a second tab edits and plays the same workspace, and takes over when the first closes', async ({
  studio: { page: first, call, sandbox },
  context,
}) => {
  await call('submit', { code: tone, filename: 'tone.dsp' });
  await call('set_view', { view: 'svg' });
  const second = await context.newPage();
  await second.addInitScript(spyOnAudio);
  await sandbox.open(second);
  const [code, otherCode] = [editorOf(second), editorOf(first)];
  await code.shows(tone);

  await test.step('each tab has its own view, and both have the controls and the sound', async () => {
    await second.getByRole('tab', { name: 'Run' }).click();
    const level = second.getByRole('slider', { name: 'level' });
    await level.press('End');
    await expect
      .poll(async () => (await call('get_run_params')).params)
      .toEqual({ '/dsp/level': 1 });
    expect((await call('get_state')).view).toBe('svg');
    await call('set_run_param', { path: '/dsp/level', value: 0.5 });
    await expect(level).toHaveAttribute('aria-valuenow', '0.5');
    await button(second, 'Play').click();
    await expect(second.getByRole('meter', { name: 'Output level' })).toHaveAttribute(
      'aria-valuenow',
      '-6',
    );
    await expect(button(first, 'Stop')).toBeVisible();
  });

  await test.step('typing and files pass through the writer', async () => {
    await code.goToEndOf('process');
    await second.keyboard.type(' // one');
    await otherCode.shows(`${tone} // one`);
    const { bytes } = await downloaded(second, () => choose(second, 'Export', 'Source'));
    expect(String(bytes)).toContain('os.osc(440)');
    await expect(button(second, otherTab)).toBeVisible();
  });

  await test.step('keys that are pressed while the first tab closes all stay', async () => {
    await code.goToEndOf('process');
    await Promise.all([second.keyboard.type(' two three four', { delay: 60 }), first.close()]);
    await expect(button(second, otherTab)).toBeHidden();
    await code.shows(`${tone} // one two three four`);
    await expect.poll(() => sandbox.log.match(/visible tab is active/g)).toHaveLength(2);
    await expect.poll(() => call('get_state')).toMatchObject({ audio: 'on', view: 'run' });
  });

  await test.step('a third tab sees the typing, brings in a file, and takes over on request', async () => {
    const third = await context.newPage();
    await sandbox.open(third);
    await editorOf(third).shows(`${tone} // one two three four`);
    await hand(third, 'drop', { 'hum.dsp': 'process = 0.5;' });
    await expect(rail(second).getByText('hum.dsp')).toBeVisible();
    await takeOver(third);
    await expect(button(second, otherTab)).toBeVisible();
    await expect.poll(() => second.evaluate(() => spied.contexts[0].state)).toBe('closed');
    await button(second, 'Stop').click();
    await expect(button(third, 'Play')).toBeVisible();
    await second.getByRole('button', { name: /^Undo/ }).first().click();
    await expect(rail(third).getByText('hum.dsp')).toBeHidden();
  });
});
