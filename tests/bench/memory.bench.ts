import { execFile } from 'node:child_process';
import { statSync } from 'node:fs';
import { promisify } from 'node:util';
import { test } from '../support/fixtures';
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

test('a long day', async ({ studio: { call, page, pid, sandbox }, browser }) => {
  test.setTimeout(30 * 60_000);
  await page.getByRole('button', { name: 'Play', exact: true }).click();
  const tab = await tabProcess(browser);
  const sizes = [];
  for (let edit = 1; edit <= 1000; edit++) {
    await call('submit', { code: `import("stdfaust.lib"); process = os.osc(${200 + edit}) / 4;` });
    await fetch(`${sandbox.url}/api/state?settled=1`);
    sizes.push(await residentMb(tab));
  }
  const { audio, verdict } = await call('get_state');
  if (audio !== 'on' || !verdict) throw new Error('It was not playing, or not judging.');

  // Memory rises and falls with garbage collection, so each figure is the median of 100 edits.
  const around = (edit) => sizes.slice(edit - 100, edit).sort((a, b) => a - b)[50];
  const after = 'after 1,000 edits with verdicts, while playing';
  addRow({
    name: `The tab's memory ${after}`,
    ours: around(1000),
    baseline: around(300),
    against: 'after 300',
    goal: 1.1,
    unit: 'MB',
  });
  addRow({
    name: `The tab's peak ${after}`,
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
