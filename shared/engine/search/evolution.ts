import { limits } from '../../contract/limits';
import type { Params } from '../../contract/tools/fields';
import { seededRandom } from '../random';
import type { RenderService } from '../workers/render-service';
import { type Axis, paramsAt, toPoint } from './axes';
import { runSchedule } from './schedule';
import { type Strategy, differentialEvolution } from './strategy';
import type { Tuning } from './tuning';

/** The distance of each candidate, in order. How the work is shared out changes nothing. */
export type Evaluate = (candidates: Params[]) => Promise<number[]>;

/** Shares candidates out among workers that have opened the search. `lanes` says how many to use now. */
export const evaluateOn =
  (workers: RenderService, lanes: () => number, signal: AbortSignal): Evaluate =>
  async (candidates) => {
    const each = Math.ceil(candidates.length / lanes());
    const shares = Array.from({ length: Math.ceil(candidates.length / each) }, (_, lane) =>
      candidates.slice(lane * each, (lane + 1) * each),
    );
    const options = { signal, deadlineMs: each * limits.callMs };
    const measured = shares.map((share) => workers.run((worker) => worker.measure(share), options));
    return (await Promise.all(measured)).flat();
  };

export interface Fit {
  params: Params;
  distance: number;
}

export interface EvolutionOptions {
  axes: Axis[];
  /** Measured already, as the first evaluation. */
  start: Fit;
  seed: number;
  maxEvaluations: number;
  /** The distance at which to stop. */
  enough: number;
  gentle: boolean;
}

/** A control goes back to where it was unless that adds this share to the distance. */
const negligible = 0.005;

/** A search toward the least distance. It can be stopped anywhere by a `measure` that throws. */
export class Evolution {
  best: Fit;
  evaluations = 1;
  readonly #settings: EvolutionOptions;

  constructor(settings: EvolutionOptions) {
    this.#settings = settings;
    this.best = settings.start;
  }

  /** Gives the reason for which it ended. */
  async search(
    measure: Evaluate,
    options: { tuning: Tuning | null; onGeneration?: () => void; strategy?: Strategy },
  ): Promise<'matched' | 'spent' | 'settled'> {
    const { axes, start, seed, maxEvaluations, enough, gentle } = this.#settings;
    const { tuning, onGeneration, strategy = differentialEvolution } = options;
    const schedule = runSchedule({
      axes,
      start: { point: toPoint(axes, start.params), distance: start.distance },
      tuned: tuning && { ...tuning, axis: axes.findIndex(({ path }) => path === tuning.path) },
      gentle,
      strategy,
      random: seededRandom(seed),
    });
    const forTidying = Math.min(axes.length, Math.floor(maxEvaluations / 4));

    let next = schedule.next();
    while (this.best.distance > enough) {
      const left = maxEvaluations - forTidying - this.evaluations;
      if (next.done) return 'settled';
      if (left <= 0) return 'spent';
      const candidates = next.value.slice(0, left).map((point) => paramsAt(axes, point));
      const distances = await measure(candidates);
      this.evaluations += candidates.length;
      for (const [i, distance] of distances.entries()) {
        if (distance < this.best.distance) this.best = { params: candidates[i]!, distance };
      }
      onGeneration?.();
      if (candidates.length === next.value.length) next = schedule.next(distances);
    }
    return 'matched';
  }

  /** Puts back each control whose move did nothing, since a search leaves those anywhere. */
  async restoreUnneeded(measure: Evaluate): Promise<void> {
    const { start, maxEvaluations } = this.#settings;
    const tolerated = this.best.distance * (1 + negligible);
    for (const [path, value] of Object.entries(start.params)) {
      if (this.evaluations >= maxEvaluations) return;
      if (this.best.params[path] === value) continue;
      const params = { ...this.best.params, [path]: value };
      const [distance = Infinity] = await measure([params]);
      this.evaluations++;
      if (distance <= tolerated && distance <= start.distance) this.best = { params, distance };
    }
  }
}
