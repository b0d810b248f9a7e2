import { Workbox } from 'workbox-window';

export interface AppCacheState {
  /** The browser's copy of the app. `none`: there is to be none, or it has not been asked for. */
  cache: 'none' | 'storing' | 'stored' | 'failed';
  /** A newer build than the one that runs is stored. */
  outdated: boolean;
}

/** Resolves once a worker is in none of these states. */
function untilStateLeft(
  worker: ServiceWorker | null,
  ...states: ServiceWorkerState[]
): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      if (!worker || !states.includes(worker.state)) resolve();
    };
    worker?.addEventListener('statechange', check);
    check();
  });
}

/** The page's side of the service worker. */
export class AppCache {
  readonly #report: (state: AppCacheState) => void;
  #workbox: Workbox | undefined;
  #registration: ServiceWorkerRegistration | undefined;
  #checking: Promise<void> | undefined;
  /** Another tab has activated a newer build. */
  #updatedElsewhere = false;

  constructor(report: (state: AppCacheState) => void) {
    this.#report = report;
  }

  /** Fetches the newest build, if there is one. Never rejects, even with no server. */
  check(): Promise<void> {
    return (this.#checking ??= this.#fetchNewest()
      .catch(() => undefined)
      .finally(() => {
        this.#checking = undefined;
        this.#reportState();
      }));
  }

  /** Activates a waiting build. This page can load no more of its own scripts after that. */
  async activate(): Promise<void> {
    const waiting = this.#registration?.waiting ?? null;
    this.#workbox?.messageSkipWaiting();
    await untilStateLeft(waiting, 'installed', 'activating');
  }

  async #fetchNewest(): Promise<void> {
    // The browser drops a registration whose first download broke off.
    const registration = this.#registration?.active ? this.#registration : await this.#register();
    if (!registration) return;
    this.#reportState();
    if (registration.active) await registration.update();
    await untilStateLeft(registration.installing, 'installing');
  }

  async #register(): Promise<ServiceWorkerRegistration | undefined> {
    const workbox = (this.#workbox = new Workbox('sw.js'));
    let wasControlled = navigator.serviceWorker.controller !== null;
    workbox.addEventListener('controlling', () => {
      this.#updatedElsewhere ||= wasControlled;
      wasControlled = true;
    });
    for (const type of ['waiting', 'controlling', 'activated', 'redundant'] as const)
      workbox.addEventListener(type, () => this.#reportState());
    return (this.#registration = await workbox.register({ immediate: true }));
  }

  #reportState(): void {
    const { installing, waiting, active } = this.#registration ?? {};
    const isStored = navigator.serviceWorker.controller !== null || active?.state === 'activated';
    const isStoring = Boolean(installing ?? waiting ?? active);
    this.#report({
      cache: isStored ? 'stored' : isStoring ? 'storing' : 'failed',
      outdated: this.#updatedElsewhere || Boolean(active && waiting),
    });
  }
}
