import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import {
  FaustWasmInstantiator,
  instantiateFaustModuleFromFile,
  LibFaust,
} from '@grame/faustwasm/dist/esm/index.js';
import { expect, test } from '../support/fixtures';
import { row } from './row';

const pathOf = (file: string) => fileURLToPath(new URL(file, import.meta.url));

/** Each round has a text of its own, so that no cache answers. */
const synth = (round: number) => `import("stdfaust.lib");
freq = hslider("freq", ${220 + round}, 20, 2000, 0.01);
gate = button("gate");
envelope = en.adsr(0.01, 0.2, 0.6, 0.3, gate);
process = os.sawtooth(freq) + os.sawtooth(freq * 1.005)
  : fi.resonlp(400 + 2000 * envelope, 2, 0.2) * envelope <: _, _;
`;

/** Compiles with faustwasm alone, and runs 2 s of the DSP in blocks of 128. */
async function compileAndRun(faust: LibFaust, code: string) {
  const made = faust.createDSPFactory('dsp', code, '-ftz 2', true);
  const wasm = Uint8Array.from({ length: made.data.size() }, (_, at) => made.data.get(at));
  const factory = { module: await WebAssembly.compile(wasm), json: made.json };
  const { api, memory } = await FaustWasmInstantiator.createAsyncMonoDSPInstance(factory);
  const { size, ui } = JSON.parse(made.json);
  const outputs = Math.ceil(size / 8) * 8;
  new Int32Array(memory.buffer, outputs, 2).set([outputs + 8, outputs + 8 + 512]);
  api.init(0, 48_000);
  api.setParamValue(0, ui[0].items.find(({ label }) => label === 'gate').index, 1);
  for (let frame = 0; frame < 96_000; frame += 128) api.compute(0, 128, 0, outputs);
  faust.deleteDSPFactory(made.cfactory);
  if (!new Float32Array(memory.buffer, outputs + 8, 128).some(Boolean)) throw new Error('Silence.');
}

test('submit and measure', async ({ sandbox }) => {
  sandbox.debug = false;
  const { raw } = await sandbox.mcp();
  const library = pathOf('../../node_modules/@grame/faustwasm/libfaust-wasm/libfaust-wasm.js');
  const faust = new LibFaust(await instantiateFaustModuleFromFile(library));

  await row('Submit a small synth, and 2 s of metrics', {
    async ours(round) {
      await raw('submit', { code: synth(round), filename: 'synth.dsp' });
      const take = { durationMs: 2000, paramSetup: { gate: 1 } };
      const { isError } = await raw('render_audio', { detail: 'metrics', ...take });
      if (isError) throw new Error('The render failed.');
    },
    baseline: (round) => compileAndRun(faust, synth(round)),
    against: 'bare compile and DSP loop, in Node',
    between: () => fetch(`${sandbox.url}/api/state?settled=1`),
    rounds: 15,
    goal: 2.5,
  });
});

test('a call that does no DSP', async ({ sandbox, page }) => {
  sandbox.debug = false;
  const { raw } = await sandbox.mcp();
  const reply = await raw('get_session_order');
  expect(reply.isError).toBeFalsy();

  const echo = spawn(process.execPath, [pathOf('echo.js')]);
  const lines = createInterface(echo.stdout)[Symbol.asyncIterator]();
  const meanOf = (call: () => Promise<unknown>) => async () => {
    const started = performance.now();
    for (let count = 0; count < 200; count++) await call();
    return (performance.now() - started) / 200;
  };
  try {
    await page.goto((await lines.next()).value);
    await row('A call that does no DSP', {
      ours: meanOf(() => raw('get_session_order')),
      baseline: meanOf(async () => {
        echo.stdin.write(`${JSON.stringify(reply)}\n`);
        JSON.parse((await lines.next()).value);
      }),
      against: 'bare echo over stdio and WebSocket',
      goal: 3,
    });
  } finally {
    echo.kill();
  }
});
