import type { Watched } from '../../shared/cell';
import type { Drafts } from '../workspace/drafts';
import { Store } from '../workspace/store';
import { onceAtRest } from './at-rest';
import { Blobs } from './blobs';
import { Damage } from './damage';
import type { Disk, FolderName } from './disk';
import { openDrafts } from './draft-files';
import { checkFormat } from './format';
import { Journal } from './journal';
import { Shelf } from './shelf';
import { adoptStrays, namedBlobs } from './strays';
import { Texts } from './texts';

export interface Storage {
  store: Store;
  texts: Texts;
  drafts: Drafts;
  /** The bytes of the workspace's sounds. */
  soundFiles: Blobs;
  /** What could not be read, in words for the person. */
  notices: Watched<readonly string[]>;
  notify: (notice: string) => void;
  /** Finishes every write, so that another tab can open the workspace. */
  close: () => Promise<void>;
}

/** Opens the workspace, for the tab that holds the seat. It reads no version's text. */
export async function openStorage(disk: Disk): Promise<Storage> {
  const damage = new Damage(disk);
  const shelf = (name: FolderName) => new Shelf(disk, name, damage);
  await checkFormat(shelf('meta'));
  const journal = new Journal(shelf('log'));
  const texts = new Blobs(shelf('texts'), damage);
  const sounds = new Blobs(shelf('sounds'), damage);
  const [stored, drafts] = await Promise.all([
    journal.replay(),
    openDrafts(shelf('drafts'), damage),
  ]);

  if (!stored.whole) {
    stored.workspace = await adoptStrays(stored.workspace, { texts, sounds, damage });
    // On a full disk the gap in the journal stays, and the next start mends it again.
    await journal.snapshot(stored.version, stored.workspace).catch(() => undefined);
  }
  const named = namedBlobs(stored.workspace);
  const soundsSwept = sounds.sweep(named).catch(() => undefined);

  const store = new Store(stored, (entry, workspace) => journal.append(entry, workspace));
  // While Chrome lists a folder it serves no other file: half a second for 5,000 texts.
  const stopSweeping = onceAtRest(store, () => texts.sweep(named));
  return {
    store,
    texts: new Texts(texts),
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
