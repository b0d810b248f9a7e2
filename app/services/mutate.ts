import type { z } from 'zod';
import { Failure } from '../../shared/contract/errors';
import { freshSeed } from '../../shared/engine/random';
import type { Params } from '../../shared/contract/tools/fields';
import type { SoundReport } from '../../shared/contract/tools/report';
import type { Candidate, MutateReply, searchTools } from '../../shared/contract/tools/search';
import { sayChanges } from '../../shared/engine/analysis/changes';
import type { RenderJob } from '../../shared/engine/player/render';
import { controlAxis } from '../../shared/engine/search/axes';
import { withCandidate } from '../../shared/engine/search/playing';
import { reasonToDrop, drawVariations } from '../../shared/engine/search/variations';
import type { RenderService } from '../../shared/engine/workers/render-service';
import type { Call } from './call';
import type { Context } from './context';
import { prepareListen } from './listening';
import type { Job, JobContext, JobProgress } from './jobs';
import { loadPatch } from './patch';
import {
  commitResult,
  createSearchSpace,
  usableWorkers,
  commonReply,
  type SearchSpace,
} from './search-space';

type Args = z.output<typeof searchTools.mutate.input>;

/** A mutate job, with what the studio needs to play its candidates. */
export interface MutateJob extends JobProgress<MutateReply> {
  performance: RenderJob;
}

export const isMutateJob = (job: Job | null): job is Job & MutateJob =>
  job?.reply.tool === 'mutate';

/** The report of a performance, or the trap that it ran into. */
async function reportOn(workers: RenderService, played: RenderJob, signal: AbortSignal) {
  try {
    return (await workers.run((worker) => worker.listen(played, {}), { signal })).report;
  } catch (thrown) {
    if (thrown instanceof Failure && thrown.code === 'dsp_trap') return thrown;
    throw thrown;
  }
}

/** A variation as a candidate, or the reason for which it is dropped. */
function verdictOn(params: Params, heard: SoundReport | Failure, original: SoundReport | null) {
  if (heard instanceof Failure) return heard.message;
  const summary = original ? sayChanges(original, heard) : heard.summary;
  return reasonToDrop(heard, original) ?? { params, score: heard.score, summary };
}

class MutateRun {
  /** By variation, with gaps while they come in. */
  readonly #verdicts: (Candidate | string | undefined)[] = [];
  readonly #variations: Params[];
  readonly #seed: number;

  constructor(
    private readonly app: Context,
    private readonly args: Args,
    private readonly ground: SearchSpace,
    private readonly original: SoundReport | null,
  ) {
    this.#seed = args.seed ?? freshSeed();
    const varied = drawVariations(
      ground.free.map((control) => controlAxis(control)),
      ground.start,
      {
        ...args,
        seed: this.#seed,
      },
    );
    this.#variations = varied.map((params) => ({ ...ground.given, ...params }));
  }

  standing(status: MutateReply['status'] = 'running'): MutateJob {
    const log = this.#verdicts.flatMap((verdict, i) => {
      if (verdict === undefined) return [];
      const told = typeof verdict === 'string' ? `dropped. ${verdict}` : `score ${verdict.score}.`;
      return `Variation ${i + 1}: ${told}`;
    });
    const candidates = this.#verdicts
      .filter((it) => typeof it === 'object')
      .sort((a, b) => b.score - a.score);
    const [done, total] = [log.length, this.#variations.length];
    const dropped = done - candidates.length;
    const message = `${done} of ${total} variations judged${dropped > 0 ? `, ${dropped} dropped as faulty` : ''}.`;
    const { ground } = this;
    const params = candidates[0]?.params ?? { ...ground.given, ...ground.start };
    const opening = commonReply(ground, this.#seed);
    const reply = { tool: 'mutate', status, summary: message, candidates, params, ...opening, log };
    return { reply, done, total, message, performance: ground.performance };
  }

  async work(
    { signal, keeps, report }: JobContext<MutateJob>,
    { actor }: Call,
  ): Promise<MutateJob> {
    await this.#judgeAll(signal, () => report(this.standing()));
    const standing = this.standing(signal.aborted ? 'cancelled' : 'done');
    const [best] = standing.reply.candidates;
    const wanted = this.args.apply && (!signal.aborted || keeps());
    const score = this.original?.score ?? 0;
    const note = { actor, label: 'mutated the controls', name: 'Mutated' };
    const { said, ...outcome } =
      best && wanted && best.score >= score
        ? await commitResult(this.app, this.ground, best.params, note)
        : { said: whyNotSet(best, wanted, score, signal.aborted) };
    const summary = `${standing.message}${best ? ` The first is the cleanest: ${best.summary}` : ''} ${said}`;
    return { ...standing, reply: { ...standing.reply, ...outcome, summary } };
  }

  async #judgeAll(stop: AbortSignal, onVerdict: () => void): Promise<void> {
    const crew = this.app.startWorkers();
    const ended = new AbortController();
    const signal = AbortSignal.any([stop, ended.signal]);
    const waiting = this.#variations.entries();
    const lane = async () => {
      for (const [i, params] of waiting) {
        const heard = await reportOn(crew, withCandidate(this.ground.performance, params), signal);
        this.#verdicts[i] = verdictOn(params, heard, this.original);
        onVerdict();
      }
    };
    try {
      await Promise.all(Array.from({ length: usableWorkers(this.app, crew) }, lane));
    } catch (thrown) {
      if (!stop.aborted) throw thrown;
    } finally {
      ended.abort();
      crew.terminate();
    }
  }
}

function whyNotSet(best: Candidate | undefined, wanted: boolean, score: number, stopped: boolean) {
  if (!best && !stopped) {
    return 'Nothing was changed. The log has their faults: mend the patch, lower amount, or give fewer paths.';
  }
  if (!best || !wanted) return 'Nothing was changed.';
  return `It scores ${best.score} against the patch's ${score}, so nothing was changed.`;
}

export async function startMutate(app: Context, args: Args, call: Call): Promise<void> {
  const { paths, seed, apply, waitMs, amount, count, ...take } = args;
  const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
  const ground = createSearchSpace(app, await prepareListen(app, patch, take, call), paths);
  const original = await reportOn(app.render, ground.performance, call.signal);
  const mutation = new MutateRun(app, args, ground, original instanceof Failure ? null : original);
  const first = { ...mutation.standing(), actor: call.actor, filename: patch.filename };
  app.jobs.start<MutateJob>(first, (shift) => mutation.work(shift, call));
}
