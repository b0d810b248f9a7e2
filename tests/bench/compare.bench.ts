import { test } from '../support/fixtures';
import { patches } from './patches';
import { row } from './row';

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
