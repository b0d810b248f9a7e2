import type { Watched } from '../../shared/contract/cell';
import { computeSha1 } from '../../shared/engine/sha1';
import { Drafts } from '../workspace/drafts';
import { sessionKey, type Draft } from '../workspace/state';
import { OpenProjects } from '../workspace/open-projects';
import { Store } from '../workspace/store';
import { Typing } from '../workspace/typing';
import { BlobStore } from './blobs';
import type { Disk, FolderName } from './disk';
import { DamageLog, FileStore } from './file-store';
import { Journal } from './journal';
import { RecordingStore } from './recordings';
import { TextStore } from './texts';
import { recoverUnreferenced, referencedBlobs } from './unreferenced';

/** The stored workspace, open for reading and writing. */
export interface WorkspaceStorage {
  store: Store;
  texts: TextStore;
  drafts: Drafts;
  /** Edits that may meet the person's typing are committed through this. */
  typing: Typing;
  recordings: RecordingStore;
  /** The folders on disk that hold parts of the workspace too. */
  projects: OpenProjects;
  /** The bytes of the workspace's sounds. */
  soundFiles: BlobStore;
  /** What could not be read, in words for the person. */
  notices: Watched<readonly string[]>;
  notify: (notice: string) => void;
  /** Finishes every write, so that another tab can open the workspace. */
  close: () => Promise<void>;
}

const idleMs = 30_000;

/** Runs a task once nothing has changed for a while. The result cancels it, or waits for its end. */
function onceIdle(state: Watched<unknown>, task: () => Promise<void>) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let done = Promise.resolve();
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      stop();
      done = task().catch(() => undefined);
    }, idleMs);
  };
  const stop = state.subscribe(wait);
  wait();
  return (): Promise<void> => {
    stop();
    clearTimeout(timer);
    return done;
  };
}

/** Reads the drafts, which are stored one to a file. */
async function openDrafts(files: FileStore, damage: DamageLog): Promise<Drafts> {
  const read = async (name: string) => {
    const draft = await files.readJson<Draft>(name);
    if (draft) return [draft];
    damage.report('Some uncommitted typing could not be read, and was set aside.');
    return [];
  };
  const stored = await Promise.all((await files.list()).map(read));
  return new Drafts(stored.flat(), async (session, text) => {
    const name = await computeSha1(sessionKey(session));
    await (text === null ? files.remove(name) : files.writeJson(name, { ...session, text }));
  });
}

/** Opens the workspace, for the tab that holds the writer lock. It reads no version's text. */
export async function openStorage(disk: Disk): Promise<WorkspaceStorage> {
  const damage = new DamageLog(disk);
  const folder = (name: FolderName) => new FileStore(disk, name, damage);
  const journal = new Journal(folder('log'), folder('meta'));
  const texts = new BlobStore(folder('texts'), damage);
  const sounds = new BlobStore(folder('sounds'), damage);
  const stored = await journal.replay();
  const drafts = await openDrafts(folder('drafts'), damage);

  if (!stored.whole) {
    stored.workspace = await recoverUnreferenced(stored.workspace, { texts, sounds, damage });
    // On a full disk the gap in the journal stays, and the next start mends it again.
    await journal.snapshot(stored.version, stored.workspace).catch(() => undefined);
  }
  const referenced = referencedBlobs(stored.workspace);
  const soundsRemoved = sounds.removeUnreferenced(referenced).catch(() => undefined);

  const store = new Store(stored, (entry, workspace) => journal.append(entry, workspace));
  const textStore = new TextStore(texts);
  // While Chrome lists a folder it serves no other file: half a second for 5,000 texts.
  const stopCleanUp = onceIdle(store, () => texts.removeUnreferenced(referenced));
  const notify = (notice: string) => damage.report(notice);
  const recordings = new RecordingStore(disk.recordings, notify);
  return {
    store,
    recordings,
    texts: textStore,
    typing: new Typing({ store, drafts, texts: textStore }),
    drafts,
    projects: new OpenProjects(store, notify),
    soundFiles: sounds,
    notices: damage.notices,
    notify,
    close: async () => {
      await Promise.all([store.close(), soundsRemoved, stopCleanUp()]);
      await Promise.all([drafts.written(), journal.settled(), recordings.settled()]);
    },
  };
}
