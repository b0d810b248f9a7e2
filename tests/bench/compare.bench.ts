import { test } from '../support/fixtures';
import { patches } from './patches';
import { addRow, row } from './row';

test('the cost of compare', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call, look } = await sandbox.mcp(['--no-auto-render']);
  for (const { name, code } of [patches.synth, patches.reverb]) {
    const [a, b] = [{ filename: 'a.dsp' }, { filename: 'b.dsp' }];
    await call('submit', { ...a, code: code() });
    await call('submit', {
      ...b,
      code: code().replace('process = ', 'process = 0.01 * no.noise + '),
    });
    // Each round has a length of its own, so that no kept report answers.
    const take = (round) => ({ durationMs: 3000 + round });
    await row(`compare of two versions of ${name}, with its picture`, {
      ours: async (round) => void (await look('compare', { a, b, ...take(round) })),
      async baseline(round) {
        for (const side of [a, b]) await look('listen', { ...side, ...take(round) });
      },
      against: 'two listens',
      goal: 1.3,
      rounds: 7,
    });
  }
});

test("the accuracy of compare's CPU ratio", async ({ sandbox }) => {
  sandbox.debug = false;
  const { call } = await sandbox.mcp(['--no-auto-render']);
  // Each chain waits on its own last result, so twice the length is twice the time.
  const chain = (length, seed) => `process = seq(i, ${length}, *(0.9) + ${seed} / 99 : sin) ~ _;`;
  for (const ratio of [1, 2]) {
    const found = [];
    for (let seed = 1; seed <= 4; seed++) {
      await call('submit', { filename: 'a.dsp', code: chain(10, seed + ratio * 10) });
      await call('submit', { filename: 'b.dsp', code: chain(10 * ratio, seed + ratio * 10 + 5) });
      const { cpuRatio } = await call('compare', { a: { filename: 'a.dsp' }, image: false });
      found.push(cpuRatio);
    }
    const worst = found.sort((a, b) => Math.abs(b - ratio) - Math.abs(a - ratio))[0];
    const name = `The worst of 4 cpuRatios on new code that does ${ratio} × the work`;
    addRow({
      name,
      ours: 100 * worst,
      baseline: 100 * ratio,
      against: 'the true ratio',
      unit: '%',
    });
  }
});
