import { createSignal } from 'solid-js';
import { showPane } from '../shell/layout';
import { showView } from '../shell/shown-view';
import type { Studio } from '../studio';

/** Whether the panel is open, and the id of the last job that it is not to show. */
export const [opened, setOpened] = createSignal<{ afterJob: number }>();

/** Opens Remake above the controls. With sounds of the workspace, it starts on them at once. */
export async function openRemake(studio: Studio, sounds: string[] = []): Promise<void> {
  const afterJob = studio.jobs.get()?.id ?? 0;
  if (sounds.length > 0) {
    const sources = sounds.map((sound) => ({ sound }));
    await studio.run('remake', { sources, image: false, waitMs: 0 });
  }
  setOpened({ afterJob });
  showPane('view');
  await showView(studio, 'run');
}
