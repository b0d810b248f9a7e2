import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { dirname, join } from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import type { BrowserContext, Page } from '@playwright/test';
import sirv from 'sirv';
import { expect, test, watchFaults } from '../support/fixtures';
import { command, spyOnAudio, submit, toneWav } from '../support/live';
import { drag, pointOf } from '../support/panel';
import { unzip } from '../support/zip';

const title = '</title><img src=x> & Füße';
const instrument = `declare options "[nvoices:2]";
ratio = hslider("Ratio[midi:ctrl 7]", 1, 1, 5, 1);
process = os.osc(hslider("freq", 200, 20, 4000, 1) * ratio) * en.asr(0.002, 1, 0.005, button("gate"));
effect = *(4) <: _, _;`;

let exports = 0;

/** Exports the active patch through the bridge, and unpacks it into a folder of the site. */
async function publish(client, folder: string, args = {}) {
  const path = join(client.sandbox.dir, `export${++exports}.zip`);
  const reply = await command(client, 'export_web_app', { path, ...args });
  for (const [name, bytes] of Object.entries(await unzip(readFileSync(path)))) {
    const file = join(client.sandbox.dir, 'site', folder, name);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes);
  }
  return { ...reply, bytes: readFileSync(path).length };
}

/** A static server that knows nothing of Famulus. Like many hosts, it redirects index.html. */
async function host({ sandbox }) {
  const files = sirv(join(sandbox.dir, 'site'), { dev: true });
  const server = createServer((request, response) => {
    if (request.url!.endsWith('/index.html')) response.writeHead(308, { location: './' }).end();
    else files(request, response);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  server.unref();
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    stop: () => server.close().closeAllConnections(),
  };
}

/** What reaches the speakers: the loudest frequency, to the nearest 10 Hz, and the peak. */
const heard = (page: Page) =>
  page.evaluate(() => {
    if (!spied.nodes[0]) return { hz: 0, peak: 0 };
    const settings = { fftSize: 16_384, smoothingTimeConstant: 0 };
    const analyser = (spied.speakers ??= spied.nodes[0].connect(
      new AnalyserNode(spied.contexts[0], settings),
    ));
    const [levels, samples] = [new Float32Array(8192), new Float32Array(2048)];
    analyser.getFloatFrequencyData(levels);
    analyser.getFloatTimeDomainData(samples);
    const peak = Math.max(...samples.map(Math.abs));
    const hz = (levels.indexOf(Math.max(...levels)) * 48_000) / 16_384;
    return { hz: peak > 0.01 ? Math.round(hz / 10) * 10 : 0, peak };
  });

const pitchOf = (page: Page) => expect.poll(async () => (await heard(page)).hz);

async function choose(page: Page, menu: string, item: string) {
  await page.getByTitle(menu, { exact: true }).click();
  await page.getByRole('menu', { name: menu }).getByText(item, { exact: true }).click();
}

test.use({ serviceWorkers: 'allow' });

// Chrome installs nothing from a private window, which is what a plain context is.
let profile: BrowserContext;
test.beforeEach(async ({ playwright, launchOptions, pageFaults }) => {
  profile = await playwright.chromium.launchPersistentContext('', launchOptions);
  await watchFaults(profile, pageFaults);
  await profile.addInitScript(spyOnAudio);
});
test.afterEach(() => profile.close());

test('an exported instrument plays, installs, updates and works offline', async ({ assistant }) => {
  const { call } = assistant;
  await submit(assistant, instrument);
  await call('set_run_param', { path: 'Ratio', value: 3 });
  await call('save_preset', { name: '<b>"Third"' });
  await call('set_run_param', { path: 'Ratio', value: 2 });
  const { files, bytes } = await publish(assistant, 'my apps/horn', { title });
  expect(files.filter((name) => name.endsWith('.wasm'))).toEqual(['process.wasm', 'effect.wasm']);
  expect(bytes).toBeLessThan(250_000);

  const site = await host(assistant);
  const page = await profile.newPage();
  await page.goto(`${site.url}/my%20apps/horn/`);
  const ratio = page.getByRole('slider', { name: 'Ratio' });

  await test.step('its name is text, and Chrome would install it', async () => {
    await expect(page.getByRole('heading', { level: 1 })).toHaveText(title);
    await expect(page).toHaveTitle(title);
    await expect(page.getByText('Works offline')).toBeVisible();
    const devtools = await profile.newCDPSession(page);
    const { installabilityErrors } = await devtools.send('Page.getInstallabilityErrors');
    const { errors, data } = await devtools.send('Page.getAppManifest');
    expect([installabilityErrors, errors, JSON.parse(data!).name]).toEqual([[], [], title]);
    expect((await new AxeBuilder({ page }).analyze()).violations).toEqual([]);
    const licences = await page.evaluate(async () => (await fetch('licenses.txt')).text());
    for (const name of ['faust-famulus', 'solid-js', 'inter', 'maths.lib']) {
      expect(licences).toContain(name);
    }
  });

  await test.step('keys, slider and presets, from the values at export, limited', async () => {
    await page.keyboard.down('h');
    await pitchOf(page).toBe(880);
    expect((await heard(page)).peak).toBeCloseTo(0.98, 1);
    await drag(page, await pointOf(ratio, 0.25), await pointOf(ratio, 0.99));
    await pitchOf(page).toBe(2200);
    await choose(page, 'Presets', '<b>"Third"');
    await pitchOf(page).toBe(1320);
    await page.keyboard.up('h');
    await pitchOf(page).toBe(0);
    expect(await page.evaluate(() => spied.asked)).toEqual([]);
  });

  await test.step('MIDI', async () => {
    // Test machines have no MIDI hardware.
    await page.evaluate(() => {
      spied.keyboard = { id: 'k', name: 'Keyboard', state: 'connected' };
      navigator.requestMIDIAccess = async () => ({ inputs: new Map([['k', spied.keyboard]]) });
    });
    await choose(page, 'MIDI input', 'All devices');
    await page.getByText('MIDI: Keyboard').waitFor();
    await page.evaluate(() => {
      spied.keyboard.onmidimessage({ data: [176, 7, 0] });
      spied.keyboard.onmidimessage({ data: [144, 57, 100] });
    });
    await pitchOf(page).toBe(220);
    await expect(ratio).toHaveAttribute('aria-valuenow', '1');
  });

  await test.step('a new export is offered, not forced', async () => {
    await call('set_run_param', { path: 'Ratio', value: 4 });
    await publish(assistant, 'my apps/horn');
    await page.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
    const reload = page.getByRole('button', { name: 'Reload' });
    await reload.hover();
    await pitchOf(page).toBe(220);
    await reload.click();
    await expect(ratio).toHaveAttribute('aria-valuenow', '4');
    await expect.poll(() => page.evaluate(() => caches.keys())).toHaveLength(1);
  });

  await test.step('with the server stopped', async () => {
    site.stop();
    await page.reload();
    await page.mouse.move(...(await pointOf(page.getByRole('button', { name: 'A4' }), 0.5, 0.9)));
    await page.mouse.down();
    await pitchOf(page).toBe(1760);
  });
});

test('an exported effect has its sounds and an input', async ({ assistant }) => {
  const code = `n = +(1) ~ _ : %(4800);
    process = select2(checkbox("Sample"), _, (0, n : soundfile("s[url:{'a <b>.wav'}]", 1) : !, !, _));`;
  await command(assistant, 'add_sound', {
    name: 'a <b>.wav',
    bytes: toneWav(500).toString('base64'),
  });
  await submit(assistant, code);
  await assistant.call('set_input', { type: 'sine', hz: 300 });
  expect((await publish(assistant, 'fx')).files).toContain('sounds/1.wav');

  const site = await host(assistant);
  const page = await profile.newPage();
  await page.goto(`${site.url}/fx/`);
  await page.getByText('Works offline').waitFor();
  site.stop();
  await page.goto(`${site.url}/fx/index.html?from=home`);
  await page.getByRole('button', { name: 'Play' }).click();
  await pitchOf(page).toBe(300);
  await expect(page.getByRole('group', { name: 'Keyboard' })).toHaveCount(0);

  const open = (name: string, buffer: Buffer) =>
    page.locator('input[type=file]').setInputFiles({ name, mimeType: 'audio/wav', buffer });
  await open('notes.mp3', Buffer.from('No sound'));
  await expect(page.getByRole('alert')).toContainText('notes.mp3 is not a sound');
  await open('mine.wav', toneWav(700));
  await pitchOf(page).toBe(700);
  await page.getByRole('switch', { name: 'Sample' }).click();
  await pitchOf(page).toBe(500);
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect.poll(() => page.evaluate(() => spied.contexts[0].state)).toBe('suspended');
});
