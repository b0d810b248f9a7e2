import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium, type Page } from '@playwright/test';
import { writeServiceWorker } from '../../scripts/offline-plugin';
import { root } from '../../scripts/setup.js';
import { editorOf } from '../support/editor';
import { expect, untilConnected, test as base, watchFaults } from '../support/fixtures';
import { downloaded, expectAccessibleDialog } from '../support/sharing';
import { hostFolder } from '../support/static-host';
import { button, choose, rail, usePalette } from '../support/studio';
import { readWav } from '../support/wav';
import { unzip } from '../support/zip';

const built = join(root, 'dist/app');

/** `profile` starts a browser with a profile on disk, the only kind that can install an app. */
const test = base.extend<{ profile: (args?: string[]) => Promise<Page> }>({
  profile: async ({ sandbox, pageFaults, launchOptions }, use) => {
    let context;
    await use(async (args = []) => {
      // An installed app's launcher and file types go to the sandbox, not to this desktop.
      const home = { HOME: sandbox.dir, XDG_DATA_HOME: sandbox.dir, XDG_CONFIG_HOME: sandbox.dir };
      const env = { ...process.env, ...(process.platform === 'linux' && home) };
      const folder = join(sandbox.dir, 'profile');
      context = await chromium.launchPersistentContext(folder, {
        ...launchOptions,
        args: [...launchOptions.args, ...args],
        env,
      });
      await watchFaults(context, pageFaults);
      return context.pages()[0];
    });
    await context?.close();
  },
});
test.use({ serviceWorkers: 'allow' });

/** Turns a copy of the build into the next one, which has another script and says which it is. */
async function release(folder: string, name: string): Promise<void> {
  const page = join(folder, 'index.html');
  const html = readFileSync(page, 'utf8');
  const [, script] = /src="\.\/(assets\/[^"]+\.js)"/.exec(html)!;
  const mark = `assets/${name}.js`;
  writeFileSync(`${page}.new`, html.replace(script!, mark));
  writeFileSync(
    join(folder, mark),
    `import '../${script}'; document.documentElement.dataset.build = '${name}';`,
  );
  renameSync(`${page}.new`, page);
  await writeServiceWorker(folder);
}

/**
 * Waits until an update has brought this build. Chrome may first wait for the old service worker to
 * time out, which it never does under a debugger. So that is stopped once the update has stood for 5 s.
 */
async function untilBuild(page, name: string): Promise<void> {
  const session = await page.context().newCDPSession(page);
  await session.send('ServiceWorker.enable');
  let stood = 0;
  const read = () => [document.documentElement.dataset.build, document.body.inert];
  const look = async () => {
    const [build, isUpdating] = await page.evaluate(read).catch(() => []);
    if (isUpdating && ++stood % 20 === 0) await session.send('ServiceWorker.stopAllWorkers');
    return build;
  };
  await expect.poll(look, { intervals: [250], timeout: 60_000 }).toBe(name);
}

test('it can be installed, and after one visit all of it works with the server stopped', async ({
  sandbox,
  profile,
}) => {
  const page = await profile();
  const editor = editorOf(page);
  let server = await sandbox.serve(['--tab', 'none', '--token', 'first']);
  await sandbox.open(page, '/?token=first');
  await button(page, 'Works offline').waitFor();
  const session = await page.context().newCDPSession(page);
  expect(await session.send('Page.getInstallabilityErrors')).toEqual({ installabilityErrors: [] });
  expect((await session.send('Page.getAppManifest')).errors).toEqual([]);

  await test.step('the stored app passes a new token on, and the API is not its to answer', async () => {
    await server.stop();
    server = await sandbox.serve(['--tab', 'none', '--token', 'second']);
    expect((await page.goto(`${sandbox.url}/?token=second`))!.fromServiceWorker()).toBe(true);
    await untilConnected(page);
    for (const path of ['/mcp', '/ws', '/api/hello']) {
      const [response] = await Promise.all([
        page.waitForResponse(sandbox.url + path),
        page.evaluate((path) => fetch(path).then(() => undefined), path),
      ]);
      expect([response.fromServiceWorker(), response.status() === 401]).toEqual([false, false]);
    }
  });

  await server.stop();
  await session.send('Network.clearBrowserCache');
  await page.goto(sandbox.url);
  await editor.code.waitFor();
  await usePalette(page, 'example organ');
  await expect(page).toHaveTitle(/organ/);
  await editor.code.fill('import("stdfaust.lib");\nprocess = os.oscsi');
  await page.keyboard.type('n');
  await expect(page.getByRole('option', { name: /oscsin/ }).first()).toBeVisible();
  await editor.code.fill('import("stdfaust.lib");\nprocess = os.osc(1000) / 2;');
  await page.keyboard.press('ControlOrMeta+S');
  await expect(editor.status).toContainText('Saved');
  await button(page, 'Play').click();
  const meter = page.getByRole('meter', { name: 'Output level' });
  await expect(meter).toHaveAttribute('aria-valuenow', '-6');
  await button(page, 'Stop').click();

  for (const tab of await page.getByRole('tablist', { name: 'Views' }).getByRole('tab').all()) {
    await tab.click();
    const view = page.getByRole('tabpanel', { name: await tab.innerText(), exact: true });
    await expect(view.locator('canvas, svg:not(.lucide)').first()).toBeVisible();
  }

  await choose(page, 'Export', 'Audio (WAV)…');
  await page.getByLabel('Seconds').fill('0.5');
  await page.getByLabel('Format').selectOption('32-bit float');
  await expectAccessibleDialog(page);
  const wav = await downloaded(page, () => button(page, 'Export WAV').click());
  const [left] = readWav(wav.bytes).channels;
  expect([wav.name, left!.length]).toEqual(['organ.wav', 24_000]);
  // A quarter of a period of 1 kHz is 12 samples.
  expect(Math.max(...left!.subarray(0, 24))).toBeCloseTo(0.5, 3);
  expect(Math.min(...left!.subarray(24, 48))).toBeCloseTo(-0.5, 3);

  const app = await downloaded(page, () => choose(page, 'Export', 'Web app (ZIP)'));
  expect(Object.keys(await unzip(app.bytes))).toContainEqual(expect.stringMatching(/index\.html$/));

  const plugin = await downloaded(page, () =>
    choose(page, 'Export', 'Plugin for a DAW, as source (ZIP)'),
  );
  const sources = await unzip(plugin.bytes);
  expect(plugin.name).toBe('organ-plugin.zip');
  expect(String(sources['organ-plugin/dsp/generated/code.h'])).toContain('process_compute');
  expect(Object.keys(sources)).toContain('organ-plugin/faust/organ.dsp');

  await button(page, 'Works offline').click();
  await expect(page.getByRole('dialog')).toContainText(/[\d.]+ MiB of [\d.]+ .iB used/);
  await expect(page.getByRole('dialog')).toContainText('has not promised to keep it');
  await expectAccessibleDialog(page);
});

test('the installed app opens a .dsp from the system, once', async ({ sandbox, profile }) => {
  test.skip(process.platform !== 'linux', 'Elsewhere, installing would change the real desktop.');
  const page = await profile();
  await sandbox.serve(['--tab', 'none']);
  await sandbox.open(page);
  const session = await page.context().newCDPSession(page);
  const manifestId = `${sandbox.url}/`;
  await session.send('PWA.install', { manifestId });
  const file = join(sandbox.dir, 'launched.dsp');
  writeFileSync(file, 'process = 0.25;');
  await session.send('PWA.launchFilesInApp', { manifestId, files: [file] });

  const titles = () =>
    Promise.all(
      page
        .context()
        .pages()
        .map((tab) => tab.title().catch(() => '')),
    );
  await expect.poll(titles).toContain('launched.dsp · Famulus');
  const app = page.context().pages().at(-1)!;
  const editor = editorOf(app);
  await editor.shows('process = 0.25;');
  await editor.code.fill('process = 0.5;');
  await app.keyboard.press('ControlOrMeta+S');
  await expect(editor.status).toContainText('Saved');
  await app.reload();
  await expect(editor.status).toContainText('Compiled');
  await editor.shows('process = 0.5;');
});

test('under a sub-path of a plain host, an update is offered and keeps the work and the draft', async ({
  sandbox,
  page,
}) => {
  const folder = join(sandbox.dir, 'site');
  cpSync(built, folder, { recursive: true });
  const host = await hostFolder(folder);
  const [editor, html] = [editorOf(page), page.locator('html')];
  await page.goto(host.url);
  await button(page, 'Works offline').waitFor();
  await usePalette(page, 'example echo');
  await expect(page).toHaveTitle(/echo/);

  await release(folder, 'second');
  await page.evaluate(() => document.dispatchEvent(new Event('visibilitychange')));
  await button(page, 'Update').waitFor();
  await editor.code.fill('process = unfinished');
  await expect(html).not.toHaveAttribute('data-build');
  await button(page, 'Update').click();
  await untilBuild(page, 'second');
  await editor.shows('process = unfinished');
  await expect(button(rail(page), 'welcome.dsp')).toBeVisible();
  await expect(button(page, 'Update')).toBeHidden();

  await test.step('a bridge of a later release updates a tab that nobody has touched', async () => {
    await page.addInitScript(() => {
      const { send } = WebSocket.prototype;
      WebSocket.prototype.send = function (text) {
        const isOld = document.documentElement.dataset.build !== 'third';
        send.call(this, isOld ? String(text).replace('"contract":"', '$&0') : text);
      };
    });
    await sandbox.serve(['--tab', 'none', '--allow-origin', new URL(host.url).origin]);
    await release(folder, 'third');
    await page.goto(`${host.url}?mcp=ws://localhost:${sandbox.port}/ws`);
    await untilBuild(page, 'third');
    await untilConnected(page);
    await editor.shows('process = unfinished');
  });
  host.stop();
});

test('a hosted copy connects to a local bridge, and says what stands in the way', async ({
  sandbox,
  profile,
}) => {
  const host = await hostFolder(built);
  const { origin } = new URL(host.url);
  // Chrome takes this host of ours for one on the web.
  const page = await profile([`--ip-address-space-overrides=127.0.0.1:${host.port}=public`]);
  await page.addInitScript(() => delete Navigator.prototype.serviceWorker);
  const session = await page.context().newCDPSession(page);
  const permit = (setting) =>
    session.send('Browser.setPermission', {
      origin,
      permission: { name: 'loopback-network' },
      setting,
    });
  const drawer = page.getByRole('dialog', { name: 'Assistants' });
  const status = drawer.getByRole('status');

  const server = await sandbox.serve(['--tab', 'none']);
  await permit('denied');
  await page.goto(host.url);
  await button(page, 'Assistants: No assistant').click();
  await drawer.getByLabel('Port').fill(String(sandbox.port));
  await button(drawer, 'Connect').click();
  await expect(status).toContainText('The browser blocks this site');
  await expectAccessibleDialog(page);
  await permit('granted');
  await expect(status).toContainText(`Start it with --allow-origin ${origin}`);
  await server.stop();
  await expect(status).toContainText(`No bridge answers at localhost:${sandbox.port}`);

  await sandbox.serve(['--tab', 'none', '--allow-origin', origin, '--token', 'secret']);
  await expect(status).toContainText('wants its token');
  await drawer.getByLabel('Token').fill('secret');
  await button(drawer, 'Connect').click();
  await untilConnected(page);
  await page.reload();
  await untilConnected(page);

  await button(page, 'Assistants: No assistant').click();
  await button(drawer, 'Disconnect').click();
  await expect(status).toContainText('There is no bridge here');
  host.stop();
});
