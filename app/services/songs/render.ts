// Renders the workspace's songs, on workers of their own, so that `listen` never waits for one.
import { LRUCache } from 'lru-cache';
import { until } from '../../../shared/contract/cell';
import { encodeMaster } from '../../../shared/engine/song/render/export';
import { SongRenderer } from '../../../shared/engine/song/render/renderer';
import type { RenderOptions, SongRender } from '../../../shared/engine/song/render/renderer';
import type { Song } from '../../../shared/engine/song/song';
import type { Context } from '../context';
import { readSong, requireSong, snapshotSongFiles } from './files';
import type { Songs } from './songs';

const renderers = new WeakMap<Songs, SongRenderer>();

/** The renderer, which lasts with its workers and all that it keeps until songs are idle. */
function openRenderer({ songs, startWorkers }: Context): SongRenderer {
  const open = renderers.get(songs);
  if (open) return open;
  const workers = startWorkers();
  const renderer = new SongRenderer(workers);
  renderers.set(songs, renderer);
  void until(songs.use, (use) => use === 'idle').then(() => {
    renderers.delete(songs);
    renderer.clear();
    workers.terminate();
  });
  return renderer;
}

/** Renders a song's data with the files of the workspace as it is now. Songs must not be idle. */
export function renderSongData(app: Context, filename: string, song: Song, options: RenderOptions) {
  const files = snapshotSongFiles(app, filename, { signal: options.signal });
  return openRenderer(app).render(song, files, options);
}

/** Renders a song's current text, joining all that is under way for it. */
export async function renderSong(
  app: Context,
  asked: string | undefined,
  options: RenderOptions = {},
) {
  const { filename, sha1 } = requireSong(app.store.workspace, asked);
  const { state } = app.songs;
  const release = app.songs.hold();
  try {
    const version = state.get()?.version;
    const song = readSong(await app.texts.get(sha1), filename);
    const render = await renderSongData(app, filename, song, options);
    // The state has this render too by the time that its caller hears of it.
    await until(
      state,
      (now) => !now?.due || now.filename !== filename || now.version !== version,
      options.signal,
    );
    return { filename, sha1, render };
  } finally {
    release();
  }
}

type Written = { path: string; url: string } | undefined;

/** The bridge keeps a render for an hour. */
const written = new LRUCache<string, Promise<Written>>({ max: 16, ttl: 10 * 60_000 });

/**
 * The master in the bridge's render folder; undefined without a bridge. It is written only when it
 * is asked for, since every edit of a long song would otherwise leave a large file. Unless it is
 * wanted `anew`, one that was written a short while ago is taken to be there.
 */
export function writeMaster(
  app: Context,
  render: SongRender,
  { section, anew }: { section?: string | undefined; anew?: boolean } = {},
): Promise<Written> {
  const folder = app.renderFolder();
  if (!folder) return Promise.resolve(undefined);
  const name = renderFileName(render, section);
  if (anew) written.delete(name);
  const writing =
    written.get(name) ??
    encodeMaster(app.render, render, { section }).then((wav) => folder.put(name, wav));
  if (!written.has(name)) written.set(name, writing);
  writing.catch(() => written.delete(name));
  return writing;
}

/** A name that always means the same audio. */
export function renderFileName(
  { fingerprint, song }: SongRender,
  section?: string,
  stem?: string,
): string {
  const index = song.sections.findIndex(({ name }) => name === section);
  const parts = [
    'song',
    fingerprint,
    index >= 0 && `section${index + 1}`,
    stem?.replace(/\W+/g, '-'),
  ];
  return `${parts.filter(Boolean).join('-')}.wav`;
}
