import { clamp, median } from '../analysis/audio';
import type { Random } from '../random';
import type { Axis, Point } from './axes';
import { type RunStart, type Strategy, ranked, wide } from './strategy';

interface ScoredPoint {
  point: Point;
  distance: number;
}

/** Yields generations, is given their distances, and ends with the best that it found. */
type Phase = Generator<Point[], ScoredPoint, number[]>;

/** The settings of a search, as points on its axes. */
export interface Schedule {
  axes: Axis[];
  start: ScoredPoint;
  /** The axis that sets the pitch: where it gives the wanted one, and how far a semitone is. */
  tuned: { axis: number; position: number; semitone: number } | null;
  /** Whether to stay near the start, where many settings would do. */
  gentle: boolean;
  strategy: Strategy;
  random: Random;
}

const sizes = [24, 32, 48];
const near = 0.08;
const sweepPoints = 6;
/** Less than this share off a distance is no progress. */
const gain = 0.02;
const mostFruitlessRuns = 8;

const nearer = (a: ScoredPoint, b: ScoredPoint) => (b.distance < a.distance ? b : a);
const gains = (from: number, to: number) => to < (1 - gain) * from;

function bestOf(points: Point[], distances: number[]): ScoredPoint {
  const index = ranked(distances)[0]!;
  return { point: points[index]!, distance: distances[index]! };
}

/** One run of the strategy, until neither its best nor its median has gained for a while. */
function* descend({ strategy, random }: Schedule, start: RunStart): Phase {
  const run = strategy(start, random);
  let best = { point: start.centre, distance: Infinity };
  let marks = { best: Infinity, median: Infinity };
  let points = run.next().value;
  for (let idle = 0; idle < 8 + start.centre.length; idle++) {
    const distances = yield points;
    best = nearer(best, bestOf(points, distances));
    const middle = median(distances);
    if (gains(marks.best, best.distance) || gains(marks.median, middle)) {
      marks = { best: best.distance, median: Math.min(marks.median, middle) };
      idle = 0;
    }
    points = run.next(distances).value;
  }
  return best;
}

/** Tries each axis alone across its travel, to escape a local minimum. */
function* sweep({ axes, random }: Schedule, from: ScoredPoint): Phase {
  const points = axes.flatMap(({ choices }, axis) => {
    const [length, offset] = choices ? [choices, 0.5] : [sweepPoints, random()];
    return Array.from({ length }, (_, i) => from.point.with(axis, (i + offset) / length));
  });
  return nearer(from, bestOf(points, yield points));
}

/** Moves the one control that helps most as far as it helps, then the next. */
function* oneAtATime(schedule: Schedule, from: ScoredPoint): Phase {
  let best = from;
  for (let turn = 0; turn < 3; turn++) {
    const swept = yield* sweep(schedule, best);
    if (!gains(best.distance, swept.distance)) break;
    const axis = swept.point.findIndex((position, i) => position !== best.point[i]);
    best = swept;
    for (let reach = 1 / sweepPoints; reach > 0.002; reach /= 4) {
      const { point } = best;
      const points = [-4, -3, -2, -1, 1, 2, 3, 4].map((quarters) =>
        point.with(axis, clamp(point[axis]! + (reach * quarters) / 4, 0, 1)),
      );
      best = nearer(best, bestOf(points, yield points));
    }
  }
  return best;
}

/**
 * The whole search. After each run its result is swept; if that helps, a narrow run goes on from
 * there, and else a wide one starts somewhere new. It ends when run after run brings nothing.
 */
export function* runSchedule(schedule: Schedule): Phase {
  const { axes, start, tuned, gentle, random } = schedule;
  const inTune = (point: Point) => (tuned ? point.with(tuned.axis, tuned.position) : point);
  const spreadsOf = (spread: number, keepsPitch: boolean) =>
    axes.map((_, i) =>
      keepsPitch && i === tuned?.axis ? Math.min(spread, 2 * spread * tuned.semitone) : spread,
    );

  let best = start;
  let centre = inTune(start.point);
  if (tuned) best = nearer(best, bestOf([centre], yield [centre]));
  if (gentle) ({ point: centre } = best = yield* oneAtATime(schedule, best));
  let spreads = spreadsOf(gentle ? near : wide, true);
  let size = sizes[0]!;

  for (let fresh = 0, fruitless = 0; fruitless < mostFruitlessRuns; fruitless++) {
    const found = yield* descend(schedule, { centre, spreads, size });
    const swept = yield* sweep(schedule, found);
    if (gains(best.distance, swept.distance)) fruitless = -1;
    best = nearer(best, swept);
    if (gains(found.distance, swept.distance)) {
      [centre, spreads, size] = [swept.point, spreadsOf(near, true), sizes[0]!];
      continue;
    }
    // A measured pitch can be wrong, so every third start does without it.
    const keepsPitch = ++fresh % 3 !== 0;
    const anywhere = axes.map(() => 0.15 + 0.7 * random());
    centre = keepsPitch ? inTune(anywhere) : anywhere;
    [spreads, size] = [spreadsOf(wide, keepsPitch), sizes[fresh % sizes.length]!];
  }
  return best;
}
