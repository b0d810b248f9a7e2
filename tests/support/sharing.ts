import { mkdirSync, writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { expect, type Page } from '@playwright/test';
import { findAccessibilityFaults } from './accessibility';

/** The file that an action hands to the person. */
export async function downloaded(page: Page, action: () => Promise<unknown>) {
  const [file] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: file.suggestedFilename(), bytes: await readFile(await file.path()) };
}

/** Writes files under a folder, by their paths in it. */
export function plant(folder, files) {
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
}

/** Drops real files and folders on the page, as the system's file manager does. */
export async function dropFromDisk(page: Page, files: string[]): Promise<void> {
  const devtools = await page.context().newCDPSession(page);
  const data = { items: [], files, dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await devtools.send('Input.dispatchDragEvent', { type, x: 400, y: 300, data });
  }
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
