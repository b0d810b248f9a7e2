import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';
import { expect, test } from '../support/fixtures';
import { bareFaust } from './bare';
import { chordOf, patches } from './patches';
import { row } from './row';

const pathOf = (file: string) => fileURLToPath(new URL(file, import.meta.url));

test('submit and measure', async ({ sandbox }) => {
  sandbox.debug = false;
  const { raw } = await sandbox.mcp();
  const { compileAndRun } = await bareFaust();
  const goals = { synth: 2, reverb: 1.3 };

  for (const [key, { name, code, voices }] of Object.entries(patches)) {
    const notes = chordOf(voices).map((note) => ({ note }));
    await row(`Submit ${name}, and 2 s of metrics`, {
      async ours(round) {
        await raw('submit', { code: code(round), filename: `${key}.dsp` });
        const take = { durationMs: 2000, polyVoices: voices, notes };
        const { isError } = await raw('render_audio', { detail: 'metrics', ...take });
        if (isError) throw new Error('The render failed.');
      },
      baseline: (round) => compileAndRun(code(round), voices),
      against: 'bare compile and DSP loop, in Node',
      between: () => fetch(`${sandbox.url}/api/state?settled=1`),
      rounds: key === 'synth' ? 11 : 5,
      goal: goals[key],
    });
  }
});

test('an edit with its verdict', async ({ sandbox }) => {
  sandbox.debug = false;
  const { call } = await sandbox.mcp();
  const { compileAndRun } = await bareFaust();
  for (const key of ['sine', 'synth', 'ladder', 'reverb', 'violin']) {
    // Each edit changes the sound, so the reply has changes to tell.
    const code = (round) =>
      `${patches[key].code().replace('process =', 'sound =')}
      process = sound : par(i, outputs(sound), fi.lowpass(1, ${9000 - 400 * round}) / 2);`;
    await row(`An edit of ${patches[key].name}, with its verdict`, {
      async ours(round) {
        const edit = { code: code(round), filename: `${key}.dsp`, listen: true };
        expect((await call('submit', edit)).report).toBeDefined();
      },
      baseline: (round) => compileAndRun(code(round), 0),
      against: 'bare compile and DSP loop, in Node',
      between: () => fetch(`${sandbox.url}/api/state?settled=1`),
      rounds: key === 'synth' ? 11 : 5,
      goal: key === 'synth' ? 2.5 : undefined,
    });
  }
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
