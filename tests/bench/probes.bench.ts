import { readFileSync } from 'node:fs';
import { test } from '../support/fixtures';
import { row } from './row';

const cases = {
  bass: ['pitch', 'pluck', 'corner', 'ladder'],
  hall: ['motion', 'entry', 'tank', 'reverb'],
};

test('the cost of probes', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call, look } = await sandbox.mcp(['--no-auto-render']);
  for (const [name, probe] of Object.entries(cases)) {
    const text = readFileSync(`public/examples/${name}.dsp`, 'utf8');
    let edits = 0;
    const listenToNew = (args) => async () => {
      await call('submit', { code: `${text}// ${edits++}\n` });
      await look('listen', args);
    };
    await row(`listen to new code with four probes: ${name}.dsp`, {
      ours: listenToNew({ probe }),
      baseline: listenToNew({}),
      against: 'the same with no probes',
      rounds: 5,
      goal: 2,
    });
  }
});
