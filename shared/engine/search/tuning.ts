import { clamp } from '../analysis/audio';
import { centsBetween } from '../analysis/notes';
import { tryRender } from '../measure/trial';
import type { Control } from '../player/controls';
import type { RenderJob } from '../player/render';
import { controlAxis, searchMargin } from './axes';
import { lazyMeasures } from './measures';
import { withCandidate } from './playing';

/** The control that sets the pitch: where it gives the wanted one, and a semitone in its travel. */
export interface Tuning {
  path: string;
  position: number;
  semitone: number;
}

const pitchWords = /freq|pitch|tun|note|key|transp|semi|oct|f0|fund|root|hz/i;
const mostControls = 12;
const mostSteps = 7;
const inTuneCents = 5;
const nearCents = 50;
const nudgeSize = 0.03;

function measureHz(job: RenderJob): number | null {
  const audio = tryRender(job);
  return audio && lazyMeasures(audio).f0Hz();
}

/** Follows the secant of the pitch against the control's position, from a first guess. */
function tune(job: RenderJob, control: Control, hz: number, cents: number): Tuning | null {
  const { path, min, max, init } = control;
  const axis = controlAxis(control, searchMargin);
  const from = axis.positionOf(job.plan.values[path] ?? init);
  const value = axis.valueAt(from);
  // A control that reaches 0 is taken for semitones, and any other for a frequency.
  const guess = min <= 0 && max <= 127 ? value - cents / 100 : value * 2 ** (-cents / 1200);
  const nudge = Math.max(nudgeSize, axis.choices && 1 / axis.choices) * (from > 0.5 ? -1 : 1);
  const isUseful = Math.abs(cents) > nearCents && guess >= min && guess <= max;

  let last = { position: from, cents };
  let best = last;
  let position = isUseful ? axis.positionOf(guess) : from + nudge;
  let slope = 0;
  for (let step = 0; step < mostSteps; step++) {
    const heard = measureHz(withCandidate(job, { [path]: axis.valueAt(position) }));
    if (heard === null) {
      position = (position + last.position) / 2;
      continue;
    }
    const now = { position, cents: centsBetween(hz, heard) };
    if (Math.abs(now.cents - last.cents) < (slope ? 1 : inTuneCents)) break;
    slope = (now.cents - last.cents) / (now.position - last.position);
    if (Math.abs(now.cents) < Math.abs(best.cents)) best = now;
    if (Math.abs(best.cents) < inTuneCents) break;
    [last, position] = [now, clamp(position - now.cents / slope, 0, 1)];
  }
  if (slope === 0 || Math.abs(best.cents) > nearCents) return null;
  return { path, position: best.position, semitone: Math.abs(100 / slope) };
}

/**
 * Finds a control that brings the patch to a pitch, since a spectral distance has no slope toward a
 * far one. Names only say which to try first: a string's length or tension is found too.
 */
export function findTuning(job: RenderJob, controls: Control[], hz: number): Tuning | null {
  const heard = measureHz(job);
  if (heard === null) return null;
  const cents = centsBetween(hz, heard);
  const hasNotes = job.plan.events.some(({ type }) => type === 'noteOn');
  // A note that is in tune, or whole octaves off, needs no control.
  const offOctave = Math.abs(cents - 1200 * Math.round(cents / 1200));
  if (hasNotes && offOctave < nearCents) return null;

  const likelihood = ({ role, label, unit }: Control) =>
    4 * Number(role === 'freq' || role === 'key') +
    2 * Number(pitchWords.test(label)) +
    Number(pitchWords.test(unit));
  const likeliest = controls.toSorted((a, b) => likelihood(b) - likelihood(a));
  for (const control of likeliest.slice(0, mostControls)) {
    const tuning = tune(job, control, hz, cents);
    if (tuning) return tuning;
  }
  return null;
}
