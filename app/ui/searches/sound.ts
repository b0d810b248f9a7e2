import type { Accessor } from 'solid-js';
import type { Params } from '../../../shared/tools/fields';
import type { Audio } from '../../analysis/audio';
import type { Performance } from '../../player/render';
import { createFollowing } from '../listen/following';
import { useStudio } from '../studio';

/** A search finds a new best many times a second, and each render takes time from it. */
const everyMs = 600;

interface Wanted {
  performance: Performance;
  candidate: Params;
  /** That much from its onset, as it is held against a recording. */
  frames?: number | undefined;
}

/** The sound of the latest candidate. One that traps has none. */
export function createSound(wanted: Accessor<Wanted>): Accessor<Audio | undefined> {
  const { render } = useStudio();
  let rested: Promise<unknown> = Promise.resolve();
  return createFollowing(wanted, async ({ performance, candidate, frames }, signal) => {
    await rested;
    rested = new Promise((resolve) => setTimeout(resolve, everyMs));
    return render.run((worker) => worker.playCandidate(performance, candidate, frames), { signal });
  }).value;
}
