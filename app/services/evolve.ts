import type { Params } from '../../shared/contract/tools/fields';
import type { EvolveReply } from '../../shared/contract/tools/search';
import { round } from '../../shared/engine/analysis/audio';
import { freshSeed } from '../../shared/engine/random';
import { findLimits } from '../../shared/engine/search/axes';
import { type Evaluate, Evolution, evaluateOn } from '../../shared/engine/search/evolution';
import type { Objective, Problem } from '../../shared/engine/search/objectives';
import { takeWith, withoutPlaying } from '../../shared/engine/search/playing';
import {
  type Ending,
  sayEvaluations,
  summarizeEvolve,
  thinned,
} from '../../shared/engine/search/summary';
import type { SearchWorkers } from '../../shared/engine/workers/search-workers';
import type { Call } from './call';
import type { Context } from './context';
import { type EvolveArgs, type EvolveSetup, prepareEvolve } from './evolve-setup';
import type { JobContext, JobProgress } from './jobs';
import { commitResult, commonReply, usableWorkers } from './search-space';

/** An evolve job, with what the studio draws and plays of it. */
export interface EvolveJob extends JobProgress<EvolveReply> {
  objective: Objective;
  /** Its objective, in a few words. */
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

/** It leaves a call with no options the time to answer `done`. */
const usualBudgetMs = 38_000;
const tidyingMs = 3000;
/** A clean verdict takes a whole report for each evaluation, and few controls have to move. */
const usualEvaluations = { recording: 10_000, goals: 10_000, clean: 300 };
/** The distance at which to stop: nobody could hear a smaller one. */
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
    private readonly setup: EvolveSetup,
    private readonly before: number,
  ) {
    const { space, objective, axes, start } = setup;
    const { seed = freshSeed(), budgetMs, maxEvaluations } = args;
    this.#problem = { renderJob: space.renderJob, objective };
    this.#seed = seed;
    this.#budgetMs = budgetMs ?? (maxEvaluations ? Infinity : usualBudgetMs);
    this.#maxEvaluations =
      maxEvaluations ?? usualEvaluations[objective.kind] * (budgetMs ? 100 : 1);
    this.#evolution = new Evolution({
      axes,
      start: { params: start, distance: before },
      seed,
      maxEvaluations: this.#maxEvaluations,
      enough: enough[objective.kind],
      gentle: objective.kind !== 'recording',
    });
    this.#sample();
  }

  progress(): EvolveJob {
    const { best, evaluations } = this.#evolution;
    const { space, name } = this.setup;
    const distanceAfter = round(best.distance, 4);
    const reply: EvolveReply = {
      tool: 'evolve',
      status: 'running',
      summary: '',
      params: { ...space.given, ...withoutPlaying(best.params) },
      distanceBefore: round(this.before, 4),
      distanceAfter,
      evaluations,
      atLimit: findLimits(space.free, best.params),
      differences: [],
      issues: [],
      ...commonReply(space, this.#seed, takeWith(space.take, best.params)),
      log: thinned(this.#curve).map(
        (it) => `Generation ${it.generation}: ${round(it.distance, 4)} after ${it.evaluations}`,
      ),
    };
    const timeShare = (performance.now() - this.#startedAt) / this.#budgetMs;
    const inTime = evaluations > 1 ? Math.ceil(evaluations / Math.min(1, timeShare)) : Infinity;
    return {
      reply: { ...reply, summary: summarizeEvolve(reply, this.setup, null) },
      done: evaluations,
      total: Math.min(this.#maxEvaluations, inTime),
      message: `Distance ${distanceAfter} after ${sayEvaluations(evaluations)}.`,
      ...this.#problem,
      name,
      best: best.params,
      curve: [...thinned(this.#curve, mostSamples)],
    };
  }

  async work(context: JobContext<EvolveJob>, { actor }: Call): Promise<EvolveJob> {
    const { app, args, setup } = this;
    const ending = await this.#search(context);
    const { best } = this.#evolution;
    const review = await app.render.run((worker) =>
      worker.review(this.#problem, setup.space.free, best.params),
    );
    const progress = this.progress();

    const isStopped = context.signal.aborted;
    const isBetter = best.distance < this.before;
    const note = { actor, label: `evolved toward ${setup.name}`, name: 'Evolved' };
    const { said, ...outcome } =
      isBetter && args.apply && (!isStopped || context.keeps())
        ? await commitResult(app, setup.space, progress.reply.params, note)
        : {
            said: `Nothing was changed${isBetter ? '; set_run_params with params sets the result' : ''}.`,
          };
    const status = isStopped ? 'cancelled' : 'done';
    const reply = { ...progress.reply, ...review, ...outcome, status } as const;
    const halfway = this.#curve[this.#curve.length >> 1]?.distance ?? this.before;
    const wasGaining = best.distance < 0.95 * halfway;
    const summary = summarizeEvolve(reply, setup, { ending, said, wasGaining });
    return { ...progress, total: progress.done, reply: { ...reply, summary } };
  }

  async #search({ signal: stop, keeps, report }: JobContext<EvolveJob>): Promise<Ending> {
    const { space, hz } = this.setup;
    const workers = this.app.startWorkers((worker) => worker.openSearch(this.#problem));
    const timeUp =
      this.#budgetMs < Infinity ? [AbortSignal.timeout(Math.ceil(this.#budgetMs))] : [];
    const signal = AbortSignal.any([stop, ...timeUp]);
    const unless = (halt: AbortSignal) => (thrown: unknown) => {
      if (!halt.aborted) throw thrown;
      return stop.aborted ? ('cancelled' as const) : ('late' as const);
    };
    const search = async () => {
      const tuning = hz
        ? await workers.run((worker) => worker.tuningFor(space.renderJob, space.free, hz), {
            signal,
          })
        : null;
      const onGeneration = () => {
        this.#sample();
        report(this.progress());
      };
      return this.#evolution.search(this.#measureWith(workers, signal), { tuning, onGeneration });
    };
    try {
      const ending = await search().catch(unless(signal));
      if (ending === 'cancelled' && !keeps()) return ending;
      // A search that ran its course has every unneeded move undone, or its result would depend on the clock.
      const limit = signal.aborted ? AbortSignal.timeout(tidyingMs) : stop;
      await this.#evolution.restoreUnneeded(this.#measureWith(workers, limit)).catch(unless(limit));
      return ending;
    } finally {
      workers.terminate();
    }
  }

  #measureWith(workers: SearchWorkers, signal: AbortSignal): Evaluate {
    return evaluateOn(workers, () => usableWorkers(this.app, workers, this.args.workers), signal);
  }

  #sample(): void {
    const { best, evaluations } = this.#evolution;
    this.#curve.push({ generation: this.#curve.length, evaluations, distance: best.distance });
  }
}

/** Checks the arguments, scores the starting values, and starts the job. */
export async function startEvolve(app: Context, args: EvolveArgs, call: Call): Promise<void> {
  const setup = await prepareEvolve(app, args, call);
  const { space, objective, start } = setup;
  const problem = { renderJob: space.renderJob, objective };
  const before = await app.render.run((worker) => worker.distanceOf(problem, start), {
    signal: call.signal,
  });
  const run = new EvolveRun(app, args, setup, before);
  const first = { ...run.progress(), actor: call.actor, filename: space.patch.filename };
  app.jobs.start<EvolveJob>(first, (context) => run.work(context, call));
}
