import { readFile } from 'node:fs/promises';
import { expect, type Page } from '@playwright/test';
import { findAccessibilityFaults } from './accessibility';

/** The file that an action hands to the person. */
export async function downloaded(page: Page, action: () => Promise<unknown>) {
  const [file] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** Drops or pastes files, or pastes a text, on whatever has the focus. */
export function hand(
  page: Page,
  how: 'drop' | 'paste',
  what: string | Record<string, string | Buffer>,
) {
  const files = Object.entries(typeof what === 'string' ? {} : what).map(
    ([name, content]) => [name, [...Buffer.from(content)]] as const,
  );
  return page.evaluate(
    ({ how, files, text }) => {
      const data = new DataTransfer();
      if (text) data.setData('text/plain', text);
      for (const [name, bytes] of files) data.items.add(new File([new Uint8Array(bytes)], name));
      const init = { bubbles: true, cancelable: true, dataTransfer: data, clipboardData: data };
      const event = how === 'drop' ? new DragEvent(how, init) : new ClipboardEvent(how, init);
      document.activeElement!.dispatchEvent(event);
    },
    { how, files, text: typeof what === 'string' ? what : '' },
  );
}

export async function expectAccessibleDialog(page: Page): Promise<void> {
  expect(await findAccessibilityFaults(page, 'dialog[open]')).toEqual([]);
}
