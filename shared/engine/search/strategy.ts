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
