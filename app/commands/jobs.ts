import { Failure } from '../../shared/contract/errors';
import { longestWaitMs, type JobReply, type jobTools } from '../../shared/contract/tools/jobs';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import type { Job } from '../services/jobs';

/** Starts a job and follows it for as long as a call may. Cancelling the call cancels the job. */
export async function asJob<Reply extends JobReply>(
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

const describeJob = ({ filename, reply }: Job) => ({ filename, ...reply });

export const jobHandlers: Handlers<typeof jobTools> = {
  get_job: async ({ waitMs }, call, { jobs }) => describeJob(await jobs.follow(call, waitMs)),

  async cancel_job({ keep, waitMs = longestWaitMs }, call, { jobs }) {
    jobs.cancel({ keep });
    return describeJob(await jobs.follow(call, waitMs));
  },
};
