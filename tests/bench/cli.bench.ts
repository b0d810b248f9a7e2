import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { bridgePath, root } from '../../scripts/setup.js';
import { test } from '../support/fixtures';
import { buildNative, hasNativeFaust } from './native';
import { patches } from './patches';
import { row } from './row';

/** The `famulus.js` of an earlier release, to compare with. */
const earlier = process.env.FAMULUS_EARLIER;

test('a cold render', async ({ sandbox: { dir } }) => {
  const code = patches.synth.code();
  writeFileSync(join(dir, 'synth.dsp'), code);
  const run = (program, ...args) =>
    void execFileSync(process.execPath, [program, ...args], { cwd: dir });
  const render = (program) => () => run(program, 'render', 'synth.dsp', '--duration', '10');
  const name = 'A cold `famulus render` of 10 s of a small synth';
  const comparison = { ours: render(bridgePath), rounds: 3 };
  if (hasNativeFaust) {
    const baseline = () => void buildNative(dir, code, 0)();
    await row(name, { ...comparison, baseline, against: 'faust, g++ -O3 and a run' });
  }
  if (earlier) {
    const against = 'the earlier release';
    await row(name, { ...comparison, baseline: render(earlier), against, goal: 0.5 });
  }
});

test('the start of mcp', async ({ sandbox: { dir, port } }) => {
  test.skip(!earlier, 'FAMULUS_EARLIER is not set.');
  const params = {
    protocolVersion: '2025-06-18',
    capabilities: {},
    clientInfo: { name: 'b', version: '1' },
  };
  const input = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'initialize', params })}\n`;
  const args = ['mcp', '--port', String(port), '--tab', 'none', '--data-dir', dir];
  const start = (program) => () =>
    void execFileSync(process.execPath, [program, ...args], { input, stdio: 'pipe' });
  await row('`famulus mcp`, from its start through `initialize` to its exit', {
    ours: start(bridgePath),
    baseline: start(earlier),
    against: 'the earlier release',
    goal: 1.05,
  });
});

test('a folder on all cores', async ({ sandbox: { dir } }) => {
  const folder = join(root, 'public/examples');
  const check = (flags) => () =>
    void execFileSync(process.execPath, [bridgePath, 'check', folder, ...flags], {
      cwd: dir,
      stdio: 'pipe',
    });
  await row('`famulus check` of the examples', {
    ours: check([]),
    baseline: check(['--jobs', '1']),
    against: 'one file at a time',
    rounds: 1,
  });
});
