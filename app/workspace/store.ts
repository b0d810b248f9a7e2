import { Cell, type Watched } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { JobProgress } from '../../shared/contract/tools/jobs';
import type { Verdict } from '../../shared/contract/tools/report';
import type { LiveInput } from '../../shared/contract/tools/transport';
import type { Actor } from '../../shared/contract/tools/fields';
import { changesBetween } from './changes';
import { TaskQueue } from '../../shared/contract/queue';
import { unversionedTables, type Change, type Head, type Workspace } from './state';

/** What belongs to this tab alone. It is neither stored nor undone, but it raises the version. */
export interface TabState {
  kind: 'visible' | 'headless';
  audio: 'on' | 'off';
  input: LiveInput;
  /** The sha1 of a patch that hung last time, and so is not compiled until someone asks. */
  heldBack: string | null;
  /** The latest, which may be of an earlier version while the next is due. */
  verdict: Verdict | null;
  /** The running job, or else the last. */
  job: JobProgress | null;
  /** The projects that are being kept in step with a folder on disk. */
  projects: readonly { folder: string; path: string }[];
}

const initialTabState: TabState = {
  kind: 'visible',
  audio: 'off',
  input: { type: 'silence' },
  heldBack: null,
  verdict: null,
  job: null,
  projects: [],
};

/** All that a tab holds at one moment. */
export interface State {
  /** Rises with every change that a client could be waiting for, across reloads and tabs. */
  version: number;
  workspace: Workspace;
  tab: TabState;
  /** Who last selected a file. It is a new object each time, even for the same file. */
  selectedBy?: { actor: Actor };
}

/** One commit, as it is stored. */
export interface JournalEntry {
  version: number;
  head: Head;
  changes: Change[];
}

/** Resolves once the entry would survive a crash; `workspace` is the state that it leads to. */
export type Persist = (entry: JournalEntry, workspace: Workspace) => Promise<void>;

/**
 * The tab's own state raises the version without a write. A reopened store therefore skips this
 * far ahead, and an open one writes before it has used up half of the gap.
 */
const versionGap = 100;

const isUnversioned = ([table]: Change) => unversionedTables.some((name) => name === table);

/** Holds the one state. A change becomes visible only after it is stored. */
export class Store implements Watched<State> {
  /** Sees the result of each edit before it is stored. It may amend that, or throw to refuse it. */
  review = (_before: Workspace, after: Workspace): Workspace => after;
  readonly #state: Cell<State>;
  readonly #writes = new TaskQueue();
  readonly #persist: Persist;
  #storedVersion: number;
  #closed = false;

  constructor(stored: { version: number; workspace: Workspace }, persist: Persist) {
    const version = stored.version && stored.version + versionGap;
    this.#state = new Cell({ version, workspace: stored.workspace, tab: initialTabState });
    this.#persist = persist;
    this.#storedVersion = stored.version;
    this.#storeVersionIfDue();
  }

  get workspace(): Workspace {
    return this.get().workspace;
  }

  get(): State {
    return this.#state.get();
  }

  subscribe(listener: (state: State) => void): () => void {
    return this.#state.subscribe(listener);
  }

  /**
   * Applies an edit to the latest workspace, stores the result and swaps it in. An edit that throws
   * or cannot be stored leaves everything as it was. `beforeSwap` runs in the swap's own tick.
   * An edit that selects a file gives its author as `selector`.
   */
  commit(
    edit: (workspace: Workspace) => Workspace | Promise<Workspace>,
    beforeSwap?: () => void,
    selector?: Actor,
  ): Promise<State> {
    return this.#write(async () => {
      const before = this.workspace;
      const workspace = this.review(before, await edit(before));
      const changes = changesBetween(before, workspace);
      const rise = workspace.head !== before.head || !changes.every(isUnversioned) ? 1 : 0;
      const changed = rise > 0 || changes.length > 0;
      if (changed) await this.#store(workspace, changes, this.get().version + rise);
      beforeSwap?.();
      const selectedBy = selector && { selectedBy: { actor: selector } };
      if (changed) {
        this.#state.set({
          ...this.get(),
          workspace,
          version: this.get().version + rise,
          ...selectedBy,
        });
      }
      return this.get();
    });
  }

  /** Changes what belongs to this tab alone, at once. */
  setTab(fields: Partial<TabState>): void {
    const { version, tab } = this.get();
    const keys = Object.keys(fields) as (keyof TabState)[];
    if (keys.every((key) => fields[key] === tab[key])) return;
    this.#state.set({ ...this.get(), version: version + 1, tab: { ...tab, ...fields } });
    this.#storeVersionIfDue();
  }

  /** Raises the version for a change that is held elsewhere, such as a song's new render. */
  announce(): void {
    this.raiseVersionPast(this.get().version);
  }

  /** Moves past a version that clients have seen from another workspace. */
  raiseVersionPast(seen: number): void {
    if (seen < this.get().version) return;
    this.#state.set({ ...this.get(), version: seen + 1 });
    this.#storeVersionIfDue();
  }

  /** Finishes the writes that are queued and refuses later ones, so that another tab can go on. */
  close(): Promise<void> {
    this.#closed = true;
    return this.#writes.drained();
  }

  #write<T>(task: () => Promise<T>): Promise<T> {
    if (!this.#closed) return this.#writes.run(task);
    return Promise.reject(
      new Failure(
        'webapp_disconnected',
        'Another tab took over the workspace, so nothing was changed.',
        'Call again; the new tab will answer.',
      ),
    );
  }

  async #store(workspace: Workspace, changes: Change[], version: number): Promise<void> {
    await this.#persist({ version, head: workspace.head, changes }, workspace);
    this.#storedVersion = version;
  }

  #storeVersionIfDue(): void {
    const due = () => {
      const ahead = this.get().version - this.#storedVersion;
      return this.#storedVersion === 0 ? ahead > 0 : ahead >= versionGap / 2;
    };
    if (!due()) return;
    // A full disk is reported by the next edit, which has a caller to tell.
    this.#write(async () => {
      if (due()) await this.#store(this.workspace, [], this.get().version);
    }).catch(() => undefined);
  }
}
