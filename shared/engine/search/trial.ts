import { Failure } from '../../contract/errors';
import { fromDb, silenceDb } from '../analysis/audio';
import { type Rendered, type RenderJob, render } from '../player/render';

const audible = fromDb(silenceDb);

/** Gives null where the patch traps, which for a candidate is no error. */
export function unlessTrapped<T>(play: () => T): T | null {
  try {
    return play();
  } catch (thrown) {
    if (thrown instanceof Failure && thrown.code === 'dsp_trap') return null;
    throw thrown;
  }
}

function isAudible(samples: Float32Array): boolean {
  for (const sample of samples) if (Math.abs(sample) > audible) return true;
  return false;
}

/** A candidate's sound; null if it traps, goes non-finite or is silent. */
export function tryRender(job: RenderJob, inputs?: Float32Array[]): Rendered | null {
  const audio = unlessTrapped(() => render(job, inputs));
  return audio?.finite && audio.channels.some(isAudible) ? audio : null;
}
