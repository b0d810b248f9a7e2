import type { SongStatus } from '../../../shared/contract/tools/songs';
import { round } from '../../../shared/engine/analysis/audio';
import type { Context } from '../context';
import { writeMaster } from './render';

/** The song last used, as `get_state` gives it. */
export async function describeSong(app: Context): Promise<SongStatus | undefined> {
  await app.songs.ready;
  const [state, samples] = [app.songs.state.get(), app.songs.render.get()];
  if (!state) return undefined;
  const { filename, version, error, render } = state;
  const written = samples && (await writeMaster(app, samples).catch(() => undefined));
  return {
    ...{ filename, version, ...(error && { error: error.message }) },
    render: render && {
      ...{ version: render.version, url: written?.url, durationMs: round(render.durationMs, 2) },
      loudnessLufs: render.report.loudnessLufs,
    },
  };
}
