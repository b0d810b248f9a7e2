import { lazy, Show } from 'solid-js';
import { opened } from './open';

const Panel = lazy(async () => ({ default: (await import('./RemakePanel')).RemakePanel }));

/** The panel that `openRemake` has opened, if any. */
export function Remake() {
  return (
    <Show when={opened()}>
      <Panel />
    </Show>
  );
}
