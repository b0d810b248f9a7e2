import type { CDPSession } from '@playwright/test';
import { expect, test } from '../support/fixtures';
import { launchWith } from '../support/launch';
import { button } from '../support/studio';

test.use({
  launchOptions: launchWith('--autoplay-policy=document-user-activation-required'),
});

/** Playwright's own ways of reading a page count as a gesture, which would unlock the sound. */
async function read(session: CDPSession, expression: string) {
  const { result } = await session.send('Runtime.evaluate', { expression, returnByValue: true });
  return result.value;
}

test('a first visit sounds after one click, and not before', async ({ sandbox, page, context }) => {
  const { call, fail, raw } = await sandbox.mcp(['--tab', 'none']);
  await expect.poll(() => sandbox.log).toContain('hosting at');
  const session = await context.newCDPSession(page);
  await session.send('Page.navigate', { url: sandbox.url });
  await expect.poll(async () => (await raw('get_state')).isError).toBeFalsy();

  expect(await call('get_state')).toMatchObject({
    filename: 'welcome.dsp',
    view: 'run',
    audio: 'off',
  });
  expect((await call('get_history')).total).toBe(0);

  expect((await fail('run_audio', { state: 'on' })).code).toBe('audio_locked');
  await expect
    .poll(() => read(session, 'document.querySelector("header [role=alert]")?.textContent'))
    .toContain('Click Play');
  expect(await read(session, 'navigator.userActivation.hasBeenActive')).toBe(false);

  const box = await read(
    session,
    'document.querySelector(".play").getBoundingClientRect().toJSON()',
  );
  await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2, { delay: 200 });
  const meter = page.getByRole('meter', { name: 'Output level' });
  await expect
    .poll(async () => Number(await meter.getAttribute('aria-valuenow')))
    .toBeGreaterThan(-40);
  await expect(page.locator('header').getByRole('alert')).toBeHidden();

  await button(page, 'Stop').click();
  await expect(meter).toHaveAttribute('aria-valuenow', '-60');
  await expect(button(page, 'Play')).toBeVisible();
});

test("a headless tab's workspace starts empty", async ({ assistant }) => {
  expect((await assistant.call('list_sessions')).total).toBe(0);
});
