import { Failure } from '../../shared/errors';
import { longestWaitMs, type JobReply } from '../../shared/tools/jobs';
import type { searchTools } from '../../shared/tools/search';
import type { Call } from './call';
import type { Context, Handlers } from './context';
import { startEvolve } from './evolve';
import { startMutate } from './mutate';

/** Starts a job and follows it for as long as a call may. Cancelling the call cancels the job. */
async function asJob<Reply extends JobReply>(
  { jobs }: Context,
  call: Call,
  waitMs: number | undefined,
  start: () => Promise<void>,
): Promise<Reply> {
  const answerBy = performance.now() + Math.min(waitMs ?? Infinity, longestWaitMs);
  jobs.requireFree();
  await start();
  const { reply } = await jobs
    .follow(call, answerBy - performance.now())
    .catch((thrown: unknown) => {
      jobs.cancel();
      throw thrown;
    });
  if (reply.error) throw Failure.fromData(reply.error);
  return reply as Reply;
}

export const searchHandlers: Handlers<typeof searchTools> = {
  mutate: (args, call, app) => asJob(app, call, args.waitMs, () => startMutate(app, args, call)),
  evolve: (args, call, app) => asJob(app, call, args.waitMs, () => startEvolve(app, args, call)),
};
