// The one way in which a command changes a song: its data is edited, and its text follows.
import { Failure } from '../../../shared/contract/errors';
import type { SongReply } from '../../../shared/contract/tools/songs';
import { parseSong, problemFailure } from '../../../shared/engine/song/parse';
import { isSameData, type Song } from '../../../shared/engine/song/song';
import { summarizeSong } from '../../../shared/engine/song/summary';
import { rewriteSong } from '../../../shared/engine/song/write';
import type { Call } from '../call';
import { commitText, fileChangedFailure, type FileState, type Rewrite } from '../commit-text';
import type { Context } from '../context';
import { songChecker } from '../source';
import { describeSubmission } from '../submission';
import { checkSongFiles } from './check';
import { readSong, requireSong } from './files';
import { listenToSong } from './listen';

/** The arguments that every such command has. */
export interface SongChange {
  filename?: string | undefined;
  label?: string | undefined;
  listen?: boolean | undefined;
}

/** The version that a reply gives: the one that the song's render will have. */
export async function songVersion({ songs, store }: Context, filename: string): Promise<number> {
  await songs.ready;
  const state = songs.state.get();
  return state?.filename === filename ? state.version : store.get().version;
}

/** Commits a song's text as one undo step, and replies. `rewrite` gives null to change nothing. */
export async function commitSong(
  app: Context,
  call: Call,
  { filename, label, listen }: SongChange & { filename: string },
  rewrite: (file: FileState) => Promise<Rewrite | null>,
): Promise<SongReply> {
  const started = performance.now();
  const unchanged = new Error('The song stays as it is.');
  const commit = async (file: FileState) => (await rewrite(file)) ?? Promise.reject(unchanged);
  const committed = await commitText(app, call, {
    filename,
    label,
    persistOnSuccessOnly: true,
    rewrite: commit,
  }).catch((thrown: unknown) => {
    if (thrown !== unchanged) throw thrown;
  });
  if (committed && !committed.checked.ok) {
    const { message = '', hint = '' } = committed.checked.diagnostics[0] ?? {};
    throw new Failure('invalid_args', message, hint);
  }
  const { sha1 } = committed ?? requireSong(app.store.workspace, filename);
  const { warnings = [], keptDraft } = committed ? describeSubmission(app, committed, true) : {};
  const reply = {
    ...{ filename, sha1, version: await songVersion(app, filename) },
    summary: summarizeSong(readSong(await app.texts.get(sha1), filename)),
    changed: committed !== undefined,
    warnings: keptDraft ? [...warnings, keptDraft.note] : warnings,
  };
  if (!listen) return reply;
  const heard = await listenToSong(app, call, filename, started);
  return { ...reply, ...heard, warnings: [...reply.warnings, ...heard.warnings] };
}

/**
 * Changes a song as one undo step, or not at all. Changes of one song take turns. They build on
 * what the person has typed, if that is a song too.
 */
export function changeSong(
  app: Context,
  call: Call,
  args: SongChange,
  change: (song: Song) => Song | Promise<Song>,
): Promise<SongReply> {
  const { filename } = requireSong(app.store.workspace, args.filename);
  return commitSong(app, call, { ...args, filename }, async ({ version, draft, isOverlapped }) => {
    if (!version) throw fileChangedFailure(filename, version);
    const checker = songChecker(app, call);
    const isPlayable = async (text: string) => {
      const parsed = parseSong(text, filename);
      return parsed.ok && (await checkSongFiles(checker, filename, parsed.song)).fresh.length === 0;
    };
    const keep =
      draft === undefined ? undefined : { text: draft, compiles: await isPlayable(draft) };
    const base = keep?.compiles && !isOverlapped ? keep.text : await app.texts.get(version.sha1);
    const before = readSong(base, filename);
    const after = await change(before);
    if (isSameData(before, after)) return null;
    const [problem] = (await checkSongFiles(songChecker(app, call), filename, after)).fresh;
    if (problem) throw problemFailure(problem);
    return { code: rewriteSong(base, after), base, keep, exclusive: true };
  });
}
