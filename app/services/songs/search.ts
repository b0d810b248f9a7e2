// What mutate and evolve share when they are given a song.
import { Failure } from '../../../shared/contract/errors';
import { sayList } from '../../../shared/contract/wording';
import { freshSeed } from '../../../shared/engine/random';
import { quote, suggest } from '../../../shared/engine/song/problem';
import type { Song } from '../../../shared/engine/song/song';
import type { Call } from '../call';
import type { Context } from '../context';
import type { JobContext, JobProgress } from '../jobs';
import { changeSong } from './change';
import { readSong, requireSong } from './files';

interface SearchArgs {
  filename?: string | undefined;
  paths?: string[] | undefined;
  seed?: number | undefined;
}

/** The song of a search, and the tracks that `paths` names. An argument that only a patch takes is refused. */
export async function openSongSearch(app: Context, args: SearchArgs, own: string[]) {
  const taken = ['filename', 'paths', 'seed', 'apply', 'waitMs', ...own];
  const others = Object.entries(args).flatMap(([name, it]) =>
    it === undefined || taken.includes(name) ? [] : name,
  );
  if (others.length > 0) {
    const hint = `On a song it takes ${taken.join(', ')}. To search a sound, give its patch as filename.`;
    throw new Failure('invalid_args', `A song has no use for ${sayList(others)}.`, hint);
  }
  const { filename, sha1 } = requireSong(app.store.workspace, args.filename);
  const song = readSong(await app.texts.get(sha1), filename);
  const all = Object.keys(song.tracks);
  const unknown = args.paths?.find((name) => !all.includes(name));
  if (unknown !== undefined)
    throw new Failure(
      'not_found',
      `There is no track ${quote(unknown)}.`,
      suggest(unknown, all, 'tracks'),
    );
  const seed = args.seed ?? freshSeed();
  return {
    filename,
    song,
    tracks: [...new Set(args.paths ?? all)],
    seed,
    reply: { filename, sha1, seed, take: {} },
  };
}

/** Starts a job, during which the song's renders are kept. */
export function startSongJob<Own extends JobProgress>(
  app: Context,
  { actor }: Call,
  filename: string,
  first: Own,
  work: (context: JobContext<Own>) => Promise<Own>,
): void {
  app.jobs.start({ ...first, actor, filename }, (context) => {
    const release = app.songs.hold();
    return work(context).finally(release);
  });
}

/** Sets a search's result as one undo step, unless `isOutdated` finds that what it sets has been edited meanwhile. */
export async function applyResult(
  app: Context,
  call: Call,
  { filename, label }: { filename: string; label: string },
  isOutdated: (now: Song) => boolean,
  change: (song: Song) => Song,
): Promise<{ applied: boolean; sha1: string; said: string }> {
  // The call that started the job may be over.
  const outliving = { ...call, signal: new AbortController().signal };
  const { changed, sha1 } = await changeSong(app, outliving, { filename, label }, (song) =>
    isOutdated(song) ? song : change(song),
  );
  const said = changed
    ? 'It is set, as one undo step.'
    : 'The song was edited meanwhile, so nothing was changed.';
  return { applied: changed, sha1, said };
}
