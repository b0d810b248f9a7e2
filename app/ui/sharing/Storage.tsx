import { createResource, onMount, Show } from 'solid-js';
import { formatBytes, MiB } from '../../../shared/contract/limits';
import type { OfflineState } from '../../offline/offline';
import { perform } from '../kit/actions';
import { Button } from '../kit/Button';
import { Dialog, openDialog } from '../kit/Dialog';
import { useStudio, watch } from '../studio';
import { askForPersistence, isPersistent, lastBackup } from './backup';
import { exportWorkspace } from './exports';

const aboutCache: Record<OfflineState['cache'], string> = {
  stored: 'All of Famulus is stored in this browser. It works with no network and no bridge.',
  storing: 'Famulus is being stored in this browser. Soon it will work with no network.',
  failed:
    'The browser did not store Famulus, so it needs its server. It tries again at each start.',
  none: 'Famulus is not stored in this browser, so it needs its server.',
};

const GiB = 1024 * MiB;
const sayBytes = (bytes: number) =>
  bytes < GiB ? formatBytes(bytes) : `${Math.round(bytes / GiB)} GiB`;

async function sayUse(): Promise<string> {
  const estimate: StorageEstimate & { usageDetails?: { fileSystem?: number } } =
    await navigator.storage.estimate().catch(() => ({}));
  const { usage, quota, usageDetails: { fileSystem: work } = {} } = estimate;
  if (usage === undefined || quota === undefined) return 'The browser does not say what is used.';
  const total = `${sayBytes(usage)} of ${sayBytes(quota)} used`;
  return work === undefined ? `${total}.` : `${total}, ${sayBytes(work)} of it by your work.`;
}

const sayBackup = (at: number) =>
  at === 0
    ? 'No backup yet.'
    : `Last backup: ${new Date(at).toLocaleDateString('en', { dateStyle: 'long' })}.`;

function Storage(props: { onClose: () => void }) {
  const studio = useStudio();
  const offline = watch(studio.offline);
  const [use] = createResource(() => offline().cache, sayUse, { initialValue: '' });
  onMount(() => void askForPersistence());

  return (
    <Dialog title="Offline use and backups" class="sharing" onClose={props.onClose}>
      <section>
        <h3 class="heading">The app</h3>
        <p>{aboutCache[offline().cache]}</p>
        <Show when={offline().install}>
          <p class="muted">Installed, it has its own window and opens .dsp and .lib files.</p>
          <Button onClick={() => perform({ run: () => offline().install?.() })}>Install</Button>
        </Show>
      </section>
      <section>
        <h3 class="heading">Your work</h3>
        <p>
          It lies only in this browser, under <code>{location.host}</code>. {use.latest}
        </p>
        <Show when={isPersistent()}>
          <p>The browser keeps it until you clear this site's data.</p>
        </Show>
        <Show when={isPersistent() === false}>
          <p class="caution">
            The browser has not promised to keep it, and may clear it when the disk runs full.
            Download a backup now and then. Installing Famulus usually wins that promise.
          </p>
        </Show>
      </section>
      <div class="dialog-buttons">
        <span class="muted">{sayBackup(lastBackup())}</span>
        <Button primary autofocus onClick={() => perform({ run: () => exportWorkspace(studio) })}>
          Download a backup
        </Button>
      </div>
    </Dialog>
  );
}

export const showStorage = (): Promise<void> => openDialog((close) => <Storage onClose={close} />);
