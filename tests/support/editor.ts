import { expect, type Page } from '@playwright/test';

/** The editor of a page, as a person uses it. */
export function editorOf(page: Page) {
  const code = page.getByRole('textbox', { name: 'Faust code' });
  const lines = code.locator('.cm-line');
  return {
    code,
    lines,
    status: page.getByRole('group', { name: 'Editor status' }),
    problem: page.locator('.editor-problem'),
    assistantsLines: code.locator('.cm-line.by-assistant'),
    /** Waits until the editor holds a text that is short enough to be drawn whole. */
    shows: (text: string) =>
      expect.poll(async () => (await lines.allTextContents()).join('\n')).toBe(text),
    /** Clicks into the line that holds a text, and goes to its end. */
    async goToEndOf(text: string) {
      await lines.filter({ hasText: text }).click();
      await page.keyboard.press('End');
    },
  };
}
