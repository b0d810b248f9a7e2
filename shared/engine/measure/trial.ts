import { Failure } from '../../contract/errors';
import { limits } from '../../contract/limits';
import type { Params } from '../../contract/tools/fields';
import type { ScanFailure } from '../../contract/tools/measure';
import { firstNonFinite, fromDb, silenceDb } from '../analysis/audio';
import { clipping } from '../analysis/faults/level';
import { extendLazily, runaway } from '../analysis/faults/tail';
import type { Playback } from '../analysis/playback';
import { type Traits, measureTraits } from '../analysis/traits';
import { sayTime } from '../analysis/words';
import { type Rendered, type RenderJob, render } from '../player/render';
import { isFedPhrase, measureOnNoise, unlessTrapped } from './effect-checks';
import { describePlayback } from './playback';

export type Fault = Omit<ScanFailure, 'params' | 'note'>;

/** How a patch played at some values. A broken or silent sound has no traits. */
export interface Trial {
  fault: Fault | null;
  traits: Traits | null;
  /** What it cost. */
  ms: number;
}

/**
 * Plays a render job, and finds its worst fault as `listen` would. `played` is null where that
 * leaves no sound to measure.
 */
export function playForFault(job: RenderJob) {
  const start = performance.now();
  const toFault = <Kind extends Fault['kind']>(
    kind: Kind,
    { message, hint }: Omit<Fault, 'kind'>,
  ) => ({ kind, message, hint });
  let audio: Rendered;
  try {
    audio = render(job);
  } catch (thrown) {
    if (!(thrown instanceof Failure) || thrown.code !== 'dsp_trap') throw thrown;
    return { fault: toFault('dsp_trap', thrown), played: null };
  }

  const msOf = (frames: number) => (1000 * frames) / audio.sampleRate;
  const share = (performance.now() - start) / msOf(job.plan.frames);
  const playback = { ...describePlayback(job), replay: createReplay(job, share) };
  const extended = extendLazily(audio, playback);
  const grown = runaway(audio, playback, extended);
  if (grown) return { fault: toFault('runaway', grown), played: null };
  if (!audio.finite) {
    const message = `It gives NaN or infinity, first at ${sayTime(msOf(firstNonFinite(audio) ?? 0))}.`;
    const hint =
      "Narrow the control's range, or guard the division, log or sqrt with max(ma.EPSILON).";
    return { fault: toFault('non_finite', { message, hint }), played: null };
  }
  const clipped = clipping(audio);
  return { fault: clipped && toFault('clipping', clipped), played: { audio, playback, extended } };
}

/** Plays a render job with some values changed. */
export function runTrial(base: RenderJob, changes: Params, wantsTraits: boolean): Trial {
  const job = { ...base, plan: { ...base.plan, values: { ...base.plan.values, ...changes } } };
  const start = performance.now();
  const { fault, played } = playForFault(job);
  const traits = played && wantsTraits ? measureTraits(played.audio) : null;
  if (traits && isFedPhrase(job)) traits.onNoise = measureOnNoise(job);
  return { fault, traits, ms: performance.now() - start };
}

const audible = fromDb(silenceDb);

function isAudible(samples: Float32Array): boolean {
  for (const sample of samples) if (Math.abs(sample) > audible) return true;
  return false;
}

/** A candidate's sound; null if it traps, goes non-finite or is silent. */
export function tryRender(job: RenderJob, inputs?: Float32Array[]): Rendered | null {
  const audio = unlessTrapped(() => render(job, inputs));
  return audio?.finite && audio.channels.some(isAudible) ? audio : null;
}

/** A second render that would take longer than this is not made, and its faults go unjudged. */
const longestReplayMs = 6000;

/** Gives the means to render a job again. `share` is the part of real time that it took. */
export function createReplay(job: RenderJob, share: number): NonNullable<Playback['replay']> {
  const { plan } = job;
  return ({ durationMs, sampleRate = plan.sampleRate }) => {
    const frames = Math.round((durationMs * sampleRate) / 1000);
    // A sweep stretches with the render, and a recording is at one rate.
    const has = (wanted: string) => plan.inputs.some(({ type }) => type === wanted);
    if (has('sweep') || (has('recording') && sampleRate !== plan.sampleRate)) return null;
    const bytes = frames * plan.channels * Float32Array.BYTES_PER_ELEMENT;
    if (share * durationMs > longestReplayMs || bytes > limits.renderBytes) return null;
    const events = plan.events.map((event) => ({
      ...event,
      frame: Math.round((event.frame * sampleRate) / plan.sampleRate),
    }));
    // A trap outside the take that was asked for is no reason to withhold its report.
    return unlessTrapped(() => render({ ...job, plan: { ...plan, sampleRate, frames, events } }));
  };
}
