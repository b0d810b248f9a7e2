import { limits } from '../../shared/contract/limits';
import { freshSeed } from '../../shared/engine/random';
import type { Params } from '../../shared/contract/tools/fields';
import type { EvolveReply } from '../../shared/contract/tools/search';
import { round } from '../../shared/engine/analysis/audio';
import type { Problem } from '../../shared/engine/search/objectives';
import { findLimits } from '../../shared/engine/search/axes';
import { Evolution, type Evaluate } from '../../shared/engine/search/evolution';
import { takeWith, withoutPlaying } from '../../shared/engine/search/playing';
import type { SearchWorkers } from '../../shared/engine/workers/search-workers';
import type { Call } from './call';
import type { Context } from './context';
import { prepareEvolve, type EvolveArgs, type EvolveSetup } from './evolve-setup';
import {
  sayEvaluations,
  summarizeEvolve,
  thinned,
  type Ending,
} from '../../shared/engine/search/summary';
import type { Job, JobContext, JobProgress } from './jobs';
import { commitResult, usableWorkers, commonReply } from './search-space';

/** An evolve job, with what the studio draws and plays of it. */
export interface EvolveJob extends JobProgress<EvolveReply> {
  problem: Problem;
  /** What it is after, in a few words. */
  name: string;
  /** The best candidate, with how it is played. */
  best: Params;
  /** The best distance at the start and after each generation. */
  curve: GenerationBest[];
}

export interface GenerationBest {
  generation: number;
  evaluations: number;
  distance: number;
}

export const isEvolveJob = (job: Job | null): job is Job & EvolveJob =>
  job?.reply.tool === 'evolve';

/** It leaves a call with no options the time to answer `done`. */
const usualBudgetMs = 38_000;
const tidyingMs = 3000;
/** A clean verdict takes a whole report for each evaluation, and few controls have to move. */
const usualEvaluations = { recording: 10_000, goals: 10_000, clean: 300 };
/** No ear tells a render this near a recording from it. */
const enough = { recording: 0.002, goals: 0, clean: 0 };
const mostSamples = 200;

class EvolveRun {
  readonly #evolution: Evolution;
  readonly #curve: GenerationBest[] = [];
  readonly #problem: Problem;
  readonly #seed: number;
  readonly #maxEvaluations: number;
  readonly #budgetMs: number;
  readonly #startedAt = performance.now();

  constructor(
    private readonly app: Context,
    private readonly args: EvolveArgs,
    private readonly quest: EvolveSetup,
    private readonly before: number,
  ) {
    const { space: ground, aim, axes, start } = quest;
    const { seed = freshSeed(), budgetMs, maxEvaluations } = args;
    this.#problem = { performance: ground.performance, aim };
    this.#seed = seed;
    this.#budgetMs = budgetMs ?? (maxEvaluations ? Infinity : usualBudgetMs);
    this.#maxEvaluations = maxEvaluations ?? usualEvaluations[aim.kind] * (budgetMs ? 100 : 1);
    this.#evolution = new Evolution({
      axes,
      start: { params: start, distance: before },
      seed,
      maxEvaluations: this.#maxEvaluations,
      enough: enough[aim.kind],
      gentle: aim.kind !== 'recording',
    });
    this.#sample();
  }

  standing(): EvolveJob {
    const { best, evaluations } = this.#evolution;
    const { space: ground, name } = this.quest;
    const distanceAfter = round(best.distance, 4);
    const reply: EvolveReply = {
      tool: 'evolve',
      status: 'running',
      summary: '',
      params: { ...ground.given, ...withoutPlaying(best.params) },
      distanceBefore: round(this.before, 4),
      distanceAfter,
      evaluations,
      atLimit: findLimits(ground.free, best.params),
      differences: [],
      issues: [],
      ...commonReply(ground, this.#seed, takeWith(ground.take, best.params)),
      log: thinned(this.#curve).map(
        (it) => `Generation ${it.generation}: ${round(it.distance, 4)} after ${it.evaluations}`,
      ),
    };
    const timeShare = (performance.now() - this.#startedAt) / this.#budgetMs;
    const inTime = evaluations > 1 ? Math.ceil(evaluations / Math.min(1, timeShare)) : Infinity;
    return {
      reply: { ...reply, summary: summarizeEvolve(reply, this.quest, null) },
      done: evaluations,
      total: Math.min(this.#maxEvaluations, inTime),
      message: `Distance ${distanceAfter} after ${sayEvaluations(evaluations)}.`,
      problem: this.#problem,
      name,
      best: best.params,
      curve: [...thinned(this.#curve, mostSamples)],
    };
  }

  async work(shift: JobContext<EvolveJob>, { actor }: Call): Promise<EvolveJob> {
    const { app, args, quest } = this;
    const ending = await this.#search(shift);
    const { best } = this.#evolution;
    const review = await app.render.run((worker) =>
      worker.review(this.#problem, quest.space.free, best.params),
    );
    const standing = this.standing();

    const isStopped = shift.signal.aborted;
    const isBetter = best.distance < this.before;
    const note = { actor, label: `evolved toward ${quest.name}`, name: 'Evolved' };
    const { said, ...outcome } =
      isBetter && args.apply && (!isStopped || shift.keeps())
        ? await commitResult(app, quest.space, standing.reply.params, note)
        : {
            said: `Nothing was changed${isBetter ? '; set_run_params with params sets the result' : ''}.`,
          };
    const status = isStopped ? 'cancelled' : 'done';
    const reply = { ...standing.reply, ...review, ...outcome, status } as const;
    const halfway = this.#curve[this.#curve.length >> 1]?.distance ?? this.before;
    const wasGaining = best.distance < 0.95 * halfway;
    const summary = summarizeEvolve(reply, quest, { ending, said, wasGaining });
    return { ...standing, total: standing.done, reply: { ...reply, summary } };
  }

  async #search({ signal: stop, keeps, report }: JobContext<EvolveJob>): Promise<Ending> {
    const { space: ground, hz } = this.quest;
    const crew = this.app.startWorkers((worker) => worker.openSearch(this.#problem));
    const timeUp =
      this.#budgetMs < Infinity ? [AbortSignal.timeout(Math.ceil(this.#budgetMs))] : [];
    const signal = AbortSignal.any([stop, ...timeUp]);
    const unless = (halt: AbortSignal) => (thrown: unknown) => {
      if (!halt.aborted) throw thrown;
      return stop.aborted ? ('cancelled' as const) : ('late' as const);
    };
    const search = async () => {
      const tuning = hz
        ? await crew.run((worker) => worker.tuningFor(ground.performance, ground.free, hz), {
            signal,
          })
        : null;
      const onGeneration = () => {
        this.#sample();
        report(this.standing());
      };
      return this.#evolution.search(this.#measureWith(crew, signal), { tuning, onGeneration });
    };
    try {
      const ending = await search().catch(unless(signal));
      if (ending === 'cancelled' && !keeps()) return ending;
      // A search that ran its course is tidied whole, or its result would depend on the clock.
      const limit = signal.aborted ? AbortSignal.timeout(tidyingMs) : stop;
      await this.#evolution.restoreUnneeded(this.#measureWith(crew, limit)).catch(unless(limit));
      return ending;
    } finally {
      crew.terminate();
    }
  }

  #measureWith(crew: SearchWorkers, signal: AbortSignal): Evaluate {
    return async (candidates) => {
      const each = Math.ceil(candidates.length / usableWorkers(this.app, crew, this.args.workers));
      const shares = Array.from({ length: Math.ceil(candidates.length / each) }, (_, lane) =>
        candidates.slice(lane * each, (lane + 1) * each),
      );
      const options = { signal, deadlineMs: each * limits.callMs };
      const measured = shares.map((share) => crew.run((worker) => worker.measure(share), options));
      return (await Promise.all(measured)).flat();
    };
  }

  #sample(): void {
    const { best, evaluations } = this.#evolution;
    this.#curve.push({ generation: this.#curve.length, evaluations, distance: best.distance });
  }
}

export async function startEvolve(app: Context, args: EvolveArgs, call: Call): Promise<void> {
  const quest = await prepareEvolve(app, args, call);
  const { space: ground, aim, start } = quest;
  const problem = { performance: ground.performance, aim };
  const before = await app.render.run((worker) => worker.distanceOf(problem, start), {
    signal: call.signal,
  });
  const fitting = new EvolveRun(app, args, quest, before);
  const first = { ...fitting.standing(), actor: call.actor, filename: ground.patch.filename };
  app.jobs.start<EvolveJob>(first, (shift) => fitting.work(shift, call));
}
