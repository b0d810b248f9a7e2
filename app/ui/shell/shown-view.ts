import { createEffect, createMemo, createSignal, on } from 'solid-js';
import type { View } from '../../../shared/contract/tools/fields';
import { isSongName } from '../../../shared/contract/project-files';
import { activeSong } from '../../workspace/sessions';
import { isLibrary } from '../../workspace/state';
import { preference } from '../kit/preference';
import { attempt } from '../kit/toasts';
import { useStudio, watch, type Studio } from '../studio';
import { useWorkspace } from './workspace';

/** The Song view is a tab's own choice, and lies over the workspace's view of the patch. */
export type ShownView = View | 'song';

/** The view of a tab that is not the writer, so that two screens can show two views. */
const [ownView, setOwnView] = createSignal<View>();
const [showsSong, setShowsSong] = preference('songView', true);

/** Shows a view in this tab. */
export async function showView({ run }: Studio, view: ShownView): Promise<void> {
  setShowsSong(view === 'song');
  if (view === 'song') return;
  if (ownView()) setOwnView(view);
  else await run('set_view', { view });
}

/** Shows the Song view for a song, and the patch's view for a patch. */
export function showViewOf(filename: string): void {
  if (!isLibrary(filename)) setShowsSong(isSongName(filename));
}

/** The view that this tab shows, and the way to show another. */
export function useView() {
  const studio = useStudio();
  const workspace = useWorkspace();
  const shown = (): ShownView =>
    showsSong() && activeSong(workspace()) ? 'song' : (ownView() ?? workspace().head.view);
  const show = (view: ShownView) => void attempt(showView(studio, view));
  return { shown, show };
}

/**
 * Shows the Song view when another song comes into use or the person opens one, and leaves it when
 * they open a patch. An assistant's work on a patch does not take it from them.
 */
export function followSongInUse(): void {
  const state = watch(useStudio().store);
  const song = createMemo(() => activeSong(state().workspace)?.filename);
  const view = createMemo(() => state().workspace.head.view);
  const selected = createMemo(() => state().workspace.head.selected ?? '');
  const isPersons = () => state().selectedBy?.actor.kind === 'person';
  createEffect(on(view, () => ownView() ?? setShowsSong(false), { defer: true }));
  createEffect(on(song, () => isSongName(selected()) && setShowsSong(true), { defer: true }));
  createEffect(on(selected, (filename) => isPersons() && showViewOf(filename), { defer: true }));
}

/** Keeps this tab's view on screen when it becomes the writer, or stops being that. */
export function keepViewAcrossRoles(): void {
  const studio = useStudio();
  const writer = watch(studio.writer);
  const handOver = async (view: View) => {
    await attempt(studio.run('set_view', { view }));
    if (studio.writer.get().isThisTab) setOwnView(undefined);
  };
  createEffect(
    on(writer, ({ isThisTab }) => {
      const view = ownView();
      if (!isThisTab) setOwnView(view ?? studio.store.workspace.head.view);
      else if (view) void handOver(view);
    }),
  );
}
