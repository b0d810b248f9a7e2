import type { Watched } from '../../shared/contract/cell';
import type { Drafts } from '../workspace/drafts';
import { Store } from '../workspace/store';
import { onceIdle } from './at-rest';
import { BlobStore } from './blobs';
import { DamageLog } from './damage';
import type { Disk, FolderName } from './disk';
import { openDrafts } from './draft-files';
import { checkFormat } from './format';
import { Journal } from './journal';
import { FileStore } from './file-store';
import { recoverUnreferenced, referencedBlobs } from './unreferenced';
import { TextStore } from './texts';

export interface WorkspaceStorage {
  store: Store;
  texts: TextStore;
  drafts: Drafts;
  /** The bytes of the workspace's sounds. */
  soundFiles: BlobStore;
  /** What could not be read, in words for the person. */
  notices: Watched<readonly string[]>;
  notify: (notice: string) => void;
  /** Finishes every write, so that another tab can open the workspace. */
  close: () => Promise<void>;
}

/** Opens the workspace, for the tab that holds the seat. It reads no version's text. */
export async function openStorage(disk: Disk): Promise<WorkspaceStorage> {
  const damage = new DamageLog(disk);
  const shelf = (name: FolderName) => new FileStore(disk, name, damage);
  await checkFormat(shelf('meta'));
  const journal = new Journal(shelf('log'));
  const texts = new BlobStore(shelf('texts'), damage);
  const sounds = new BlobStore(shelf('sounds'), damage);
  const [stored, drafts] = await Promise.all([
    journal.replay(),
    openDrafts(shelf('drafts'), damage),
  ]);

  if (!stored.whole) {
    stored.workspace = await recoverUnreferenced(stored.workspace, { texts, sounds, damage });
    // On a full disk the gap in the journal stays, and the next start mends it again.
    await journal.snapshot(stored.version, stored.workspace).catch(() => undefined);
  }
  const named = referencedBlobs(stored.workspace);
  const soundsSwept = sounds.removeUnreferenced(named).catch(() => undefined);

  const store = new Store(stored, (entry, workspace) => journal.append(entry, workspace));
  // While Chrome lists a folder it serves no other file: half a second for 5,000 texts.
  const stopSweeping = onceIdle(store, () => texts.removeUnreferenced(named));
  return {
    store,
    texts: new TextStore(texts),
    drafts,
    soundFiles: sounds,
    notices: damage.notices,
    notify: (notice) => damage.report(notice),
    close: async () => {
      await Promise.all([store.close(), soundsSwept, stopSweeping()]);
      await Promise.all([drafts.written(), journal.settled()]);
    },
  };
}
