import { setTimeout } from 'node:timers/promises';
import { editorOf } from '../support/editor';
import { test } from '../support/fixtures';
import { addRow } from './row';

const code = `import("stdfaust.lib");
pitch = 440;
${Array.from({ length: 200 }, (_, n) => `partial${n} = os.osc(pitch * ${n + 1});`).join('\n')}
process = partial0 * 0.1; //`;
const keys = ' the quick brown fox jumps over the lazy dog, and then some more';

/** Notes for each key how many frames began before it showed, and how long the first of them took to. */
function watchKeys() {
  const content = document.querySelector('.cm-content')!;
  const lastLine = () => content.lastElementChild!.textContent!;
  const seen: { frames: number; ms: number }[] = [];
  content.addEventListener('keydown', ({ timeStamp }) => {
    const before = lastLine().length;
    const look = (frames) =>
      requestAnimationFrame(() => {
        if (lastLine().length > before) seen.push({ frames, ms: performance.now() - timeStamp });
        else look(frames + 1);
      });
    look(1);
  });
  Object.assign(window, { seen });
}

const quantile = (figures: number[], share: number) =>
  figures.toSorted((a, b) => a - b)[Math.floor(share * (figures.length - 1))]!;

test('a key shows in the next frame while an assistant edits twice a second', async ({
  studio: { page, call },
}) => {
  await call('submit', { filename: 'duet.dsp', code });
  await editorOf(page).code.getByText('stdfaust').waitFor();
  await editorOf(page).code.press('ControlOrMeta+End');
  await page.evaluate(watchKeys);
  async function type() {
    await page.keyboard.type(keys, { delay: 150 });
    return page.evaluate(() => window['seen'].splice(0) as { frames: number; ms: number }[]);
  }

  const alone = await type();
  let isTyping = true;
  const edit = async () => {
    for (let pitch = 440; isTyping; pitch++) {
      const edits = [{ find: `pitch = ${pitch};`, replace: `pitch = ${pitch + 1};` }];
      await Promise.all([call('edit_code', { edits }), setTimeout(500)]);
    }
  };
  const [together] = await Promise.all([type().finally(() => (isTyping = false)), edit()]);

  const compare = (name, unit, figure) =>
    addRow({
      name,
      unit,
      ours: figure(together),
      baseline: figure(alone),
      against: 'typing alone',
    });
  const times = (seen) => seen.map(({ ms }) => ms);
  compare(
    'Keys that show in the next frame while an assistant edits twice a second',
    '%',
    (seen) => (100 * seen.filter(({ frames }) => frames === 1).length) / keys.length,
  );
  compare('From such a key to its frame, median', 'ms', (seen) => quantile(times(seen), 0.5));
  compare('From such a key to its frame, 95th percentile', 'ms', (seen) =>
    quantile(times(seen), 0.95),
  );
});
