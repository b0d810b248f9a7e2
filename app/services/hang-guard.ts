import type { Context } from './context';

/** A note that is written at once and outlives a crash: the sha1 of a patch that is under way. */
export interface HangMark {
  get(): string | null;
  set(sha1: string | null): void;
}

/** Who leaves sooner than this is not fleeing a hang. */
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

/** A command that needs a patch is the asking that a held one waits for. */
export function releaseHeldPatch({ store }: Pick<Context, 'store'>, sha1: string): void {
  if (store.get().tab.heldBack === sha1) store.setTab({ heldBack: null });
}
