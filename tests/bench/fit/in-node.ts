import { prepareEvolve } from '../../../app/services/evolve-setup';
import { prepareTake } from '../../../app/services/take';
import { tools } from '../../../shared/contract/tools';
import { encodeWav } from '../../../shared/engine/audio-files/wav';
import { render } from '../../../shared/engine/player/render';
import { createScorer } from '../../../shared/engine/search/objectives';
import { findTuning } from '../../../shared/engine/search/tuning';
import { openApp } from '../../support/app';
import { hiddenTake, knownTake } from './hidden';
import type { Subject } from './patches';

/** A search as `evolve` sets it up, but in this thread, where its parts can be swapped and timed. */
export async function setUp(subject: Subject, seed: number, more = {}) {
  const { app, call } = await openApp();
  const hidden = { ...(await hiddenTake(call, subject, seed)), ...more };
  const caller = { files: null, signal: new AbortController().signal } as never;
  const { renderJob } = await prepareTake(app, hidden, caller, {
    start: 'default',
    durationMs: 0,
  });
  const { channels, sampleRate } = render(renderJob);
  const files = { read: async () => encodeWav(channels, sampleRate) };
  const args = tools.evolve.input.parse({
    ...knownTake(subject),
    ...more,
    targetPath: 'target.wav',
  });
  const { space, objective, axes, start, hz } = await prepareEvolve(app, args, { files } as never);
  const scorer = createScorer({ renderJob: space.renderJob, objective });
  return {
    hidden,
    space,
    axes,
    scorer,
    start: { params: start, distance: scorer.distance(start) },
    tuning: hz ? findTuning(space.renderJob, space.free, hz) : null,
  };
}
