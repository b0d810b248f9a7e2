import { longestWaitMs, type jobTools } from '../../shared/contract/tools/jobs';
import type { Handlers } from '../services/context';

export const jobHandlers: Handlers<typeof jobTools> = {
  get_job: async ({ waitMs }, call, { jobs }) => (await jobs.follow(call, waitMs)).reply,

  async cancel_job({ keep, waitMs = longestWaitMs }, call, { jobs }) {
    jobs.cancel({ keep });
    return (await jobs.follow(call, waitMs)).reply;
  },
};
