import type { HangMark } from '../storage/hang-mark';
import type { Context } from './context';

/** A page that is closed sooner than this after its work began has not hung. */
const shortestHangMs = 10_000;

/**
 * Marks the active patch while the tab compiles or judges it unasked. The mark stays if that runs
 * out of time, if the tab dies, or if the person gives up; the next start then holds the patch back.
 */
export function markHangs(
  { patch, verdicts }: Pick<Context, 'patch' | 'verdicts'>,
  mark: HangMark,
  leaving: AbortSignal,
): void {
  /** Each change starts the work anew, so a long spell of tweaking is no hang. */
  let busySince: number | null = null;

  const follow = () => {
    const current = patch.get();
    if (current.status === 'none') {
      busySince = null;
      mark.set(null);
      return;
    }
    const { sha1, status } = current;
    const hung = status === 'held' || (status === 'failed' && current.failure.code === 'timeout');
    const busy = !hung && (status === 'compiling' || verdicts.get().due);
    busySince = busy ? Date.now() : null;
    mark.set(hung || busy ? sha1 : null);
  };

  const stops = [patch.subscribe(follow), verdicts.subscribe(follow)];
  leaving.addEventListener('abort', () => {
    for (const stop of stops) stop();
    if (busySince !== null && Date.now() - busySince < shortestHangMs) mark.set(null);
  });
  follow();
}

/** Lets a patch that was held back compile again, since a command has asked for it. */
export function releaseHeldPatch({ store }: Pick<Context, 'store'>, sha1: string): void {
  if (store.get().tab.heldBack === sha1) store.setTab({ heldBack: null });
}
