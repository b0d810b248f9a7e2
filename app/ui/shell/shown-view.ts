import { createEffect, createSignal, on } from 'solid-js';
import type { View } from '../../../shared/contract/tools/fields';
import { attempt } from '../kit/toasts';
import { useStudio, watch, type Studio } from '../studio';
import { useWorkspace } from './workspace';

/** The view of a tab that is not the writer, so that two screens can show two views. */
const [ownView, setOwnView] = createSignal<View>();

/** Shows a view in this tab. */
export async function showView({ run }: Studio, view: View): Promise<void> {
  if (ownView()) setOwnView(view);
  else await run('set_view', { view });
}

/** The view that this tab shows, and the way to show another. */
export function useView() {
  const studio = useStudio();
  const workspace = useWorkspace();
  const shown = () => ownView() ?? workspace().head.view;
  const show = (view: View) => void attempt(showView(studio, view));
  return { shown, show };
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
