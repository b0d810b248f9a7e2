import { Cell, until, type Watched } from '../../shared/contract/cell';
import type { Context } from '../services/context';
import type { BridgeState } from '../bridge-client/state';
import type { AppCache, AppCacheState } from './app-cache';

export interface OfflineState extends AppCacheState {
  /** Shows the browser's own dialog. Null unless the browser offers to install the app. */
  install: (() => Promise<unknown>) | null;
}

type Work = Pick<Context, 'store' | 'drafts' | 'patch'>;

/** Rejects if some typing cannot be stored, as on a full disk. */
async function finishWrites({ store, drafts }: Work): Promise<void> {
  await store.commit((workspace) => workspace);
  await Promise.all([...drafts.get().values()].map((draft) => drafts.set(draft, draft.text)));
  await drafts.written();
}

/** The app as the browser keeps it: stored for use offline, updated, and installed. */
export class Offline implements Watched<OfflineState> {
  readonly #state = new Cell<OfflineState>({ cache: 'none', outdated: false, install: null });
  readonly #bridge: Watched<BridgeState>;
  #cache: Promise<AppCache> | undefined;
  #work: Work | undefined;
  #touched = false;

  constructor(bridge: Watched<BridgeState>) {
    this.#bridge = bridge;
    for (const type of ['pointerdown', 'keydown'])
      addEventListener(type, () => (this.#touched = true), { capture: true, once: true });
    addEventListener('beforeinstallprompt', (event) => {
      const offer = event as Event & { prompt: () => Promise<unknown> };
      this.#set({ install: () => offer.prompt().finally(() => this.#set({ install: null })) });
    });
  }

  get(): OfflineState {
    return this.#state.get();
  }

  subscribe(listener: (state: OfflineState) => void): () => void {
    return this.#state.subscribe(listener);
  }

  /** Stores the app and checks for a newer one, for as long as this tab has the workspace. */
  follow(work: Work, signal: AbortSignal): void {
    this.#work = work;
    const check = () => void this.check();
    // The download must not hold up the first compile.
    until(work.patch, ({ status }) => status !== 'compiling', signal).then(check, () => undefined);
    addEventListener('online', check, { signal });
    document.addEventListener('visibilitychange', () => document.hidden || check(), { signal });

    let before = this.#bridge.get().status;
    const stop = this.#bridge.subscribe(({ status }) => {
      if (status === before) return;
      if (status === 'mismatch') this.#updateIfUntouched().catch(() => undefined);
      // A bridge that was started anew may serve a newer build.
      if (status === 'connected' && before === 'offline') check();
      before = status;
    });
    signal.addEventListener('abort', () => {
      stop();
      this.#work = undefined;
    });
  }

  /** Resolves once the newest build is stored, or cannot be had. */
  async check(): Promise<void> {
    // The bridge serves a headless tab afresh each time, and the dev server has no build.
    const isWanted = import.meta.env.PROD && this.#bridge.get().kind === 'visible';
    if (!isWanted || !('serviceWorker' in navigator)) return;
    this.#cache ??= import('./app-cache').then(
      ({ AppCache }) => new AppCache((state) => this.#set(state)),
    );
    await this.#cache.then(
      (cache) => cache.check(),
      () => this.#set({ cache: 'failed' }),
    );
  }

  /** Restarts the page in the newest build. It stays as it is unless all work is stored. */
  async update(): Promise<void> {
    if (!this.get().outdated) await this.check();
    if (this.#work) await finishWrites(this.#work);
    // No key may come between the last write and the reload.
    document.body.inert = true;
    try {
      if (this.get().outdated) await (await this.#cache)?.activate();
      if (this.#work) await finishWrites(this.#work);
      location.reload();
    } catch (thrown) {
      document.body.inert = false;
      throw thrown;
    }
  }

  /** An assistant waits for this tab, so one that nobody has touched is updated without asking. */
  async #updateIfUntouched(): Promise<void> {
    await this.check();
    if (this.get().outdated && !this.#touched) await this.update();
  }

  #set(fields: Partial<OfflineState>): void {
    this.#state.set({ ...this.get(), ...fields });
  }
}
