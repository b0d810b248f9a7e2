import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { root } from '../../scripts/setup.js';
import { computeSha1 } from '../../shared/engine/sha1';
import { expect, test } from '../support/fixtures';
import { button } from '../support/studio';

const overwrite = (page: Page, folder: string, name: string, text: string) =>
  page.evaluate(
    async ([folder, name, text]) => {
      const root = await (await navigator.storage.getDirectory()).getDirectoryHandle('famulus');
      const handle = await (await root.getDirectoryHandle(folder)).getFileHandle(name);
      const file = await handle.createWritable();
      await file.write(text);
      await file.close();
    },
    [folder, name, text] as const,
  );

test('damage to what is stored is told, and a newer format stops the start', async ({
  studio: { page, call },
}) => {
  const { sha1 } = await call('get_session');
  await overwrite(page, 'texts', sha1!, 'torn');
  await page.reload();
  const notices = page.getByRole('complementary', { name: 'Notices' });
  await expect(notices).toContainText('restored from its copy');
  await button(notices, 'Dismiss').first().click();
  await expect(notices).not.toContainText('restored from its copy');

  const later = '{"format":999}';
  await overwrite(page, 'meta', 'format', `${await computeSha1(later)}\n${later}`);
  await page.reload();
  await expect(page.getByRole('heading')).toHaveText('Famulus cannot start');
  await expect(page.getByRole('alert')).toContainText('Update Famulus');
});

test('a browser that is too old is told which one will do', async ({ sandbox, page }) => {
  await sandbox.serve(['--tab', 'none']);
  await page.addInitScript(() => Reflect.deleteProperty(AbortSignal, 'any'));
  await page.goto(sandbox.url);
  await expect(page.getByRole('alert')).toContainText('version 123 or later');
});

test('a bridge on another machine is reached only if the person agrees', async ({
  sandbox,
  page,
}) => {
  await sandbox.serve(['--tab', 'none']);
  // Every socket of the page ends here, and none reaches the network.
  const sockets: string[] = [];
  await page.routeWebSocket(/./, (socket) => void sockets.push(socket.url()));
  const address = 'ws://bridge.invalid/ws';

  await page.goto(`${sandbox.url}/?mcp=${address}`);
  await expect(page.getByRole('dialog')).toContainText('bridge.invalid');
  await page.keyboard.press('Enter');
  await expect(page.locator('html')).toHaveAttribute('data-link', 'standalone');
  expect(sockets).toEqual([]);

  await page.goto(`${sandbox.url}/?mcp=${address}`);
  await button(page, 'Connect').click();
  await expect.poll(() => sockets).toContain(address);
});

test('each build carries the licences of what is compiled into its packages', () => {
  const read = (build) => readFileSync(join(root, 'dist', build, 'licenses.txt'), 'utf8');
  const inBoth = [
    /mpg123\n.*\n.*LGPL-2.1/,
    /libFLAC/,
    /LESSER GENERAL PUBLIC LICENSE\s+Version 2.1/,
  ];
  const inApp = [
    /GRAME/,
    /Eclipse Public License - v 2.0/,
    /STK-4.3 =+\s+Permission/,
    /workbox-prec/,
  ];
  for (const notice of [...inBoth, ...inApp]) expect(read('app')).toMatch(notice);
  for (const notice of [...inBoth, /modelcontextprotocol.server/])
    expect(read('bridge')).toMatch(notice);
});
