import { test } from '../support/fixtures';
import { recorded, spectrum, spyOnAudio, submit } from '../support/live';
import { row } from './row';
import { addBeforeWorklet } from './worklet';

/** A steady 0.25 under sixteen voices and a reverb, whose tables and delay lines are slow to set up. */
const heavy = (n: number) => `
  declare options "[nvoices:16]";
  process = os.osc(hslider("freq", 200, 20, 4000, 1)) * button("gate") / ${n + 2};
  effect = _ <: re.zita_rev1_stereo(40, 200, 6000, 3, 2, 48000) : +(0.25), +(0.25);`;

/** Runs in the worklet's scope. Each new `stopwatch` node tells the longest task since the last. */
function stopwatch() {
  let longest = 0;
  const timed =
    (task) =>
    (...args) => {
      const began = Date.now();
      const result = task(...args);
      longest = Math.max(longest, Date.now() - began);
      return result;
    };
  const register = registerProcessor;
  register(
    'stopwatch',
    class extends AudioWorkletProcessor {
      constructor() {
        super();
        this.port.postMessage(longest);
        longest = 0;
      }
      process = () => false;
    },
  );
  globalThis.registerProcessor = (name, Processor) =>
    register(
      name,
      class extends Processor {
        constructor() {
          super();
          this.port.onmessage = timed(this.port.onmessage);
          this.process = timed(this.process.bind(this));
        }
      },
    );
}

test.use({ bypassCSP: true });

test('a swap while playing', async ({ sandbox, page }) => {
  sandbox.debug = false;
  await page.addInitScript(spyOnAudio);
  await page.addInitScript(addBeforeWorklet, `(${stopwatch})()`);
  const client = { ...(await sandbox.mcp(['--tab', 'none', '--no-auto-render'])), sandbox };
  await test.expect.poll(() => sandbox.log).toContain('hosting at');
  await sandbox.open(page);
  let version = 0;
  const swap = () => submit(client, heavy(version++), 'heavy.dsp');
  const restart = async () => {
    await client.call('run_audio', { state: 'off' });
    await swap();
    await client.call('run_audio', { state: 'on' });
  };
  await restart();

  // The tap has no frames while audio is off, so the restart's silence is taken by the clock.
  await row('Silence across a swap of 16 voices and a reverb', {
    ours: async () => (await recorded(client, swap)).filter((sample) => sample < 0.24).length / 48,
    baseline: restart,
    against: 'stop, compile and start again',
    goal: 0,
    rounds: 3,
  });

  // Past the output buffer's 10 ms or so, the speakers run dry, which the samples cannot show.
  const longestMs = () =>
    page.evaluate(() => {
      const { port } = new AudioWorkletNode(spied.contexts[0], 'stopwatch');
      return new Promise<number>((resolve) => (port.onmessage = ({ data }) => resolve(data)));
    });
  const stallOfSwap = (dropImages: boolean) => async () => {
    await page.evaluate((drop) => (spied.dropImages = drop), dropImages);
    await longestMs();
    await swap();
    await spectrum(client);
    return longestMs();
  };
  await row('Longest task on the audio thread in that swap', {
    ours: stallOfSwap(false),
    baseline: stallOfSwap(true),
    against: 'building the player on the audio thread',
    goal: 0.5,
    rounds: 7,
  });
});
