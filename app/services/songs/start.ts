import type { Watched } from '../../../shared/contract/cell';
import { activeSong } from '../../workspace/sessions';
import type { Context } from '../context';

/**
 * Loads the code that follows songs, once the workspace has one. While the bridge's `mode` has
 * `autoRender` false, a song is rendered only while it is held.
 */
export function followSongs(
  app: Context,
  mode: Watched<{ autoRender: boolean }>,
  lifetime: AbortSignal,
): void {
  const { store, songs } = app;
  const start = () => {
    if (!activeSong(store.workspace)) return;
    stop();
    const loading = import('./follow').then(
      (it) => it.followSong(app, mode, lifetime),
      console.error,
    );
    void songs.load(loading).then(() => store.announce());
  };
  const stop = store.subscribe(start);
  lifetime.addEventListener('abort', () => {
    stop();
    songs.close();
  });
  start();
}
