import { setTimeout as sleep } from 'node:timers/promises';
import { test } from '../support/fixtures';
import { spyOnAudio } from '../support/live';
import { chordOf, patches } from './patches';
import { addRow } from './row';
import { addBeforeWorklet } from './worklet';

/**
 * Runs in the worklet's scope, whose only clock counts whole milliseconds: each tick goes to
 * whatever was running. Each new `stopwatch` node tells the ticks since the last.
 */
function stopwatch() {
  const ticks = { all: 0, dsp: 0 };
  const timed =
    (name, task) =>
    (...args) => {
      const began = Date.now();
      const result = task(...args);
      ticks[name] += Date.now() - began;
      return result;
    };
  const { Instance } = WebAssembly;
  WebAssembly.Instance = function (...args) {
    const { exports } = new Instance(...args);
    return {
      exports: exports.compute ? { ...exports, compute: timed('dsp', exports.compute) } : exports,
    };
  };
  const register = registerProcessor;
  register(
    'stopwatch',
    class extends AudioWorkletProcessor {
      constructor() {
        super();
        this.port.postMessage(ticks);
        ticks.all = ticks.dsp = 0;
      }
      process = () => false;
    },
  );
  globalThis.registerProcessor = (name, Processor) =>
    register(
      name,
      class extends Processor {
        process = timed('all', super.process.bind(this));
      },
    );
}

test.use({ bypassCSP: true });

test('a live chord', async ({ sandbox, page }) => {
  sandbox.debug = false;
  await page.addInitScript(spyOnAudio);
  await page.addInitScript(addBeforeWorklet, `(${stopwatch})()`);
  const { call } = await sandbox.mcp(['--tab', 'none', '--no-auto-render']);
  await test.expect.poll(() => sandbox.log).toContain('hosting at');
  await sandbox.open(page);
  await call('submit', { code: `declare options "[nvoices:8]";\n${patches.voices.code()}` });
  const readTicks = () =>
    page.evaluate(() => {
      const { port } = new AudioWorkletNode(spied.contexts[0], 'stopwatch');
      return new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
    });
  for (const count of [3, 8]) {
    await call('all_notes_off');
    for (const note of chordOf(count)) await call('midi_note_on', { note });
    await sleep(1000);
    await readTicks();
    await sleep(8000);
    const { dsp, all } = await readTicks();
    const name = `The voices' DSP in 8 s of a live chord of ${count} notes on a small synth`;
    addRow({ name, ours: dsp, baseline: all, against: 'all that the worklet does', unit: 'ms' });
  }
});
