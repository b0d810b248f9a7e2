import type { remakeTools } from '../../shared/contract/tools/remake';
import type { searchTools } from '../../shared/contract/tools/search';
import type { Handlers } from '../services/context';
import { asJob } from './jobs';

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
