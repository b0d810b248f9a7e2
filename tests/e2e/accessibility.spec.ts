import type { Page } from '@playwright/test';
import { findAccessibilityFaults } from '../support/accessibility';
import { expect, test } from '../support/fixtures';
import { button } from '../support/studio';
import { eachDialog, eachView, longName } from '../support/tour';

/** Checks the page, or only a part of it, in both themes. */
async function audit(page: Page, what: string, part = 'html') {
  for (const colorScheme of ['dark', 'light'] as const) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    await expect(page.locator('html')).toHaveAttribute('data-theme', colorScheme);
    // Only the colours differ in the second theme.
    const rule = colorScheme === 'light' ? 'color-contrast' : undefined;
    const findings = await findAccessibilityFaults(page, part, rule);
    expect.soft(findings, `${what}, ${colorScheme}`).toEqual([]);
  }
}

test('every view and dialog is accessible in both themes', async ({
  studio: { page, call, fail },
}) => {
  const code = `import("stdfaust.lib");
// A plain voice.
process = os.osc(hslider("freq", 440, 20, 2000, 1)) * button("gate") * hslider("level[style:knob]", 0.2, 0, 1, 0.01);`;
  await call('submit', { filename: longName, code });
  await call('edit_code', { edits: [{ find: 'osc', replace: 'triangle' }], label: 'brighter' });
  await fail('set_run_param', { path: 'nope', value: 1 });

  await audit(page, 'The studio');
  await eachView(page, (title) => audit(page, title, '.view-pane'));
  await eachDialog(page, (title) => audit(page, title, 'dialog[open]'));
  await button(page, 'Voices: Mono').click();
  await audit(page, 'A menu', ':popover-open');
  await page.keyboard.press('Escape');

  await page.setViewportSize({ width: 360, height: 640 });
  await button(page, 'More').click();
  await audit(page, 'A phone');

  // A tab that takes the writer's lock and does not answer is of another build.
  await page.clock.install();
  await page.evaluate(
    () =>
      void navigator.locks.request('famulus-seat', { steal: true }, () => new Promise(() => {})),
  );
  await expect(async () => {
    await page.clock.fastForward(5000);
    await expect(page.getByText('Famulus is open in another tab')).toBeVisible({ timeout: 100 });
  }).toPass();
  await audit(page, 'Another tab');
});
