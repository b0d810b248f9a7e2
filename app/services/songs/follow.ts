// Keeps the state of the song last used, and its render, in step with the workspace.
import type { Watched } from '../../../shared/contract/cell';
import { Failure } from '../../../shared/contract/errors';
import { isSongName } from '../../../shared/contract/project-files';
import type { SongRender } from '../../../shared/engine/song/render/renderer';
import type { Song } from '../../../shared/engine/song/song';
import { activeSong, importedVersion, parentOf, versionsByFile } from '../../workspace/sessions';
import type { Version, Workspace } from '../../workspace/state';
import type { Context } from '../context';
import { readSong } from './files';
import { renderSongData } from './render';
import type { RenderState, SongState } from './songs';

/** A render that an edit has outdated may go on this long, so that steady edits are still heard. */
const outdatedMs = 1500;
/** How far back a song that cannot be read is followed to one that can. */
const mostAncestors = 20;

/** Changes whenever the song could sound different. Its render finds out whether it does. */
function inputsKey(workspace: Workspace, { filename, sha1 }: Version): string {
  const texts = [...versionsByFile(workspace).keys()]
    .filter((name) => !isSongName(name))
    .map((name) => [name, importedVersion(workspace, name)?.sha1]);
  const { settings, sounds, projects, missing } = workspace;
  return JSON.stringify([
    filename,
    sha1,
    texts,
    ...[settings, sounds, projects, missing].map((it) => [...it]),
  ]);
}

async function readLastGood({ texts }: Context, workspace: Workspace, current: Version) {
  let [version, error]: [Version | undefined, Failure | null] = [current, null];
  for (let back = 0; version && back <= mostAncestors; back++) {
    try {
      return { song: readSong(await texts.get(version.sha1), version.filename), error };
    } catch (thrown) {
      error ??= Failure.from(thrown);
      version = parentOf(workspace, version);
    }
  }
  return { song: null, error };
}

function describeRender(render: SongRender, version: number): RenderState {
  const { fingerprint, frames, songFrames, sampleRate, report, warnings, peaks } = render;
  const [durationMs, songMs] = [(1000 * frames) / sampleRate, (1000 * songFrames) / sampleRate];
  return { version, fingerprint, durationMs, songMs, report, warnings, peaks };
}

class SongFollower {
  #workspace: Workspace | null = null;
  #key: string | null = null;
  /** The text of the state's version being read, and the last version whose render has ended. */
  #reading: Promise<Song | null> = Promise.resolve(null);
  #rendered = -1;
  #running: AbortController | null = null;
  #releaseSelected: (() => void) | null = null;

  constructor(
    private readonly app: Context,
    private readonly mode: Watched<{ autoRender: boolean }>,
  ) {}

  /** Notes a change in the tick in which it is made, so that nobody sees the old render as settled. */
  update(): void {
    const { store, songs } = this.app;
    const { workspace, version } = store.get();
    if (workspace !== this.#workspace) this.#noteInputs((this.#workspace = workspace), version);
    const { autoRender } = this.mode.get();
    this.#holdWhile(autoRender && isSongName(workspace.head.selected ?? ''));

    const [state, use] = [songs.state.get(), songs.use.get()];
    if (!state) return;
    if (use === 'idle' && (state.render || this.#running)) this.#forgetRender();
    const due = (autoRender ? use !== 'idle' : use === 'held') && state.version !== this.#rendered;
    if (due !== state.due) this.#set({ due });
    if (due && !this.#running) void this.#render(state);
  }

  stop(): void {
    this.#running?.abort();
  }

  #holdWhile(isSelected: boolean): void {
    const release = this.#releaseSelected;
    if (isSelected === (release !== null)) return;
    // Holding and releasing call `update` again, which must find this settled.
    this.#releaseSelected = isSelected ? () => undefined : null;
    if (isSelected) this.#releaseSelected = this.app.songs.hold();
    else release?.();
  }

  #noteInputs(workspace: Workspace, version: number): void {
    const { state } = this.app.songs;
    const current = activeSong(workspace);
    const key = current ? inputsKey(workspace, current) : null;
    if (key === this.#key) return;
    this.#key = key;
    const running = this.#running;
    setTimeout(() => running?.abort(), outdatedMs);
    if (current?.filename !== state.get()?.filename) {
      this.#forgetRender();
      const blank = { song: null, error: null, due: false, progress: 0, render: null };
      state.set(current ? { filename: current.filename, version, ...blank } : null);
    }
    if (!current) return;
    this.#set({ version });
    this.#reading = readLastGood(this.app, workspace, current).then(({ song, error }) => {
      if (key === this.#key) this.#set({ song, error: error?.toJSON() ?? null });
      return song;
    });
  }

  #forgetRender(): void {
    this.#running?.abort();
    this.#rendered = -1;
    this.app.songs.render.set(null);
    this.#set({ render: null });
  }

  async #render({ filename, version }: SongState): Promise<void> {
    const { signal } = (this.#running = new AbortController());
    const { songs, store } = this.app;
    const onProgress = (done: number, total: number) =>
      signal.aborted || this.#set({ progress: done / total });
    try {
      const song = await this.#reading;
      signal.throwIfAborted();
      const render =
        song && (await renderSongData(this.app, filename, song, { signal, onProgress }));
      signal.throwIfAborted();
      if (render?.fingerprint !== songs.render.get()?.fingerprint) songs.render.set(render);
      this.#set({ render: render && describeRender(render, version) });
    } catch (thrown) {
      if (!signal.aborted) this.#set({ error: Failure.from(thrown).toJSON() });
    }
    if (!signal.aborted) this.#rendered = version;
    this.#running = null;
    this.#set({ progress: 0 });
    // This calls `update`, and wakes those who wait for the state to settle.
    store.announce();
  }

  #set(fields: Partial<SongState>): void {
    const { state } = this.app.songs;
    const old = state.get();
    if (old) state.set({ ...old, ...fields });
  }
}

export function followSong(
  app: Context,
  mode: Watched<{ autoRender: boolean }>,
  lifetime: AbortSignal,
): void {
  if (lifetime.aborted) return;
  const follower = new SongFollower(app, mode);
  const stops = [app.store, app.songs.use, mode].map((watched) =>
    watched.subscribe(() => follower.update()),
  );
  lifetime.addEventListener('abort', () => {
    stops.forEach((stop) => stop());
    follower.stop();
  });
  follower.update();
}
