import { Failure } from '../../contract/errors';
import type { Params } from '../../contract/tools/fields';
import type { ControlAtLimit } from '../../contract/tools/search';
import { indexOfMax } from '../analysis/audio';
import { resolveControl } from '../player/control-paths';
import { listControls, type Control } from '../player/controls';
import { whyFixed } from '../player/plan';
import type { RenderJob } from '../player/render';
import { clamp, fromPosition, snap, toPosition } from '../player/scale';

/** Something that a search moves, with its travel laid out from 0 to 1. */
export interface Axis {
  path: string;
  /** How many values it has, if they are few and each gets an equal share of the travel; else 0. */
  choices: number;
  valueAt(position: number): number;
  positionOf(value: number): number;
}

/** A position on each axis. */
export type Point = number[];

const mostChoices = 16;
/** A search closes in on the end of an axis without reaching it, so its axes run a little further. */
export const searchMargin = 0.01;
/** A control this near an end of its travel counts as being there. */
const nearEnd = 0.01;

export function choiceAxis(path: string, values: number[]): Axis {
  const { length } = values;
  return {
    path,
    choices: length,
    valueAt: (position) => values[Math.min(length - 1, Math.floor(position * length))]!,
    positionOf: (value) => (indexOfMax(values.map((it) => -Math.abs(it - value))) + 0.5) / length,
  };
}

/** The control in its own scale and steps. The axis runs `margin` past each of its ends. */
export function controlAxis(control: Control, margin = 0): Axis {
  const { path, min, max, step, style } = control;
  if ('options' in style) {
    const values = style.options.map(({ value }) => clamp(control, value));
    return choiceAxis(
      path,
      values.sort((a, b) => a - b),
    );
  }
  const length = step > 0 ? Math.round((max - min) / step) + 1 : Infinity;
  if (length <= mostChoices) {
    return choiceAxis(
      path,
      Array.from({ length }, (_, i) => snap(control, min + i * step)),
    );
  }
  return {
    path,
    choices: 0,
    valueAt: (position) =>
      snap(control, fromPosition(control, position * (1 + 2 * margin) - margin)),
    positionOf: (value) => (toPosition(control, value) + margin) / (1 + 2 * margin),
  };
}

export const paramsAt = (axes: Axis[], point: Point): Params =>
  Object.fromEntries(axes.map((axis, i) => [axis.path, axis.valueAt(point[i]!)]));

export const toPoint = (axes: Axis[], params: Params): Point =>
  axes.map((axis) => axis.positionOf(params[axis.path]!));

/** Mirrors a position that has left the travel back into it. */
export const reflect = (position: number): number => 1 - Math.abs((Math.abs(position) % 2) - 1);

/** Why a search must leave a control alone: the plan fixes it, or it only starts the sound. */
export function whyNotSearched(control: Control, { plan }: RenderJob): string | null {
  if (control.kind === 'button') return 'it is a button';
  return control.role === 'gate' ? 'it starts the sound' : whyFixed(control, plan);
}

/** The controls that `paths` names, or else all that are in sight and may move. */
export function freeControls(renderJob: RenderJob, paths: string[] | undefined): Control[] {
  const controls = listControls(renderJob.program);
  const named = paths?.map((path) => resolveControl(controls, path));
  for (const control of named ?? []) {
    const reason = whyNotSearched(control, renderJob);
    if (!reason) continue;
    const message = `A search cannot move ${control.path}: ${reason}.`;
    throw new Failure('invalid_args', message, 'Leave it out of paths, or change the take.');
  }
  const free = controls.filter(
    (control) =>
      named?.includes(control) ?? !(control.hidden || whyNotSearched(control, renderJob)),
  );
  if (free.length > 0) return free;
  throw new Failure(
    'invalid_args',
    'The patch has no control that a search can move.',
    'Turn its numbers into sliders, such as hslider("cutoff[scale:log]", 1000, 50, 10000, 1). Buttons, and the freq, gain and gate of notes, stay as they are.',
  );
}

/** The sliders that stand at an end of their range. */
export function findLimits(controls: Control[], params: Params): ControlAtLimit[] {
  return controls.flatMap((control): ControlAtLimit[] => {
    const { path } = control;
    const position = toPosition(control, params[path]!);
    const isSlider = control.kind !== 'checkbox' && !('options' in control.style);
    if (!isSlider || (position > nearEnd && position < 1 - nearEnd)) return [];
    return [{ path, end: position < 0.5 ? 'min' : 'max', value: params[path]! }];
  });
}
