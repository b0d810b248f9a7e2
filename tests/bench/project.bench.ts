import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from '../support/fixtures';
import { patches } from './patches';
import { addRow, row } from './row';

/** Fills a folder with patches in subfolders. Each has a text of its own, so none is stored already. */
function makeProject(root: string, count: number): string {
  for (let at = 0; at < count; at++) {
    const folder = join(root, `src/${at % 10}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, `${at}.dsp`), `${patches.synth.code(at)}\n// ${root}\n`);
  }
  return root;
}

test('opening a project', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call } = await sandbox.mcp(['--no-auto-render']);
  const open = (count) => async (round) => {
    const path = makeProject(join(sandbox.dir, `${count}-${round}`), count);
    const started = performance.now();
    expect((await call('open_project', { path })).files).toHaveLength(count);
    return performance.now() - started;
  };
  await row('Open a project of 500 files', {
    ours: open(500),
    baseline: open(50),
    against: 'one of 50',
    between: () => call('close_project'),
    rounds: 3,
    goal: 10,
  });
});

test('a saved file', async ({ sandbox, page }) => {
  sandbox.debug = false;
  const root = makeProject(join(sandbox.dir, 'synths'), 500);
  const { call } = await sandbox.mcp(['--tab', 'none', '--no-auto-render']);
  await expect.poll(() => sandbox.log).toContain('hosting at');
  await sandbox.open(page);
  await call('open_project', { path: root });
  await page.getByRole('button', { name: 'Play', exact: true }).click();

  // The page's meter tells when the new patch sounds. A call would hurry the sync along.
  let count = 0;
  const code = (level) =>
    `${patches.synth.code(++count).replace(/\bprocess\b/, 'synth')}\nprocess = synth :> *(1e-9) : +(os.osc(440) * ${level});`;
  const meter = (isLit) =>
    page.waitForFunction((isLit) => {
      return document.querySelector('.output-meter').ariaValueNow > -30 === isLit;
    }, isLit);
  const untilHeard = (filename, change) => async () => {
    await call('submit', { filename, code: code(0) });
    await meter(false);
    const started = performance.now();
    await Promise.all([change(code(0.2)), meter(true)]);
    return performance.now() - started;
  };
  await row('From a save to its sound, in a project of 500 files', {
    ours: untilHeard('synths/lead.dsp', (code) => writeFileSync(join(root, 'lead.dsp'), code)),
    baseline: untilHeard('lead.dsp', (code) => call('submit', { filename: 'lead.dsp', code })),
    against: 'from a submit outside it; the goal is 300 ms more',
    rounds: 5,
  });
});

/** The milliseconds that a process has run, in ticks of 10. Threads that have ended count too. */
function cpuMs(pid): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return 10 * (Number(fields[11]) + Number(fields[12]));
}

test('an idle project', async ({ sandbox }) => {
  test.skip(!existsSync('/proc/self/stat'), 'It reads CPU times as Linux gives them.');
  sandbox.debug = false;
  const { call, pid } = await sandbox.mcp(['--no-auto-render']);
  async function idle() {
    await sleep(9000);
    const renderers = execFileSync('ps', ['-axww', '-o', 'pid=,command='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes('--type=renderer') && line.includes(sandbox.dir));
    const used = () =>
      [pid, ...renderers.map((line) => Number.parseInt(line))].reduce(
        (sum, pid) => sum + cpuMs(pid),
        0,
      );
    const before = used();
    await sleep(5000);
    return used() - before;
  }
  await call('open_project', { path: makeProject(join(sandbox.dir, 'synths'), 500) });
  await call('get_run_ui');
  const ours = await idle();
  await call('close_project');
  const name = 'CPU time of the bridge and the tab in 5 idle seconds, with 500 files open';
  addRow({ name, ours, baseline: await idle(), against: 'with that project closed', unit: 'ms' });
});
