import { createEffect, createMemo, onCleanup, Show } from 'solid-js';
import { perform } from '../kit/actions';
import { useWorkspace } from '../shell/workspace';
import { useStudio, watch } from '../studio';
import { lazily } from './actions';
import { askForPersistence, isBackupDue } from './backup';

const words = { none: '', storing: 'Storing the app…', stored: 'Works offline', failed: '' };

/** The end of the status line: whether the app works offline, and whether a backup is due. */
export function OfflineStatus() {
  const studio = useStudio();
  const offline = watch(studio.offline);
  const workspace = useWorkspace();
  const show = () => perform({ run: lazily(studio, 'showStorage') });

  // Firefox asks the person, so the request waits until there is work to keep.
  const hasWork = createMemo(() => workspace().versions.size > 1);
  const ask = () => void askForPersistence();
  createEffect(() => {
    if (hasWork()) ask();
  });
  // Chrome grants it to an installed app.
  addEventListener('appinstalled', ask);
  onCleanup(() => removeEventListener('appinstalled', ask));

  return (
    <>
      <Show when={isBackupDue(workspace())}>
        <button type="button" class="person" aria-haspopup="dialog" onClick={show}>
          Back up
        </button>
      </Show>
      <Show when={words[offline().cache]}>
        <button type="button" aria-haspopup="dialog" onClick={show}>
          {words[offline().cache]}
        </button>
      </Show>
    </>
  );
}
