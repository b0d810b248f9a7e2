import { readFile } from 'node:fs/promises';
import { test } from '../support/fixtures';
import { readWav } from '../support/wav';
import { bareFaust } from './bare';
import { importEngine } from './engine';
import { patches } from './patches';
import { row } from './row';

test('the cost of measuring', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call, look } = await sandbox.mcp(['--no-auto-render']);
  const { compile } = await bareFaust();
  const { audioMetrics } = await importEngine();
  const comparison = {
    baseline: (round) => compile(patches.synth.code(round)),
    against: "a small synth's bare compile, in Node",
    rounds: 15,
  };

  await call('submit', { code: patches.synth.code() });
  const { path } = await call('render_audio', { detail: 'wav', durationMs: 2000 });
  const audio = readWav(await readFile(path));
  await row('Metrics on 2 s of audio', {
    ours: () => void audioMetrics(audio),
    ...comparison,
    goal: 0.6,
  });
  await row('listen with its picture, through MCP', {
    ours: async (round) => void (await look('listen', { paramSetup: { freq: 200 + round } })),
    ...comparison,
    goal: 4,
  });
});
