/** How long a new writer waits for the old one to finish its writes, in case that one has hung. */
const handOverMs = 5_000;

// Released builds take these locks too, so their names stay.
const roleLock = 'famulus-seat';
const writeLock = 'famulus-pen';

/** The two roles of a tab. */
export interface Roles {
  /** Opens the workspace. The result closes it, and resolves after the last write. */
  write: () => Promise<() => Promise<void>>;
  /** Follows the tab that writes, until the signal aborts. */
  view: (leave: AbortSignal) => void;
}

interface Held {
  stolen: Promise<unknown>;
  release: () => void;
}

/** Resolves once the lock is held. It rejects if `options` give up first. */
function acquire(name: string, options: LockOptions): Promise<Held> {
  return new Promise((resolve, reject) => {
    const stolen = navigator.locks
      .request(name, options, (lock) =>
        lock
          ? new Promise<void>((release) => resolve({ stolen, release }))
          : Promise.reject(new Error(`Another tab holds ${name}.`)),
      )
      .catch(reject);
  });
}

/** Waits for the lock until the signal says that the wait is over; then steals it. */
const acquireOrSteal = (name: string, signal: AbortSignal) =>
  acquire(name, { signal }).catch(() => acquire(name, { steal: true }));

/** Lets one tab at a time write the workspace: the oldest, unless another takes over. */
export class WriterLock {
  #stopWaiting = new AbortController();

  /** Takes the role from the tab that has it, which finishes its writes and becomes a view. */
  readonly takeOver = (): void => this.#stopWaiting.abort();

  /** Gives this tab its role, and changes it for as long as the page lives. */
  async share({ write, view }: Roles): Promise<never> {
    for (;;) {
      const role = await acquire(roleLock, { ifAvailable: true }).catch(() => this.#wait(view));
      const writing = await acquireOrSteal(writeLock, AbortSignal.timeout(handOverMs));
      const close = await write();
      await role.stolen;
      await close().finally(writing.release);
    }
  }

  async #wait(view: Roles['view']): Promise<Held> {
    const leave = new AbortController();
    this.#stopWaiting = new AbortController();
    view(leave.signal);
    return acquireOrSteal(roleLock, this.#stopWaiting.signal).finally(() => leave.abort());
  }
}
