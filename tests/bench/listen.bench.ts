import { readFile } from 'node:fs/promises';
import { fileURLToPath } from 'node:url';
import { instantiateFaustModuleFromFile, LibFaust } from '@grame/faustwasm/dist/esm/index.js';
import { audioMetrics } from '../../app/analysis/metrics';
import { test } from '../support/fixtures';
import { readWav } from '../support/wav';
import { row } from './row';

const synth = (hz: number) => `import("stdfaust.lib");
freq = hslider("freq", ${hz}, 20, 2000, 0.01);
envelope = en.adsr(0.01, 0.2, 0.6, 0.3, button("gate"));
process = os.sawtooth(freq) + os.sawtooth(freq * 1.005)
  : fi.resonlp(400 + 2000 * envelope, 2, 0.2) * envelope <: _, _;
`;

test('the cost of measuring', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call, look } = await sandbox.mcp(['--no-auto-render']);
  const library = '../../node_modules/@grame/faustwasm/libfaust-wasm/libfaust-wasm.js';
  const faust = new LibFaust(
    await instantiateFaustModuleFromFile(fileURLToPath(new URL(library, import.meta.url))),
  );
  const comparison = {
    baseline(round) {
      faust.deleteDSPFactory(
        faust.createDSPFactory('dsp', synth(100 + round), '-ftz 2', true).cfactory,
      );
    },
    against: "a small synth's bare compile, in Node",
    rounds: 15,
  };

  await call('submit', { code: synth(220) });
  const take = { durationMs: 2000, paramSetup: { gate: 1 } };
  const { path } = await call('render_audio', { detail: 'wav', ...take });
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
