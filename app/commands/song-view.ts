// The Song view's own commands. Their code is loaded at the first of them.
import type { SongEditName } from '../../shared/contract/tools/song-edits';
import type { Song } from '../../shared/engine/song/song';
import type { SongTransport } from '../live/live';
import type { Call } from '../services/call';
import type { Context } from '../services/context';
import type { Audition } from '../services/songs/audition';

let playback: typeof import('../services/songs/playback') | undefined;

/** Plays, stops, loops or moves the song last used. */
export async function moveSongTransport(
  change: Partial<SongTransport>,
  app: Context,
): Promise<void> {
  playback ??= await import('../services/songs/playback');
  await app.songs.ready;
  // A preview would silence the song until it had ended.
  if (change.playing) app.live.stopPreview();
  await playback.openPlayback(app).move(change);
}

interface SongEdits {
  filename: string;
  label: string;
  edits: [name: SongEditName, args: unknown][];
}

export const songViewHandlers = {
  async move_song_transport(change: Partial<SongTransport>, _call: Call, app: Context) {
    await moveSongTransport(change, app);
    return {};
  },

  /** Lets a mix be heard before it is stored. Null goes back to the song's own. */
  hear_song_mix({ mix }: { mix: Song | null }, _call: Call, app: Context) {
    playback?.openPlayback(app).hearMix(mix);
    return Promise.resolve({});
  },

  /** Makes the edits of one gesture as one undo step. */
  async edit_song({ edits, ...args }: SongEdits, call: Call, app: Context) {
    const [{ changeSong }, { applySongEdit }] = await Promise.all([
      import('../services/songs/change'),
      import('../../shared/engine/song/edits'),
    ]);
    return changeSong(app, call, args, (song) =>
      edits.reduce((edited, [name, given]) => applySongEdit(edited, name, given), song),
    );
  },

  async audition_note(asked: Audition, { signal }: Call, app: Context) {
    await (await import('../services/songs/audition')).auditionNote(app, asked, signal);
    return {};
  },
};
