import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import upng from '@pdf-lib/upng';
import type { Locator, Page } from '@playwright/test';
import { root } from '../../scripts/setup.js';
import type { Assistant } from '../support/assistant';
import { expect, test } from '../support/fixtures';
import type { Sandbox } from '../support/sandbox';

// The package is CommonJS, with its functions under `default`.
const { decode, encode, toRGBA8 } = upng.default;

/** With a palette of 256 colours, a picture takes about a third of the bytes. */
function withPalette(png: Buffer): Uint8Array {
  const image = decode(new Uint8Array(png).buffer);
  return new Uint8Array(encode(toRGBA8(image), image.width, image.height, 256));
}

/** The code of a bundled example. */
export const example = (filename: string) =>
  readFileSync(join(root, 'public/examples', filename), 'utf8');

type Stage = Assistant & { page: Page; sandbox: Sandbox };

/**
 * Makes `docs/guide/NAME.png`. `arrange` gets a first visit's studio and an assistant, and gives the
 * part of the page to picture, or nothing for all of it. The picture waits until nothing is busy.
 */
export function scene(
  name: string,
  arrange: (stage: Stage) => Promise<Locator> | Promise<void>,
): void {
  test(`${name}.png`, async ({ sandbox, page }) => {
    const assistant = await sandbox.mcp(['--tab', 'none'], { name: 'Claude' });
    await expect.poll(() => sandbox.log).toContain('hosting at');
    await sandbox.open(page);
    const part = (await arrange({ ...assistant, page, sandbox })) ?? page;
    await expect(page.locator('[aria-busy=true]')).toHaveCount(0);
    await page.mouse.move(0, 0);
    const png = await part.screenshot({ style: ':focus-visible { outline: none !important }' });
    writeFileSync(join(root, 'docs/guide', `${name}.png`), withPalette(png));
  });
}
