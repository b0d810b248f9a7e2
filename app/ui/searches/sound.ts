import type { Accessor } from 'solid-js';
import type { Params } from '../../../shared/contract/tools/fields';
import type { Audio } from '../../../shared/engine/analysis/audio';
import type { RenderJob } from '../../../shared/engine/player/render';
import { createLatestResult } from '../listen/latest-result';
import { useStudio } from '../studio';

/** A search finds a new best many times a second, and each render takes time from it. */
const everyMs = 600;

interface Wanted {
  performance: RenderJob;
  candidate: Params;
  /** That much from its onset, as it is held against a recording. */
  frames?: number | undefined;
}

/** The sound of the latest candidate. One that traps has none. */
export function createCandidateAudio(wanted: Accessor<Wanted>): Accessor<Audio | undefined> {
  const { render } = useStudio();
  let rested: Promise<unknown> = Promise.resolve();
  return createLatestResult(wanted, async ({ performance, candidate, frames }, signal) => {
    await rested;
    rested = new Promise((resolve) => setTimeout(resolve, everyMs));
    return render.run((worker) => worker.playCandidate(performance, candidate, frames), { signal });
  }).value;
}
