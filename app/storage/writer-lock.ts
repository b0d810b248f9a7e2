/** How long a new tab waits for the old one to finish its writes, in case that one has hung. */
const handOverMs = 5_000;

export interface WriterTab {
  /** Starts the app. The result stops it, and resolves once it has finished writing. */
  start: () => Promise<() => Promise<void>>;
  /** Another tab has the workspace now. It comes back when that tab closes, or on `reclaim`. */
  wait: (reclaim: () => void) => void;
}

/** Resolves once the lock is held, with a promise of its being stolen and a way to let it go. */
function acquire(name: string, options: LockOptions) {
  return new Promise<{ stolen: Promise<unknown>; release: () => void }>((resolve, reject) => {
    const stolen = navigator.locks
      .request(name, options, () => new Promise<void>((release) => resolve({ stolen, release })))
      .catch(reject);
  });
}

/** Waits for the lock until the signal says that the wait is over; then steals it. */
const acquireOrSteal = (name: string, signal: AbortSignal) =>
  acquire(name, { signal }).catch(() => acquire(name, { steal: true }));

/**
 * Lets one tab at a time use the workspace: the newest. It steals the seat, which tells the tab
 * before it to stop, and then waits for the pen, which that tab puts down after its last write.
 */
export async function shareWriterLock({ start: sit, wait }: WriterTab): Promise<never> {
  let patience = AbortSignal.abort();
  for (;;) {
    const seat = await acquireOrSteal('famulus-seat', patience);
    const pen = await acquireOrSteal('famulus-pen', AbortSignal.timeout(handOverMs));
    const leave = await sit();
    await seat.stolen;
    await leave().finally(pen.release);

    const reclaim = new AbortController();
    patience = reclaim.signal;
    wait(() => reclaim.abort());
  }
}
