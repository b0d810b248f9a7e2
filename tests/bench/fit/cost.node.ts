import { test } from 'vitest';
import { median } from '../../../shared/engine/analysis/audio';
import { render } from '../../../shared/engine/player/render';
import { withCandidate } from '../../../shared/engine/search/playing';
import { printHead, printRow } from './hidden';
import { setUp } from './in-node';
import { subjectNamed } from './patches';

const repeats = 50;

function msEach(work: () => unknown): number {
  const started = performance.now();
  for (let i = 0; i < repeats; i++) work();
  return (performance.now() - started) / repeats;
}

test('cost: an evaluation against its bare render', async () => {
  printHead('1 s at 24 kHz', 'evaluation', 'bare render', 'ratio', 'goal');
  for (const name of [
    'Filtered saw',
    'Subtractive, with a filter envelope',
    'FM, three operators',
  ]) {
    const { space, scorer, start } = await setUp(subjectNamed(name), 1, { durationMs: 1000 });
    const job = withCandidate(space.renderJob, start.params);
    const rounds = Array.from({ length: 9 }, () => [
      msEach(() => scorer.distance(start.params)),
      msEach(() => render(job)),
    ]);
    const [ours, bare] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
    const goal = `≤ 2.5×${ours <= 2.5 * bare ? '' : ', MISSED'}`;
    printRow(
      name,
      `${ours.toFixed(2)} ms`,
      `${bare.toFixed(2)} ms`,
      `${(ours / bare).toFixed(2)}×`,
      goal,
    );
  }
});
