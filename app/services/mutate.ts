import type { z } from 'zod';
import { Failure } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { SoundReport } from '../../shared/contract/tools/report';
import type { Candidate, MutateReply, searchTools } from '../../shared/contract/tools/search';
import { sayChanges } from '../../shared/engine/analysis/changes';
import type { RenderJob } from '../../shared/engine/player/render';
import { freshSeed } from '../../shared/engine/random';
import { controlAxis } from '../../shared/engine/search/axes';
import { withCandidate } from '../../shared/engine/search/playing';
import { drawVariations, reasonToDrop } from '../../shared/engine/search/variations';
import type { RenderService } from '../../shared/engine/workers/render-service';
import type { Call } from './call';
import type { Context } from './context';
import type { JobContext, JobProgress } from './jobs';
import { prepareListen } from './listening';
import { loadPatch } from './patch';
import {
  type SearchSpace,
  commitResult,
  commonReply,
  createSearchSpace,
  usableWorkers,
} from './search-space';

type Args = z.output<typeof searchTools.mutate.input>;

/** A mutate job, with the values and the input of the sound that it varies. */
export interface MutateJob extends JobProgress<MutateReply> {
  values: Params;
  input: Args['input'];
}

/** The report of a render job, or the trap that it ran into. */
async function reportOn(workers: RenderService, job: RenderJob, signal: AbortSignal) {
  try {
    return (await workers.run((worker) => worker.listen(job, {}), { signal })).report;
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
    private readonly space: SearchSpace,
    private readonly original: SoundReport | null,
  ) {
    this.#seed = args.seed ?? freshSeed();
    const varied = drawVariations(
      space.free.map((control) => controlAxis(control)),
      space.start,
      {
        ...args,
        seed: this.#seed,
      },
    );
    this.#variations = varied.map((params) => ({ ...space.given, ...params }));
  }

  progress(status: MutateReply['status'] = 'running'): MutateJob {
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
    const { space } = this;
    const params = candidates[0]?.params ?? { ...space.given, ...space.start };
    const opening = commonReply(space, this.#seed);
    const reply = { tool: 'mutate', status, summary: message, candidates, params, ...opening, log };
    const start = { values: space.patch.values, input: this.args.input };
    return { reply, done, total, message, renderJob: space.renderJob, ...start };
  }

  async work(
    { signal, keeps, report }: JobContext<MutateJob>,
    { actor }: Call,
  ): Promise<MutateJob> {
    await this.#judgeAll(signal, () => report(this.progress()));
    const progress = this.progress(signal.aborted ? 'cancelled' : 'done');
    const [best] = progress.reply.candidates;
    const wanted = this.args.apply && (!signal.aborted || keeps());
    const score = this.original?.score ?? 0;
    const note = { actor, label: 'mutated the controls', name: 'Mutated' };
    const { said, ...outcome } =
      best && wanted && best.score >= score
        ? await commitResult(this.app, this.space, best.params, note)
        : { said: whyNotSet(best, wanted, score, signal.aborted) };
    const summary = `${progress.message}${best ? ` The first is the cleanest: ${best.summary}` : ''} ${said}`;
    return { ...progress, reply: { ...progress.reply, ...outcome, summary } };
  }

  async #judgeAll(stop: AbortSignal, onVerdict: () => void): Promise<void> {
    const workers = this.app.startWorkers();
    const ended = new AbortController();
    const signal = AbortSignal.any([stop, ended.signal]);
    const waiting = this.#variations.entries();
    const lane = async () => {
      for (const [i, params] of waiting) {
        const heard = await reportOn(workers, withCandidate(this.space.renderJob, params), signal);
        this.#verdicts[i] = verdictOn(params, heard, this.original);
        onVerdict();
      }
    };
    try {
      await Promise.all(Array.from({ length: usableWorkers(this.app, workers) }, lane));
    } catch (thrown) {
      if (!stop.aborted) throw thrown;
    } finally {
      ended.abort();
      workers.terminate();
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

/** Listens to the patch as it is, and starts the job. */
export async function startMutate(app: Context, args: Args, call: Call): Promise<void> {
  const { paths, seed, apply, waitMs, amount, count, ...take } = args;
  const patch = await loadPatch(app, take, { signal: call.signal, precision: take.precision });
  const space = createSearchSpace(app, await prepareListen(app, patch, take, call), paths);
  const original = await reportOn(app.render, space.renderJob, call.signal);
  const run = new MutateRun(app, args, space, original instanceof Failure ? null : original);
  const first = { ...run.progress(), actor: call.actor, filename: patch.filename };
  app.jobs.start<MutateJob>(first, (context) => run.work(context, call));
}
