import { test } from '../support/fixtures';
import { spyOnAudio } from '../support/live';
import { startSteadySong } from '../support/song';
import { row } from './row';

test.beforeEach(({ context }) => context.addInitScript(spyOnAudio));

/** In the page: the audio clock's milliseconds from a move until the level has come 90% of the way. */
async function timeMove(isBare: boolean) {
  const [context] = spied.contexts;
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const fader = document.querySelector('[aria-label="Level of steady"]');
  const press = (key) => fader.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
  const [gain, analyser] = [new GainNode(context), new AnalyserNode(context, { fftSize: 32_768 })];
  spied.nodes[0].connect(gain).connect(analyser);
  press('End');
  await pause(300);

  const [start, before] = [context.currentTime, readTap(analyser).at(-1)];
  if (isBare) gain.gain.value = 0;
  else press('Home');
  await pause(300);
  const [end, samples] = [context.currentTime, readTap(analyser)];
  const quiet = samples.length - 1 - samples.findLastIndex((sample) => sample > before / 10);
  return 1000 * (end - start - quiet / context.sampleRate + context.baseLatency);
}

test('a fader of a song', async ({ studio }) => {
  await startSteadySong(studio);
  await row("A song's fader, from its key until the sound has followed by 90%", {
    ours: () => studio.page.evaluate(timeMove, false),
    baseline: () => studio.page.evaluate(timeMove, true),
    against: 'a bare GainNode',
  });
});

test('an endless script', async ({ assistant: { call, fail } }) => {
  await call('new_song');
  await row('An endless script that cannot be interrupted, until the call fails', {
    ours: () => fail('run_script', { code: 'for (;;) new Array(2 ** 32 - 1).join("")' }),
    baseline: () => fail('run_script', { code: 'for (;;);' }),
    against: 'one that can',
    between: () => call('run_script', { code: '0' }),
    rounds: 3,
  });
});
