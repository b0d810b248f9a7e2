import { createSignal } from 'solid-js';
import type { Workspace } from '../../workspace/state';
import { preference } from '../kit/preference';

const weekMs = 7 * 24 * 3600 * 1000;
/** Less than this is someone trying the app out. */
const versionsWorthKeeping = 5;

/** When the workspace was last exported; 0 for never. */
export const [lastBackup, setLastBackup] = preference('lastBackup', 0);

const [granted, setGranted] = createSignal<boolean>();
/** Whether the browser has promised not to clear the work for room. Undefined until it is asked. */
export const isPersistent = granted;

export async function askForPersistence(): Promise<void> {
  setGranted(await navigator.storage.persist().catch(() => false));
}

/** The browser may clear the work, and there is some that no backup of the last week holds. */
export function isBackupDue({ versions }: Workspace): boolean {
  const since = lastBackup();
  if (granted() !== false || versions.size < versionsWorthKeeping) return false;
  return Date.now() - since > weekMs && [...versions.values()].some((v) => v.createdAt > since);
}
