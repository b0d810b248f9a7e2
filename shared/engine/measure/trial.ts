import { Failure } from '../../contract/errors';
import type { Params } from '../../contract/tools/fields';
import type { ScanFailure } from '../../contract/tools/measure';
import { firstNonFinite, peakOf } from '../analysis/audio';
import { clipping } from '../analysis/faults/level';
import { extendLazily, runaway } from '../analysis/faults/tail';
import { type Traits, measureTraits } from '../analysis/traits';
import { sayTime } from '../analysis/words';
import { type Rendered, type RenderJob, render } from '../player/render';
import { describePlayback } from './playback';
import { createReplay } from './verdict';

export type Fault = Omit<ScanFailure, 'params'>;

/** How a patch played at some values. A broken or silent sound has no traits. */
export interface Trial {
  fault: Fault | null;
  traits: Traits | null;
  /** What it cost. */
  ms: number;
}

/** Plays a render job with some values changed. Its faults are those that `listen` would find. */
export function runTrial(base: RenderJob, changes: Params, wantsTraits: boolean): Trial {
  const job = { ...base, plan: { ...base.plan, values: { ...base.plan.values, ...changes } } };
  const start = performance.now();
  const done = (fault: Fault | null, traits: Traits | null = null): Trial => ({
    fault: fault && { kind: fault.kind, message: fault.message, hint: fault.hint },
    traits,
    ms: performance.now() - start,
  });
  let audio: Rendered;
  try {
    audio = render(job);
  } catch (thrown) {
    if (!(thrown instanceof Failure) || thrown.code !== 'dsp_trap') throw thrown;
    return done({ kind: 'dsp_trap', message: thrown.message, hint: thrown.hint });
  }

  const msOf = (frames: number) => (1000 * frames) / audio.sampleRate;
  const share = (performance.now() - start) / msOf(job.plan.frames);
  const playback = { ...describePlayback(job), replay: createReplay(job, share) };
  const grown = runaway(audio, playback, extendLazily(audio, playback));
  if (grown) return done({ ...grown, kind: 'runaway' });
  if (!audio.finite) {
    return done({
      kind: 'non_finite',
      message: `It gives NaN or infinity, first at ${sayTime(msOf(firstNonFinite(audio) ?? 0))}.`,
      hint: "Narrow the control's range, or guard the division, log or sqrt with max(ma.EPSILON).",
    });
  }
  const clipped = clipping(audio, peakOf(audio.channels.map((channel) => peakOf(channel))));
  return done(
    clipped && { ...clipped, kind: 'clipping' },
    wantsTraits ? measureTraits(audio) : null,
  );
}
