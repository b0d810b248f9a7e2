import type { Page } from '@playwright/test';
import { findAccessibilityFaults } from '../support/accessibility';
import { expect, test } from '../support/fixtures';
import { button, choose } from '../support/studio';

const longName = 'a patch with a name that is far too long for a phone.dsp';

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

/** Whatever can be used but lies outside the window, with nothing to scroll or pan it in. */
const cutOff = (page: Page) =>
  page.evaluate(() => {
    const scrolls = (element) =>
      element &&
      (/auto|scroll/.test(getComputedStyle(element).overflowX) || scrolls(element.parentElement));
    return [...document.querySelectorAll('button, input, select, dialog, [role]:not(svg *)')]
      .filter((element) => element.checkVisibility() && !scrolls(element.parentElement))
      .filter((element) => {
        const { left, right, bottom } = element.getBoundingClientRect();
        return left < -1 || right > innerWidth + 1 || bottom > innerHeight + 1;
      })
      .map((element) => element.outerHTML.slice(0, 120));
  });

/** Shows each view that has a tab, and waits until it has something to use. */
async function eachView(page: Page, visit: (title: string) => Promise<void>) {
  const tabs = await page.getByRole('tablist', { name: 'Views' }).getByRole('tab').all();
  expect(tabs.length).toBeGreaterThanOrEqual(4);
  for (const tab of tabs) {
    const title = await tab.innerText();
    await tab.click();
    const panel = page.getByRole('tabpanel', { name: title, exact: true });
    await expect(panel.locator('button:enabled').first()).toBeVisible();
    await expect(panel.locator('[aria-busy=true]')).toHaveCount(0);
    await visit(title);
  }
}

async function eachDialog(page: Page, visit: (title: string) => Promise<void>) {
  const openers = {
    'Command palette': () => button(page, 'Command palette').click(),
    Assistants: () => button(page, 'Assistants: test-assistant').click(),
    Rename: () => choose(page, `Actions for ${longName}`, 'Rename…'),
    'version 2': () => button(page, 'What changed in version 2').click(),
  };
  for (const [name, open] of Object.entries(openers)) {
    await open();
    const dialog = page.getByRole('dialog', { name });
    await expect(dialog.locator('input, pre, .cm-editor').first()).toBeVisible();
    await visit(name);
    await page.keyboard.press('Escape');
    await expect(dialog).toBeHidden();
  }
}

test('every view and dialog is accessible in both themes, and fits a phone', async ({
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

  await page.setViewportSize({ width: 390, height: 844 });
  const fits = async (what) => expect.soft(await cutOff(page), what).toEqual([]);
  await eachView(page, fits);
  for (const name of ['Code', 'Activity', 'Files']) {
    await page.getByRole('tablist', { name: 'Panes' }).getByRole('tab', { name }).click();
    await fits(name);
  }
  await audit(page, 'A phone');
  await eachDialog(page, fits);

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
