// Searches for the levels nearest to a song's own at which no track is buried or masked.
import type { Params } from '../../contract/tools/fields';
import { clamp, round } from '../analysis/audio';
import { seededRandom } from '../random';
import { differentialEvolution } from '../search/strategy';
import type { Song } from './song';

/** The most by which a track is moved, in dB. */
const reachDb = 36;
const populationSize = 24;
/** The search ends once so many generations have found nothing better. */
const patience = 12;
/** What a decibel of change costs, against one of imbalance. */
const changeCost = 0.05;
/** Of two ways to part two tracks, lowering one is better, since it takes no headroom. */
const weighChange = (db: number) => (db > 0 ? 1.2 * db : -db);

/** The song with these levels, by track. `master` is the master's. */
export function withLevels(song: Song, levels: Params): Song {
  const tracks = Object.entries(song.tracks).map(([name, track]) => {
    const level = Object.hasOwn(levels, name) ? levels[name]! : track.mix.level;
    return [name, { ...track, mix: { ...track.mix, level } }] as const;
  });
  const master = { ...song.master, level: levels.master ?? song.master.level };
  return { ...song, tracks: Object.fromEntries(tracks), master };
}

/** Levels, each this much higher, within a fader's range. */
export const shiftLevels = (levels: Params, byDb: (name: string, at: number) => number): Params =>
  Object.fromEntries(
    Object.entries(levels).map(([name, level], at) => [
      name,
      clamp(round(level + byDb(name, at), 2), -120, 24),
    ]),
  );

export interface LevelSearch {
  /** The levels of the tracks that may move. */
  start: Params;
  /** The imbalance of each set of levels, in dB. */
  measure: (candidates: Params[]) => Promise<number[]>;
  seed: number;
  /** Is asked before each generation. */
  goesOn: (evaluations: number) => boolean;
}

export async function searchLevels({ start, measure, seed, goesOn }: LevelSearch) {
  const names = Object.keys(start);
  const levelsAt = (point: number[]) =>
    shiftLevels(start, (_, at) => round((2 * point[at]! - 1) * reachDb));
  let evaluations = 0;
  const cost = async (candidates: Params[]) => {
    evaluations += candidates.length;
    const changes = candidates.map((it) =>
      names.reduce((sum, name) => sum + weighChange(it[name]! - start[name]!), 0),
    );
    return (await measure(candidates)).map(
      (imbalance, at) => imbalance + changeCost * changes[at]!,
    );
  };
  let best = { levels: start, cost: Infinity };
  /** Tries some levels, and says whether one of them is the best so far. */
  const attempt = async (candidates: Params[]) => {
    const [costs, before] = [await cost(candidates), best];
    for (const [at, cost] of costs.entries())
      if (cost < best.cost - 1e-6) best = { levels: candidates[at]!, cost };
    return { costs, isBetter: best !== before };
  };

  const first = {
    centre: names.map(() => 0.5),
    spreads: names.map(() => 0.1),
    size: populationSize,
  };
  const strategy = differentialEvolution(first, seededRandom(seed));
  for (let [points, idle] = [strategy.next().value, 0]; idle < patience && goesOn(evaluations);) {
    const { costs, isBetter } = await attempt(points.map(levelsAt));
    [points, idle] = [strategy.next(costs).value, isBetter ? 0 : idle + 1];
  }
  // A track that had no part in the fault goes back to where it was.
  const neighbours = (name: string) =>
    [start[name]!, best.levels[name]! - 1, best.levels[name]! + 1].map((level) => ({
      ...best.levels,
      [name]: clamp(round(level, 2), -120, 24),
    }));
  while (goesOn(evaluations) && (await attempt(names.flatMap(neighbours))).isBetter);
  return { levels: best.levels, evaluations };
}
