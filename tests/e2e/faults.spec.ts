import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { KiB } from '../../shared/contract/limits';
import { seededRandom, type Random } from '../../shared/engine/random';
import { expect, test } from '../support/fixtures';
import { harmFile } from '../trust/in-page';
import { EditChecker } from '../trust/edit-checker';
import { FaultSetup } from '../trust/fault-setup';

// All the faults strike one workspace, so each meets what the others have left.
let setup: FaultSetup;
test.beforeAll(() => (setup = new FaultSetup()).open());
test.afterAll(() => setup.close());
test.afterEach(() => expect(setup.pageFaults.splice(0)).toEqual([]));

const seed = Number(process.env.FAMULUS_SEED ?? 1);

/** After each strike, nothing acknowledged may be lost and the next edit must work. */
async function rounds(
  checker: EditChecker,
  strike: (random: Random, round: number) => Promise<void>,
  usualRounds = 1,
): Promise<void> {
  const { config, line } = test.info();
  const count = config.metadata.isThorough ? 20 : usualRounds;
  const [random, before] = [seededRandom(1000 * seed + line), checker.acknowledged];
  for (let round = 0; round < count; round++) {
    await test.step(`round ${round + 1}`, async () => {
      await strike(random, round);
      await checker.check();
      expect(await checker.submit()).toBeNull();
    });
  }
  if (count > usualRounds)
    console.log(`${count} rounds, ${checker.acknowledged - before} edits acknowledged`);
}

/** Kills the bridge at a random moment in a run of edits. */
async function killInMidEdit(pid: number, checker: EditChecker, random: Random): Promise<void> {
  const cutOff = checker.editUntilFailure();
  await sleep(300 * random());
  process.kill(pid, 'SIGKILL');
  expect(await cutOff).toMatchObject({ code: 'no_bridge' });
}

test('the tab crashes in mid-write', () =>
  rounds(setup.checker, async (random) => {
    const { page, context, checker } = setup;
    const devtools = await context.newCDPSession(page);
    const frozen = page.waitForEvent('console', (message) => message.text() === 'frozen');
    const moment = [Math.floor(12 * random()), 20 * random()];
    await page.evaluate((moment) => mischief.freezeInWrite(...moment), moment);
    const cutOff = checker.editUntilFailure();
    await frozen;
    devtools.send('Page.crash').catch(() => undefined);
    expect(await cutOff).toMatchObject({ code: 'webapp_disconnected' });
    setup.page = await context.newPage();
    await page.close();
    await setup.reload();
  }));

test('the bridge is killed, and the tab finds the next one', () =>
  rounds(setup.checker, (random) =>
    setup.reconnecting(async () => {
      await killInMidEdit(setup.bridge.pid, setup.checker, random);
      await setup.startBridge();
    }),
  ));

test('the socket drops in mid-frame', () =>
  rounds(setup.checker, (random) =>
    setup.reconnecting(async () => {
      setup.proxy.cutAfter(Math.floor(3000 * random()));
      const { code } = await setup.checker.editUntilFailure();
      expect(code).toBe('webapp_disconnected');
    }),
  ));

test('a worker is terminated in mid-render', async () => {
  const { bridge, page, checker } = setup;
  const code = 'process = +(0.01) ~ _ : seq(i, 200, sin : +(i)) : sin;';
  const { sha1 } = await bridge.call('submit', { filename: 'heavy.dsp', code });
  expect(await checker.submit()).toBeNull();
  const take = { sha1, detail: 'wav', durationMs: 50 } as const;
  const short = async () => readFileSync((await bridge.call('render_audio', take)).path!);
  const expected = await short();

  await rounds(checker, async (random) => {
    await page.evaluate((ms) => mischief.terminateInRender(ms), 300 * random());
    const stopped = bridge.fail('render_audio', { ...take, durationMs: 120_000 });
    for (let edit = 0; edit < 3; edit++) expect(await checker.edit()).toBeNull();
    expect(await stopped).toMatchObject({ message: expect.stringContaining('render was stopped') });
    expect((await short()).equals(expected)).toBe(true);
  });
});

test('the quota fills', async () => {
  const { context, page, sandbox, checker } = setup;
  const devtools = await context.newCDPSession(page);
  const origin = sandbox.url;
  const setQuota = (quotaSize) =>
    devtools.send('Storage.overrideQuotaForOrigin', { origin, quotaSize });

  await rounds(
    checker,
    async (random, round) => {
      const { usage } = await devtools.send('Storage.getUsageAndQuota', { origin });
      await setQuota(usage + Math.floor(40 * KiB * random()));
      // Chrome remembers for a while how much room a page had.
      await setup.reload();
      let failure = null;
      while (!failure) failure = (await checker.edit()) ?? (await checker.submit(1000 * random()));
      expect(failure.code).toBe('storage_full');
      // What is smaller may still fit, whole or as one copy.
      for (let edit = 0; edit < 4; edit++) {
        expect([undefined, 'storage_full']).toContain((await checker.edit())?.code);
      }
      if (round % 2) await setup.reload();
      await checker.check();
      await setQuota(undefined);
    },
    2,
  );
});

test('a stored file is damaged', async () => {
  const { page, sandbox, checker } = setup;
  const folders = ['log', 'texts', 'drafts', 'log', 'meta'];
  const harms = ['flipped', 'cut', 'zeroed', 'deleted'];
  // Reading every file makes up for the copies that a full disk had no room for.
  await setup.reload();
  await checker.check();

  await rounds(
    checker,
    async (random, round) => {
      for (let edit = 0; edit < 4; edit++) expect(await checker.edit()).toBeNull();
      await page.goto(`${sandbox.url}/api/hello`);
      const [folder, harm] = [folders[round % 5], harms[round % 4]];
      await page.evaluate(harmFile, { folder, harm, pick: random(), place: random() });
      await setup.reload();
      const { notices = [] } = await setup.bridge.call('get_state');
      expect(notices.filter((notice) => !notice.includes('no loss'))).toEqual([]);
      if (folder !== 'texts' && harm === 'flipped') expect(notices).toHaveLength(1);
    },
    2,
  );
});

test('the bridge is killed, and takes its headless browser along', async ({ sandbox }) => {
  let bridge = await sandbox.mcp();
  const checker = new EditChecker(() => bridge, seededRandom(seed));
  await checker.open();
  await rounds(checker, async (random) => {
    await killInMidEdit(bridge.pid, checker, random);
    bridge = await sandbox.mcp();
  });
});
