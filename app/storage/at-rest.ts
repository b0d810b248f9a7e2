import type { Watched } from '../../shared/contract/cell';

const restMs = 30_000;

/** Does a chore once, when nothing has changed for a while. The result calls it off, or awaits it. */
export function onceIdle(state: Watched<unknown>, chore: () => Promise<void>) {
  let timer: ReturnType<typeof setTimeout> | undefined;
  let done = Promise.resolve();
  const wait = () => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      stop();
      done = chore().catch(() => undefined);
    }, restMs);
  };
  const stop = state.subscribe(wait);
  wait();
  return (): Promise<void> => {
    stop();
    clearTimeout(timer);
    return done;
  };
}
