import type { Params } from '../../contract/tools/fields';
import type { Take } from '../../contract/tools/take';
import { clamp, round } from '../analysis/audio';
import type { PlanEvent } from '../player/plan';
import type { RenderJob } from '../player/render';
import { type Axis, choiceAxis } from './axes';

/*
 * How a recording was played is only guessed from it, so the guesses are searched with the controls.
 * They go by names that no control can have, since a path starts with a slash.
 */

const shortestHoldMs = 10;

/** The axes for a take of one guessed note or press, with the values that the take has. */
export function playingAxes(
  { plan }: RenderJob,
  lengthMs: number,
): { axes: Axis[]; start: Params } {
  const [on, off, ...more] = plan.events;
  if (!on || more.length > 0) return { axes: [], start: {} };
  const msOf = (frames: number) => (1000 * frames) / plan.sampleRate;
  // The end of the travel holds it throughout.
  const longest = Math.max(1.1 * lengthMs, 2 * shortestHoldMs);
  const span = longest - shortestHoldMs;
  const hold: Axis = {
    path: 'holdMs',
    choices: 0,
    valueAt: (position) => round(shortestHoldMs + position * span, 1),
    positionOf: (ms) => clamp((ms - shortestHoldMs) / span, 0, 1),
  };
  const holdMs = round(msOf((off?.frame ?? plan.frames) - on.frame), 1);
  if (on.type !== 'noteOn') return { axes: [hold], start: { holdMs } };
  // A sub-oscillator or an FM ratio puts the pitch that is heard an octave from the key.
  const octaves = [-1, 0, 1].filter((it) => on.note + 12 * it >= 0 && on.note + 12 * it <= 127);
  const axes = [hold, choiceAxis('octave', octaves)];
  // A recording may be out of tune, or only seem so for its detuned oscillators.
  const toKey = round(Math.round(on.note) - on.note, 2);
  if (toKey === 0) return { axes, start: { holdMs, octave: 0 } };
  return {
    axes: [...axes, choiceAxis('detune', [0, toKey])],
    start: { holdMs, octave: 0, detune: 0 },
  };
}

const shiftedNote = (note: number, { octave = 0, detune = 0 }: Params) =>
  round(clamp(note + 12 * octave + detune, 0, 127), 2);

/** The control values of a candidate, without its guesses at how to play. */
export const withoutPlaying = ({ holdMs, octave, detune, ...values }: Params): Params => values;

/** The render job with a candidate's values, and played as the candidate has it. */
export function withCandidate(job: RenderJob, candidate: Params): RenderJob {
  const { plan } = job;
  const { holdMs } = candidate;
  let { events } = plan;
  const [first] = events;
  if (first && holdMs !== undefined) {
    const frame = first.frame + Math.round((holdMs * plan.sampleRate) / 1000);
    const on =
      first.type === 'set' ? first : { ...first, note: shiftedNote(first.note, candidate) };
    const off: PlanEvent =
      on.type === 'set' ? { ...on, frame, value: 0 } : { type: 'noteOff', frame, note: on.note };
    events = frame < plan.frames ? [on, off] : [on];
  }
  const values = { ...plan.values, ...withoutPlaying(candidate) };
  return { ...job, plan: { ...plan, events, values } };
}

/** The take that plays a candidate so. */
export function takeWith(take: Take, candidate: Params): Take {
  const { holdMs } = candidate;
  const [note] = take.notes ?? [];
  const [press] = take.script ?? [];
  if (holdMs === undefined) return take;
  if (note)
    return { ...take, notes: [{ ...note, note: shiftedNote(note.note, candidate), holdMs }] };
  if (!press) return take;
  const release = { ...press, atMs: press.atMs + holdMs, value: 0 };
  return { ...take, script: release.atMs < (take.durationMs ?? 0) ? [press, release] : [press] };
}
