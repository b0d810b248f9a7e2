import { reflect } from '../../../shared/engine/search/axes';
import { type Strategy, gaussian, ranked } from '../../../shared/engine/search/strategy';

const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const squared = (vector: number[]) => sum(vector.map((x) => x * x));

/** The weights by rank and the learning rates, for `n` axes: Hansen's defaults. */
function settingsFor(n: number, size: number) {
  const raw = Array.from({ length: size }, (_, rank) => Math.log((size + 1) / 2 / (rank + 1)));
  const [good, bad] = [raw.filter((w) => w > 0), raw.filter((w) => w < 0)];
  const [mu, muBad] = [sum(good) ** 2 / squared(good), sum(bad) ** 2 / squared(bad)];
  const rankOne = 2 / ((n + 1.3) ** 2 + mu);
  const rankMu = Math.min(1 - rankOne, (2 * (mu - 1.75 + 1 / mu)) / ((n + 2) ** 2 + mu));
  const badShare = Math.min(
    1 + rankOne / rankMu,
    1 + (2 * muBad) / (mu + 2),
    (1 - rankOne - rankMu) / (n * rankMu),
  );
  const stepRate = (mu + 2) / (n + mu + 5);
  return {
    weights: raw.map((w) => (w > 0 ? w / sum(good) : (badShare * w) / -sum(bad))),
    mu,
    rankOne,
    rankMu,
    stepRate,
    pathRate: (4 + mu / n) / (n + 4 + (2 * mu) / n),
    damping: 1 + 2 * Math.max(0, Math.sqrt((mu - 1) / (n + 1)) - 1) + stepRate,
    usualLength: Math.sqrt(n) * (1 - 1 / (4 * n) + 1 / (21 * n * n)),
  };
}

/** Lower triangles, row by row. */
type Triangle = number[][];

function cholesky(covariance: Triangle): Triangle {
  const factor = covariance.map((row) => [...row]);
  for (const [i, row] of factor.entries()) {
    for (let j = 0; j <= i; j++) {
      const above = factor[j]!;
      let rest = row[j]!;
      for (let k = 0; k < j; k++) rest -= row[k]! * above[k]!;
      row[j] = j < i ? rest / above[j]! : Math.sqrt(Math.max(rest, 1e-20));
    }
  }
  return factor;
}

function times(factor: Triangle, vector: number[]): number[] {
  return factor.map((row) => row.reduce((total, a, j) => total + a * vector[j]!, 0));
}

/**
 * The covariance matrix adaptation evolution strategy, with the active update. It draws from a
 * normal distribution that learns which controls go together. A Cholesky factor stands in for the
 * usual eigendecomposition, at a fraction of its cost.
 */
export const cmaes: Strategy = function* ({ centre, spreads, size }, random) {
  const n = centre.length;
  const { weights, mu, rankOne, rankMu, stepRate, pathRate, damping, usualLength } = settingsFor(
    n,
    size,
  );
  const kept = 1 - rankOne - rankMu * sum(weights);
  const covariance = spreads.map((spread, i) => [...new Array<number>(i).fill(0), spread ** 2]);
  let mean = centre;
  let stepPath = centre.map(() => 0);
  let shapePath = stepPath;
  let step = 1;
  const extend = (path: number[], rate: number, move: number[]) =>
    path.map((x, i) => (1 - rate) * x + Math.sqrt(rate * (2 - rate) * mu) * move[i]!);

  for (;;) {
    const factor = cholesky(covariance);
    const draws = weights.map(() => centre.map(() => gaussian(random)));
    const moves = draws.map((draw) => times(factor, draw));
    const order = ranked(
      yield moves.map((move) => move.map((x, i) => reflect(mean[i]! + step * x))),
    );

    const meanDraw = centre.map((_, i) =>
      sum(order.map((k, rank) => Math.max(0, weights[rank]!) * draws[k]![i]!)),
    );
    const meanMove = times(factor, meanDraw);
    mean = mean.map((x, i) => x + step * meanMove[i]!);
    stepPath = extend(stepPath, stepRate, meanDraw);
    shapePath = extend(shapePath, pathRate, meanMove);

    // Bad moves are scaled to the usual length, which keeps the covariance positive definite.
    const pulls = order.map((k, rank) => {
      const weight = weights[rank]!;
      return rankMu * (weight > 0 ? weight : (weight * n) / squared(draws[k]!));
    });
    for (const [i, row] of covariance.entries()) {
      for (let j = 0; j <= i; j++) {
        let next = kept * row[j]! + rankOne * shapePath[i]! * shapePath[j]!;
        for (let rank = 0; rank < size; rank++) {
          const move = moves[order[rank]!]!;
          next += pulls[rank]! * move[i]! * move[j]!;
        }
        row[j] = next;
      }
    }
    step *= Math.exp((stepRate / damping) * (Math.sqrt(squared(stepPath)) / usualLength - 1));
  }
};
