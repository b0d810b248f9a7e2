import { isSongName } from '../../shared/contract/project-files';
import type { remakeTools } from '../../shared/contract/tools/remake';
import type { searchTools } from '../../shared/contract/tools/search';
import type { Context, Handlers } from '../services/context';
import { activePatch, activeSong, type SessionQuery } from '../workspace/sessions';
import { asJob } from './jobs';

/** A search is for a song if it names one, or if it names nothing and there is a song but no patch. */
function isForSong({ store: { workspace } }: Context, { filename, sha1 }: SessionQuery): boolean {
  if (filename !== undefined) return isSongName(filename);
  return sha1 === undefined && !activePatch(workspace) && activeSong(workspace) !== undefined;
}

/** The searches are loaded when first asked for, so that they cost the start of the page nothing. */
export const searchHandlers: Handlers<typeof searchTools & typeof remakeTools> = {
  remake: (args, call, app) =>
    asJob(app, call, args.waitMs, async () =>
      (await import('../services/remake')).startRemake(app, args, call),
    ),
  mutate: (args, call, app) =>
    asJob(app, call, args.waitMs, async () =>
      isForSong(app, args)
        ? (await import('../services/songs/mutate')).startSongMutate(app, args, call)
        : (await import('../services/mutate')).startMutate(app, args, call),
    ),
  evolve: (args, call, app) =>
    asJob(app, call, args.waitMs, async () =>
      isForSong(app, args)
        ? (await import('../services/songs/evolve')).startSongEvolve(app, args, call)
        : (await import('../services/evolve')).startEvolve(app, args, call),
    ),
};
