import { expect, untilConnected, test } from '../support/fixtures';
import { otherTab, takeOver } from '../support/studio';

const constant = (n) => `process = ${n};`;
const source = async (call, args = {}) =>
  (await call('get_view_content', { view: 'dsp', ...args })).content;

test('edits in flight while another tab takes over are either stored or refused', async ({
  studio: { call, raw, page, sandbox },
  context,
}) => {
  const acknowledged = [];
  let opened = false;
  const opening = context.newPage().then(async (second) => {
    await sandbox.open(second);
    await takeOver(second);
    await expect(page.getByRole('button', { name: otherTab })).toBeVisible();
    await untilConnected(second);
    opened = true;
  });
  for (let n = 0; !opened || acknowledged.length < 3; n++) {
    const result = await raw('submit', { code: constant(n) });
    const reply = JSON.parse(result.content[0].text);
    if (result.isError) expect(['webapp_disconnected', 'no_webapp']).toContain(reply.code);
    else acknowledged.push(reply.sha1);
  }
  await opening;
  const { sessions } = await call('list_sessions');
  expect(sessions.map(({ sha1 }) => sha1)).toEqual(expect.arrayContaining(acknowledged));
  expect((await call('get_state')).notices).toBeUndefined();
});

test('a full disk gives storage_full, and leaves the earlier state whole', async ({
  studio: { call, fail, page, sandbox },
  context,
}) => {
  const { sha1 } = await call('submit', { code: constant(1) });
  const before = await call('list_sessions');
  const devtools = await context.newCDPSession(page);
  const setQuota = (quotaSize) =>
    devtools.send('Storage.overrideQuotaForOrigin', { origin: sandbox.url, quotaSize });

  await setQuota(1);
  // Chrome remembers for a while how much room a page had.
  await page.reload();
  await untilConnected(page);
  const large = `${constant(2)}\n${'// padding\n'.repeat(40_000)}`;
  expect(await fail('submit', { code: large })).toMatchObject({ code: 'storage_full' });
  expect(await call('list_sessions')).toEqual(before);

  await setQuota(undefined);
  await page.reload();
  await untilConnected(page);
  const state = await call('get_state');
  expect(state.sha1).toBe(sha1);
  expect(state.notices).toBeUndefined();
  expect(await source(call)).toBe(constant(1));
  expect((await call('submit', { code: large })).persisted).toBe(true);
});

test('an entry with both copies damaged is set aside and reported, and its code is kept', async ({
  studio: { call, page, sandbox },
}) => {
  await call('submit', { code: constant(1) });
  const { sha1 } = await call('submit', { code: constant(2) });
  await page.goto(`${sandbox.url}/api/hello`);
  await page.evaluate(async (sha1) => {
    const root = await (await navigator.storage.getDirectory()).getDirectoryHandle('famulus');
    for await (const handle of (await root.getDirectoryHandle('log')).values()) {
      const text = await (await handle.getFile()).text();
      if (text.includes(sha1))
        await new Blob([text.slice(0, 100)]).stream().pipeTo(await handle.createWritable());
    }
  }, sha1);

  await sandbox.open(page);
  expect((await call('get_state')).notices).toEqual([expect.stringContaining('recovered.dsp')]);
  expect(await source(call, { sha1 })).toBe(constant(2));
  expect((await call('submit', { code: constant(3) })).persisted).toBe(true);
});
