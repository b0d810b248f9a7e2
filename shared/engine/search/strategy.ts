import { clamp, meanOf } from '../analysis/audio';
import type { Random } from '../random';
import { type Point, reflect } from './axes';

/** The first generation of one run of a strategy. */
export interface RunStart {
  centre: Point;
  /** The standard deviation of its first points, along each axis. */
  spreads: number[];
  /** The points in a generation. */
  size: number;
}

/** Yields a generation, and is given its distances, for as long as it is asked. */
export type Strategy = (start: RunStart, random: Random) => Generator<Point[], never, number[]>;

/** A draw from the standard normal distribution. */
export const gaussian = (random: Random): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());

/** A spread that takes in the whole travel. */
export const wide = 0.25;

/** A first point: anywhere along a wide axis, and near the centre along the others. */
export const drawFrom = ({ centre, spreads }: RunStart, random: Random): Point =>
  spreads.map((spread, i) =>
    spread >= wide ? random() : reflect(centre[i]! + spread * gaussian(random)),
  );

/** The indexes of the distances, nearest first. Equals keep their order. */
export const ranked = (distances: number[]): number[] =>
  [...distances.keys()].sort((a, b) => distances[a]! - distances[b]!);

/** The share of the population toward which the others are drawn. */
const leaderShare = 0.15;
/** How fast the usual scale and rate follow those that succeeded, and how widely trials vary them. */
const learning = 0.1;
const variety = 0.1;

/** The length of a trial's move, and the share of its axes that take part. */
interface MutationRates {
  scale: number;
  rate: number;
}

function drawRates(usual: MutationRates, random: Random): MutationRates {
  let scale = 0;
  // Cauchy's long tails keep trying long moves.
  while (scale <= 0) scale = usual.scale + variety * Math.tan(Math.PI * (random() - 0.5));
  return { scale: Math.min(1, scale), rate: clamp(usual.rate + variety * gaussian(random), 0, 1) };
}

function learn(usual: MutationRates, successes: MutationRates[]): MutationRates {
  if (successes.length === 0) return usual;
  // Short moves succeed more often and gain less, so this mean favours the long ones.
  const scales = successes.map((it) => it.scale);
  const scale = meanOf(scales.map((it) => it * it)) / meanOf(scales);
  const rate = meanOf(successes.map((it) => it.rate));
  return {
    scale: usual.scale + learning * (scale - usual.scale),
    rate: usual.rate + learning * (rate - usual.rate),
  };
}

/**
 * Adaptive differential evolution (JADE). Each point tries a move toward one of the leaders, plus
 * the difference between two others, along some of its axes, and keeps the move unless it is worse.
 */
export const differentialEvolution: Strategy = function* (start, random) {
  const { centre, size } = start;
  const pick = <T>(items: T[]) => items[Math.floor(random() * items.length)]!;
  const points = [centre, ...Array.from({ length: size - 1 }, () => drawFrom(start, random))];
  const distances = [...(yield [...points])];
  /** Points that were replaced. Differences from them keep the moves from shrinking too soon. */
  let former: Point[] = [];
  let usual = { scale: 0.5, rate: 0.5 };

  for (;;) {
    const leaders = ranked(distances).slice(0, Math.ceil(leaderShare * size));
    const all = [...points, ...former];
    const trials = points.map((from) => {
      const { scale, rate } = drawRates(usual, random);
      const [leader, a, b] = [points[pick(leaders)]!, pick(points), pick(all)];
      const surely = Math.floor(random() * from.length);
      const point = from.map((x, i) => {
        if (i !== surely && random() >= rate) return x;
        const moved = x + scale * (leader[i]! - x + a[i]! - b[i]!);
        // A move past an end goes half of the way there, or the population would pile up on it.
        return moved < 0 ? x / 2 : moved > 1 ? (x + 1) / 2 : moved;
      });
      return { point, scale, rate };
    });

    const measured = yield trials.map(({ point }) => point);
    const succeeded = (_: unknown, i: number) => measured[i]! < distances[i]!;
    usual = learn(usual, trials.filter(succeeded));
    former = [...former, ...points.filter(succeeded)].slice(-size);
    for (const [i, distance] of measured.entries()) {
      if (distance <= distances[i]!) [points[i], distances[i]] = [trials[i]!.point, distance];
    }
  }
};
