import { test } from 'vitest';
import { meanOf, median } from '../../../shared/engine/analysis/audio';
import { Evolution } from '../../../shared/engine/search/evolution';
import { differentialEvolution, drawFrom } from '../../../shared/engine/search/strategy';
import { cmaes } from './cmaes';
import { percent, printHead, printRow, seeds } from './hidden';
import { setUp } from './in-node';
import { subjectNamed } from './patches';

function* randomSearch(outset, random) {
  for (;;) yield Array.from({ length: outset.size }, () => drawFrom(outset, random));
}

const maxEvaluations = 3000;
const strategies = {
  'random search': randomSearch,
  'differential evolution': differentialEvolution,
  'CMA-ES': cmaes,
};
const names = [
  'Subtractive, with a filter envelope',
  'FM, three operators',
  'Snare drum',
  'Equaliser, five bands',
];

test('strategies: each within the same course of restarts and sweeps', async () => {
  printHead(`distance left after ${maxEvaluations}`, 'seed', ...Object.keys(strategies));
  const table: number[][] = [];
  for (const name of names) {
    for (const seed of seeds) {
      const { axes, scorer, start, tuning } = await setUp(subjectNamed(name), seed);
      const measure = async (candidates) => candidates.map((it) => scorer.distance(it));
      const left: number[] = [];
      for (const strategy of Object.values(strategies)) {
        const evolution = new Evolution({
          axes,
          start,
          seed,
          maxEvaluations,
          enough: 0,
          gentle: false,
        });
        await evolution.search(measure, { tuning, strategy });
        left.push(evolution.best.distance / start.distance);
      }
      table.push(left);
      printRow(name, seed, ...left.map(percent));
    }
  }
  const columns = table[0].map((_, i) => table.map((left) => left[i]));
  printRow('mean', '', ...columns.map((left) => percent(meanOf(left))));
  printRow('median', '', ...columns.map((left) => percent(median(left))));
  printRow('runs under 5%', '', ...columns.map((left) => left.filter((it) => it < 0.05).length));
});
