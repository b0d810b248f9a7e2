import { Failure } from '../../shared/contract/errors';
import { longestWaitMs, type JobReply } from '../../shared/contract/tools/jobs';
import type { remakeTools } from '../../shared/contract/tools/remake';
import type { searchTools } from '../../shared/contract/tools/search';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';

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
  const { reply, picture } = await jobs
    .follow(call, answerBy - performance.now())
    .catch((thrown: unknown) => {
      jobs.cancel();
      throw thrown;
    });
  if (reply.error) throw Failure.fromData(reply.error);
  if (picture) call.attachPicture(picture);
  return reply as Reply;
}

/** The searches are loaded when first asked for, so that they cost the start of the page nothing. */
export const searchHandlers: Handlers<typeof searchTools & typeof remakeTools> = {
  remake: (args, call, app) =>
    asJob(app, call, args.waitMs, async () =>
      (await import('../services/remake')).startRemake(app, args, call),
    ),
  mutate: (args, call, app) =>
    asJob(app, call, args.waitMs, async () =>
      (await import('../services/mutate')).startMutate(app, args, call),
    ),
  evolve: (args, call, app) =>
    asJob(app, call, args.waitMs, async () =>
      (await import('../services/evolve')).startEvolve(app, args, call),
    ),
};
