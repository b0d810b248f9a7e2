import type { Accessor } from 'solid-js';
import type { Audio } from '../../../shared/engine/analysis/audio';
import type { CandidateTake } from '../../commands/studio';
import { createLatestResult } from '../listen/latest-result';
import { useStudio } from '../studio';

/** A search finds a new best many times a second, and each render takes time from it. */
const everyMs = 600;

/** The sound of the latest candidate. One that traps has none. */
export function createCandidateAudio(wanted: Accessor<CandidateTake>): Accessor<Audio | undefined> {
  const { run } = useStudio();
  let rested: Promise<unknown> = Promise.resolve();
  return createLatestResult(wanted, async (take, signal) => {
    await rested;
    rested = new Promise((resolve) => setTimeout(resolve, everyMs));
    return run('render_candidate', take, { signal });
  }).value;
}
