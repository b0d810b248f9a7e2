import { basename, join } from 'node:path';
import type { Page } from '@playwright/test';
import { root } from '../../scripts/setup.js';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { measureFirstScript, releasedBytes } from '../support/first-script';
import { expect, untilConnected, test } from '../support/fixtures';
import { button, choose, feed, rail, usePalette } from '../support/studio';

const tone = (hz) => `import("stdfaust.lib");\nprocess = os.osc(${hz}) * 0.1;\n`;
const code = (page: Page) => page.getByRole('region', { name: 'Code' });

test("an assistant's work shows at once under its name, and the person can undo it", async ({
  studio: { page, call, fail },
}) => {
  await expect(button(page, 'Assistants: test-assistant')).toBeVisible();
  await call('submit', { filename: 'tone.dsp', code: tone(440) });
  await call('edit_code', { edits: [{ find: '440', replace: '660' }], label: 'a fifth up' });
  await expect(code(page)).toContainText('os.osc(660)');
  await expect(feed(page).first()).toContainText('test-assistant edited tone.dsp, line 2');
  await expect(button(page, 'Undo: edited tone.dsp, line 2: a fifth up')).toBeEnabled();

  await button(page, 'What changed in version 2').click();
  const diff = page.getByRole('dialog', { name: 'tone.dsp, version 2' });
  await expect(diff.locator('.cm-deletedChunk')).toContainText('440');
  await expect(diff.locator('.cm-changedLine')).toContainText('660');
  await page.keyboard.press('Escape');

  await fail('set_run_param', { path: 'nope', value: 1 });
  await expect(feed(page).first()).toContainText('tried set_run_param: There is no control');

  await button(feed(page), 'Undo').click();
  await expect(code(page)).toContainText('os.osc(440)');
  await expect(feed(page).first()).toContainText('You undid');
  await page.keyboard.press('ControlOrMeta+Shift+Z');
  await expect(code(page)).toContainText('os.osc(660)');

  await page.reload();
  await expect(feed(page)).toHaveText([/edited tone.dsp/, /created tone.dsp/]);
  await feed(page).last().hover();
  await button(page, 'Undo 2 steps').click();
  await expect(button(rail(page), 'tone.dsp')).toBeHidden();
});

test('the rail and the palette manage files, and names stay text', async ({
  studio: { page, call },
}) => {
  const name = `<img src=x onerror="alert('x')"><script>.dsp`;
  const selected = async () => (await call('get_session')).filename;

  await button(page, 'New patch').click();
  await page.keyboard.type('welcome\n');
  await expect(page.getByRole('dialog')).toContainText('already a file named welcome.dsp');
  await page.getByRole('textbox', { name: 'Name' }).fill('horn');
  await page.keyboard.press('Enter');
  await expect.poll(selected).toBe('horn.dsp');

  await choose(page, 'Actions for horn.dsp', 'Rename…');
  await page.getByRole('textbox', { name: 'Name' }).fill(name);
  await page.keyboard.press('Enter');
  await expect(button(rail(page), name)).toBeVisible();
  await expect(feed(page).first()).toContainText(`renamed horn.dsp to ${name}`);
  await expect(page).toHaveTitle(`${name} · Famulus`);
  await expect(page.locator('body script, img[src=x]')).toHaveCount(0);

  await choose(page, 'Actions for welcome.dsp', 'Duplicate');
  await expect.poll(selected).toBe('welcome 2.dsp');
  await choose(page, 'Actions for welcome 2.dsp', 'Delete');
  await expect(button(rail(page), 'welcome 2.dsp')).toBeHidden();
  await button(page, 'Bring it back').click();
  await expect(button(rail(page), 'welcome 2.dsp')).toBeVisible();

  await page.keyboard.press('ControlOrMeta+Shift+F');
  await page.keyboard.type('zita chimes');
  await expect(button(rail(page), name)).toBeHidden();
  await button(rail(page), 'welcome.dsp').click();
  await expect.poll(selected).toBe('welcome.dsp');
  await page.getByRole('searchbox').clear();

  const picker = page.waitForEvent('filechooser');
  await button(page, 'Add sounds').click();
  const wav = Buffer.from(encodeWav([new Float32Array(24_000)], 48_000, 'float32'));
  await (
    await picker
  ).setFiles([
    { name: 'notes.wav', mimeType: 'audio/wav', buffer: Buffer.from('no sound') },
    { name: 'hush.wav', mimeType: 'audio/wav', buffer: wav },
  ]);
  await expect(page.getByRole('alert')).toContainText('notes.wav is not a sound');
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], 'dropped.wav'));
      return transfer;
    },
    [...wav],
  );
  await page.getByRole('textbox', { name: 'Faust code' }).dispatchEvent('drop', { dataTransfer });
  await expect(page.getByRole('region', { name: 'Sounds' }).getByRole('listitem')).toHaveText([
    'dropped.wav0.5 s',
    'hush.wav0.5 s',
  ]);

  await usePalette(page, 'example organ');
  await expect.poll(selected).toBe('organ.dsp');
  await usePalette(page, 'view diagram');
  await expect.poll(async () => (await call('get_state')).view).toBe('svg');
  await usePalette(page, 'theme dark');
  const splitter = page.getByRole('separator', { name: 'Width of the files' });
  await splitter.press('ArrowRight');
  await button(page, 'Previous version').click();
  await expect.poll(selected).toBe('welcome.dsp');

  await page.reload();
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark');
  await expect(splitter).toHaveAttribute('aria-valuenow', '232');
});

test('a patch that was compiling when the tab died is not compiled again until asked', async ({
  studio: { page, call, sandbox },
  context,
}) => {
  // The library turns a stored patch into one that compiles for far longer than this test lasts.
  await call('submit', { filename: 'size.lib', code: 'n = 1;' });
  await call('submit', {
    filename: 'bank.dsp',
    code: 'import("size.lib");\nprocess = sum(i, n, sum(j, n, sum(k, n, i * j + k)));',
  });
  // Its reply waits for that compile.
  call('submit', { filename: 'size.lib', code: 'n = 300;' }).catch(() => undefined);
  await expect(code(page)).toContainText('n = 300;');
  await button(rail(page), 'bank.dsp').click();
  await expect(code(page)).toContainText('sum(i, n');
  const crashed = page.waitForEvent('crash');
  (await context.newCDPSession(page)).send('Page.crash').catch(() => undefined);
  await crashed;

  const next = await context.newPage();
  await sandbox.open(next);
  const notice = next.getByText('bank.dsp hung last time');
  await expect(notice).toBeVisible();
  await next.reload();
  await untilConnected(next);
  await expect(notice).toBeVisible();

  await call('submit', { filename: 'size.lib', code: 'n = 2;' });
  await button(next, 'Compile it anyway').click();
  await expect(notice).toBeHidden();
  await expect.poll(async () => (await call('get_state')).verdict?.filename).toBe('bank.dsp');
  await next.reload();
  await expect(next.getByRole('tabpanel')).toBeVisible();
  await expect(notice).toBeHidden();
});

test('the editor takes keys with no more script than in the last release', async ({
  sandbox,
  page,
}) => {
  const { names, gzippedBytes } = measureFirstScript(join(root, 'dist/app'));
  expect(gzippedBytes).toBeLessThanOrEqual(releasedBytes);

  await sandbox.serve(['--tab', 'none']);
  // No other script arrives.
  await page.route(
    ({ pathname }) => pathname.endsWith('.js') && !names.has(basename(pathname)),
    () => undefined,
  );
  await page.goto(sandbox.url, { waitUntil: 'commit' });
  await page.getByRole('textbox', { name: 'Faust code' }).pressSequentially('//');
  await expect(code(page)).toContainText('Draft');
});
