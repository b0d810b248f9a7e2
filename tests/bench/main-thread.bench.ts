import { test } from '../support/fixtures';
import { editorOf } from '../support/editor';
import { bareFaust } from './bare';
import { row } from './row';

/** Each round's text is new, so that no cache answers. */
const reverb = (round: number) =>
  `import("stdfaust.lib");\nprocess = dm.zita_light : *(${0.5 + round / 100}), _;`;

/** The longest task of a page's main thread in a Chrome trace, in ms. */
function longestTask(trace: Buffer): number {
  const { traceEvents } = JSON.parse(trace.toString());
  const threadOf = ({ pid, tid }) => `${pid} ${tid}`;
  const main = traceEvents.filter(({ args }) => args?.name === 'CrRendererMain').map(threadOf);
  const tasks = traceEvents.filter(
    (event) => event.name === 'RunTask' && event.dur && main.includes(threadOf(event)),
  );
  if (tasks.length === 0) throw new Error('The trace has no task of the main thread.');
  return tasks.reduce((longest, { dur }) => Math.max(longest, dur), 0) / 1000;
}

test('the page only draws while a reverb compiles and renders', async ({ studio, browser }) => {
  const { page, call } = studio;
  const { compile } = await bareFaust();
  await row('Longest main-thread task while a reverb compiles and renders (goal: under 50 ms)', {
    async ours(round) {
      const categories = ['disabled-by-default-devtools.timeline'];
      await browser.startTracing(page, { categories });
      await call('submit', { filename: 'room.dsp', code: reverb(round) });
      await call('render_audio', { detail: 'metrics', durationMs: 2000, input: { type: 'noise' } });
      await editorOf(page).shows(reverb(round));
      return longestTask(await browser.stopTracing());
    },
    baseline: (round) => compile(reverb(round)),
    against: 'that compile as one task',
    rounds: 5,
  });
});
