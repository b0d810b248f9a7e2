import type { Locator, Page } from '@playwright/test';

export const button = (within: Page | Locator, name: string) =>
  within.getByRole('button', { name, exact: true });

export const rail = (page: Page) => page.getByRole('navigation', { name: 'Files' });

/** The lines of the activity feed, newest first. */
export const feed = (page: Page) =>
  page.getByRole('region', { name: 'Activity' }).getByRole('listitem');

/** Opens a menu and clicks one of its items. */
export async function choose(page: Page, menu: string, item: string): Promise<void> {
  await button(page, menu).click();
  await page.getByRole('menu').getByText(item, { exact: true }).click();
}

/** Runs the first command that the palette finds for these words. */
export async function usePalette(page: Page, words: string): Promise<void> {
  await page.keyboard.press('ControlOrMeta+K');
  await page.getByRole('combobox', { name: 'Command' }).pressSequentially(words);
  await page.getByRole('dialog').getByRole('option', { selected: true }).waitFor();
  await page.keyboard.press('Enter');
}

/** The button that only a tab which is not the writer has. */
export const otherTab = 'The sound plays in another tab';

/** Makes a second tab the writer. */
export const takeOver = (page: Page) =>
  choose(page, otherTab, 'Bring the sound and the assistants here');
