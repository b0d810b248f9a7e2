// One note of a track, heard by itself while a pattern is drawn.
import { until } from '../../../shared/contract/cell';
import { toSong } from '../../../shared/engine/song/parse';
import { createStereo, readAudio } from '../../../shared/engine/song/render/audio';
import { SongRenderer } from '../../../shared/engine/song/render/renderer';
import type { Track } from '../../../shared/engine/song/song';
import type { Context } from '../context';
import { snapshotSongFiles } from './files';
import type { Songs } from './songs';

export interface Audition {
  /** The song, beside which the track's files are looked for. */
  filename: string;
  track: Track;
  note: number;
}

/** Its renders are kept apart from the song's, so that they push none of those out. */
const auditions = new WeakMap<Songs, { renderer: SongRenderer; latest?: Audition }>();

/** Renders the note as a song of one beat, so that it sounds as its track does, and previews it. */
export async function auditionNote(
  app: Context,
  asked: Audition,
  signal: AbortSignal,
): Promise<void> {
  const { songs, live } = app;
  const { patch, sound, root, preset, params, mix } = asked.track;
  const track = {
    patch,
    sound,
    root,
    preset,
    params,
    notes: [[0, asked.note, 0.5]],
    mix: { level: mix.level },
  };
  const song = toSong({ meter: 1, tracks: { track }, sections: [{ name: 'note', bars: 1 }] });
  const files = snapshotSongFiles(app, asked.filename, { signal });

  const release = songs.hold();
  const kept = auditions.get(songs) ?? { renderer: new SongRenderer(app.render) };
  if (!auditions.has(songs))
    void until(songs.use, (use) => use === 'idle').then(() => auditions.delete(songs));
  auditions.set(songs, Object.assign(kept, { latest: asked }));
  const { master, frames, sampleRate } = await kept.renderer
    .render(song, files, { signal })
    .finally(release);
  if (kept.latest !== asked || live.songTransport.get().playing) return;
  const channels = createStereo(frames);
  readAudio(master, 0, channels);
  await live.preview({ sampleRate, channels }, 'audition');
}
