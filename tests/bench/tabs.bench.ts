import { test } from '../support/fixtures';
import { addRow } from './row';

/** Resolves with the time at which the page's editor first holds the text. */
const whenShown = (text: string) =>
  new Promise<number>((resolve) => {
    const code = document.querySelector('.cm-content')!;
    new MutationObserver(() => code.textContent!.includes(text) && resolve(Date.now())).observe(
      code,
      {
        subtree: true,
        childList: true,
        characterData: true,
      },
    );
  });

const median = (figures: number[]) => figures.toSorted((a, b) => a - b)[figures.length >> 1]!;

test('a second tab keeps up with the first', async ({ studio, context }) => {
  const { page, call, sandbox } = studio;
  await call('submit', { code: 'process = 0;' });
  const second = await context.newPage();
  await sandbox.open(second);
  await second.getByLabel('Faust code').waitFor();
  const delays: number[][] = [];
  for (let round = 1; round <= 15; round++) {
    const code = `process = ${round / 100};`;
    const shown = [page, second].map((tab) => tab.evaluate(whenShown, code));
    await Promise.all([page, second].map((tab) => tab.evaluate(() => undefined)));
    const sent = Date.now();
    await call('submit', { code });
    delays.push((await Promise.all(shown)).map((at) => at - sent));
  }
  addRow({
    name: 'An edit shows in a second tab (goal: within 100 ms of the first)',
    ours: median(delays.map(([, later]) => later!)),
    baseline: median(delays.map(([first]) => first!)),
    against: 'the first tab',
    unit: 'ms',
  });
});
