import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from '@playwright/test';
import { expect, untilConnected, test, watchFaults } from '../support/fixtures';
import { http, upgrade } from '../support/http';
import { freePort } from '../support/sandbox';

const constant = (value: number) => `process = ${value};`;
const hasStatus = (page: Page, status: string) =>
  expect(page.locator('html')).toHaveAttribute('data-link', status);

test('a tab that closes in mid-call fails it promptly, and the next call works', async ({
  studio: { page, call, fail, sandbox },
  context,
}) => {
  const { sha1 } = await call('submit', { code: constant(0.1) });
  // This compile takes over 15 s, and calls reach the tab in order.
  const slow = fail('submit', {
    code: 'process = par(i, 1000, _ * i) :> _;',
    filename: 'slow.dsp',
  });
  await call('get_state');
  await page.close();
  expect((await slow).code).toBe('webapp_disconnected');

  await sandbox.open(await context.newPage());
  expect(await call('get_state')).toMatchObject({ sha1 });
});

test('a tab of another browser takes over and gives back', async ({
  studio: { page, call, sandbox },
  browser,
  pageFaults,
}) => {
  const { sha1, version } = await call('submit', { code: constant(0.2) });

  const elsewhere = await browser.newContext();
  await watchFaults(elsewhere, pageFaults);
  await sandbox.open(await elsewhere.newPage());
  await hasStatus(page, 'displaced');
  const theirs = await call('get_state');
  expect(theirs.sha1).not.toBe(sha1);
  expect(theirs.version).toBeGreaterThan(version);

  // A hidden tab's timers may not run for a minute.
  await page.evaluate(() => Object.assign(window, { setTimeout: () => 0, setInterval: () => 0 }));
  await elsewhere.close();
  await untilConnected(page);
  expect(await call('get_state')).toMatchObject({ sha1 });
});

test("the headless tab's work moves into the person's, overwriting nothing", async ({
  sandbox,
  page,
}) => {
  const { call, log } = await sandbox.mcp(['--tab', 'headless']);
  await expect.poll(log).toContain('hosting');
  await sandbox.open(page);
  const mine = await call('submit', { code: constant(0.1), filename: 'same.dsp' });
  await page.goto('about:blank');
  await expect.poll(log).toContain('has left');

  const clash = await call('submit', { code: constant(0.2), filename: 'same.dsp' });
  const added = await call('submit', { code: constant(0.3), filename: 'added.dsp' });
  expect(await call('get_state')).toMatchObject({ tab: 'headless' });

  await sandbox.open(page);
  expect(await call('get_state')).toMatchObject({ tab: 'visible' });
  const { sessions } = await call('list_sessions');
  const everything = [mine, clash, added].map(({ sha1 }) => sha1);
  expect(sessions.map(({ sha1 }) => sha1)).toEqual(expect.arrayContaining(everything));
  const same = await call('get_view_content', { view: 'dsp', filename: 'same.dsp' });
  expect(same.content).toBe(constant(0.1));

  const chrome = Number(/as process (\d+)/.exec(log())![1]);
  await expect.poll(() => () => process.kill(chrome, 0)).toThrow();
  expect((await call('get_state')).notices).toEqual([expect.stringContaining('same 2.dsp')]);

  // The unit tests of the hand-over and of merge_workspace cover a second hand-over in two halves.
  if (!test.info().config.metadata.isThorough) return;
  await call('delete_session', { sha1: added.sha1 });
  await page.goto('about:blank');
  await expect.poll(() => log().match(/visible tab has left/g)).toHaveLength(2);
  const later = await call('submit', { code: constant(0.4), filename: 'later.dsp' });
  await sandbox.open(page);
  const now = (await call('list_sessions')).sessions.map(({ sha1 }) => sha1);
  expect([now.includes(later.sha1), now.includes(added.sha1)]).toEqual([true, false]);
});

test('--tab open opens the browser once, with the token; a refused socket disturbs no tab', async ({
  sandbox,
  page,
}) => {
  test.skip(process.platform === 'win32', 'The stand-in for a browser is a shell script.');
  const [browser, opened] = ['browser', 'opened'].map((name) => join(sandbox.dir, name));
  writeFileSync(browser!, `#!/bin/sh\necho "$1" >> '${opened}'\n`, { mode: 0o755 });
  writeFileSync(opened!, '');
  const { call } = await sandbox.mcp(['--tab', 'open', '--token', 'secret'], {
    env: { BROWSER: browser! },
  });
  const calls = Promise.all([call('get_state'), call('get_state')]);
  await expect.poll(() => readFileSync(opened!, 'utf8')).not.toBe('');
  await sandbox.open(page, '/?token=secret');
  expect(await calls).toMatchObject([{ tab: 'visible' }, { tab: 'visible' }]);
  expect(readFileSync(opened!, 'utf8')).toBe(`${sandbox.url}/?token=secret\n`);

  await sandbox.open(page, '/');
  const origin = 'https://other.example';
  const foreign = await upgrade(sandbox.port, '/ws?token=secret', { origin });
  const wrong = await upgrade(sandbox.port, '/ws?token=guess', { origin: sandbox.url });
  expect([foreign.status, wrong.status]).toEqual([403, 401]);
  expect(await call('get_state')).toMatchObject({ tab: 'visible' });
  expect(sandbox.log.match(/is active/g)).toHaveLength(2);
});

test('a hosted copy connects by ?mcp=: to loopback at once, elsewhere by consent', async ({
  sandbox,
  page,
}) => {
  const hosted = `http://localhost:${await freePort()}`;
  await sandbox.serve(['--port', new URL(hosted).port, '--tab', 'none']);
  await sandbox.serve(['--allow-origin', hosted, '--token', 'secret', '--tab', 'none']);
  const sockets: string[] = [];
  await page.routeWebSocket(/example/, (socket) => void sockets.push(socket.url()));
  await page.goto(`${hosted}/?mcp=ws://127.0.0.1:${sandbox.port}/ws&token=secret`);
  await untilConnected(page);
  expect((await http(sandbox.port, '/api/state?token=secret')).json().tab).toBe('visible');

  await page.goto(`${hosted}/?mcp=ws://bridge.example/ws`);
  await expect(page.getByText('bridge.example').first()).toBeVisible();
  expect(sockets).toEqual([]);
  await page.getByRole('button', { name: 'Connect', exact: true }).click();
  await expect.poll(() => sockets).toEqual(['ws://bridge.example/ws']);
});

test('an app of another version tells both sides, and a reload mends it', async ({
  sandbox,
  page,
}) => {
  const { call, fail, log } = await sandbox.mcp(['--tab', 'none']);
  await expect.poll(log).toContain('hosting');
  let outdated = true;
  await page.routeWebSocket(/\/ws$/, (socket) => {
    const bridge = socket.connectToServer();
    socket.onMessage((text) =>
      bridge.send(outdated ? String(text).replace('"contract":"', '$&0') : text),
    );
  });
  await page.goto(sandbox.url);
  await hasStatus(page, 'mismatch');
  await expect(page.getByText('different versions')).toBeVisible();
  expect((await fail('get_state')).code).toBe('contract_mismatch');

  page.once('framenavigated', () => (outdated = false));
  await page.getByRole('button', { name: 'Reload' }).click();
  await untilConnected(page);
  expect(await call('get_state')).toMatchObject({ tab: 'visible' });
});
