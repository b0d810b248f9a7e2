import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { promisify } from 'node:util';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { test } from '../support/fixtures';
import { familyMb } from './memory';
import { patches } from './patches';
import { addRow } from './row';

test.skip(process.platform === 'win32', 'Memory is read with ps.');

async function residentMb(pid: number): Promise<number> {
  const { stdout } = await promisify(execFile)('ps', ['-o', 'rss=', '-p', String(pid)]);
  return Number(stdout) / 1024;
}

/** The tab's process, which holds the page, its workers and its worklet: the largest renderer. */
async function tabProcess(browser): Promise<number> {
  const { processInfo } = await (
    await browser.newBrowserCDPSession()
  ).send('SystemInfo.getProcessInfo');
  const renderers = processInfo.filter(({ type }) => type === 'renderer');
  const sizes = await Promise.all(renderers.map(({ id }) => residentMb(id)));
  return renderers[sizes.indexOf(Math.max(...sizes))].id;
}

/** Collects the garbage of the page, its workers and its worklet, as a memory dump does first. */
async function collectedMb(browser, pid: number): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const includedCategories = ['disabled-by-default-memory-infra'];
  await session.send('Tracing.start', {
    traceConfig: {
      includedCategories,
      excludedCategories: ['*'],
      memoryDumpConfig: { triggers: [] },
    },
  });
  await session.send('Tracing.requestMemoryDump', { deterministic: true, levelOfDetail: 'light' });
  await Promise.all([once(session, 'Tracing.tracingComplete'), session.send('Tracing.end')]);
  return residentMb(pid);
}

test('a long render', async ({ studio: { call, pid, sandbox }, browser }) => {
  await call('submit', { code: patches.synth.code() });
  await call('render_audio', { detail: 'wav', durationMs: 1000 });
  await fetch(`${sandbox.url}/api/state?settled=1`);
  const tab = await tabProcess(browser);
  const total = async () => (await residentMb(tab)) + (await residentMb(pid));

  const before = await total();
  let [peak, done] = [before, false];
  const rendering = call('render_audio', { detail: 'wav', durationMs: 120_000 }).finally(
    () => (done = true),
  );
  while (!done) peak = Math.max(peak, await total());
  const baseline = statSync((await rendering).path).size / 2 ** 20;
  addRow({
    name: 'Extra memory of tab and bridge for a 120 s WAV',
    ours: peak - before,
    baseline,
    against: 'the WAV',
    goal: 3,
    unit: 'MB',
  });
});

// The tab is headless, since Playwright would keep a copy of each message of a page that it drives.
test('a large sound', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call, pid } = await sandbox.mcp(['--no-auto-render']);
  const samples = new Float32Array(360 * 48_000).map((_, i) => Math.sin(i / 20) / 2);
  const path = join(sandbox.dir, 'long.wav');
  writeFileSync(path, encodeWav([samples, samples], 48_000));
  await call('submit', { code: 'process = _, _;' });
  await call('render_audio', { detail: 'light', durationMs: 100 });

  const before = await familyMb(pid);
  let [peak, done] = [before, false];
  const take = { detail: 'light', durationMs: 1000, input: { type: 'sound', name: 'long.wav' } };
  const playing = call('load', { path })
    .then(() => call('render_audio', take))
    .finally(() => (done = true));
  for (; !done; await setTimeout(50)) peak = Math.max(peak, await familyMb(pid));
  await playing;
  addRow({
    name: 'Extra memory of the browser and the bridge to load and play a WAV of 138 MB',
    ours: peak - before,
    baseline: (2 * samples.byteLength) / 2 ** 20,
    against: 'its samples',
    goal: 6,
    unit: 'MB',
  });
});

test('a long day', async ({ studio: { call, page, pid, sandbox }, browser }) => {
  test.setTimeout(30 * 60_000);
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  const tab = await tabProcess(browser);
  const sizes = [];
  let early = 0;
  for (let edit = 1; edit <= 1000; edit++) {
    await call('submit', { code: `import("stdfaust.lib"); process = os.osc(${200 + edit}) / 4;` });
    await fetch(`${sandbox.url}/api/state?settled=1`);
    sizes.push(await residentMb(tab));
    if (edit === 200) early = await collectedMb(browser, tab);
  }
  const { audio, verdict } = await call('get_state');
  if (audio !== 'on' || !verdict) throw new Error('It was not playing, or not judging.');

  const after = 'after 1,000 edits with verdicts, while playing';
  addRow({
    name: `The tab's memory ${after}, with its garbage collected`,
    ours: await collectedMb(browser, tab),
    baseline: early,
    against: 'after 200',
    goal: 1.1,
    unit: 'MB',
  });
  addRow({
    name: `The tab's peak in those edits`,
    ours: Math.max(...sizes),
    baseline: 600,
    against: 'the budget',
    goal: 1,
    unit: 'MB',
  });
  addRow({
    name: `The bridge's memory ${after}`,
    ours: await residentMb(pid),
    baseline: 150,
    against: 'the budget',
    goal: 1,
    unit: 'MB',
  });
});
