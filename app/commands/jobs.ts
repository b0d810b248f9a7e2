import { longestWaitMs, type jobTools } from '../../shared/contract/tools/jobs';
import type { Handlers } from '../services/context';
import type { Job } from '../services/jobs';

const describeJob = ({ filename, reply }: Job) => ({ filename, ...reply });

export const jobHandlers: Handlers<typeof jobTools> = {
  get_job: async ({ waitMs }, call, { jobs }) => describeJob(await jobs.follow(call, waitMs)),

  async cancel_job({ keep, waitMs = longestWaitMs }, call, { jobs }) {
    jobs.cancel({ keep });
    return describeJob(await jobs.follow(call, waitMs));
  },
};
