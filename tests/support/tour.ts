import { expect, type Page } from '@playwright/test';
import { button, choose } from './studio';

export const longName = 'a patch with a name that is far too long for a phone.dsp';

/** Shows each view that has a tab, and waits until it has something to use. */
export async function eachView(page: Page, visit: (title: string) => Promise<void>) {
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

/** Opens the shell's dialogs in turn. The patch `longName` must be open, with two versions. */
export async function eachDialog(page: Page, visit: (title: string) => Promise<void>) {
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
