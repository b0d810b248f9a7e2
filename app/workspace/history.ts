import { Failure } from '../../shared/contract/errors';
import { limits } from '../../shared/contract/limits';
import type { Actor } from '../../shared/contract/tools/fields';
import { changesBetween, withChanges, withHead } from './changes';
import { versionsByFile } from './sessions';
import { selectFocus, withoutStalePointers } from './selection';
import { undoableTables, type Change, type Focus, type Step, type Workspace } from './state';

/** Who makes an edit, and when. */
export interface Stamp {
  actor: Actor;
  at: number;
}

/** What a step holds beside its changes. */
export interface StepDetails extends Stamp {
  /** What was done, in the past tense and without its author: "set gain to 0.5". */
  label: string;
  /** What to show once it is undone, and once it is redone. */
  undoFocus?: Focus;
  redoFocus?: Focus;
}

/**
 * Undo does not cover Orbit positions, so they are kept in step with the files here. They go with
 * a file that is gone, unless another came in the same step: that is a rename, done or undone.
 */
function withOrbitsFollowing(before: Workspace, after: Workspace): Workspace {
  if (after.versions === before.versions) return after;
  const [was, is] = [versionsByFile(before), versionsByFile(after)];
  const [arrived, ...others] = [...is.keys()].filter((filename) => !was.has(filename));
  const changes = [...after.orbits]
    .filter(([filename]) => !is.has(filename))
    .flatMap(([filename, orbit]): Change[] => [
      ['orbits', filename, null],
      ...(arrived && others.length === 0 ? [['orbits', arrived, orbit] satisfies Change] : []),
    ]);
  return changes.length > 0 ? withChanges(after, changes) : after;
}

/** `after`, with its changes to the work recorded as one undo step. No change makes no step. */
export function recordStep(before: Workspace, after: Workspace, note: StepDetails): Workspace {
  const changes = changesBetween(before, after, undoableTables);
  if (changes.length === 0) return after;
  const { label, actor, at, undoFocus = null, redoFocus = null } = note;
  const step: Step = {
    label,
    actor,
    at,
    undo: { changes: changesBetween(after, before, undoableTables), focus: undoFocus },
    redo: { changes, focus: redoFocus },
  };
  const number = before.head.step + 1;
  const dropped = [...before.steps.keys()]
    .filter((key) => Number(key) > number || Number(key) <= number - limits.undoSteps)
    .map((key): Change => ['steps', key, null]);
  const recorded = withChanges(after, [...dropped, ['steps', String(number), step]]);
  return withHead(withOrbitsFollowing(before, recorded), { step: number });
}

export type Direction = 'undo' | 'redo';

/** The step that an undo would take back, or that a redo would make again. */
export function nextStep(workspace: Workspace, direction: Direction): Step | undefined {
  return workspace.steps.get(String(workspace.head.step + (direction === 'redo' ? 1 : 0)));
}

/** That step, or a `not_found`. */
export function requireStep(workspace: Workspace, direction: Direction): Step {
  const step = nextStep(workspace, direction);
  if (step) return step;
  throw new Failure(
    'not_found',
    `There is nothing to ${direction}.`,
    direction === 'undo'
      ? `get_history lists the steps that can be undone; the last ${limits.undoSteps} are kept.`
      : 'Only an undo can be redone, and only until the next edit.',
  );
}

/** Undoes or redoes one step, and selects what it changed. */
export function applyStep(workspace: Workspace, direction: Direction, now: number): Workspace {
  const { changes, focus } = requireStep(workspace, direction)[direction];
  const step = workspace.head.step + (direction === 'redo' ? 1 : -1);
  const moved = withHead(withChanges(workspace, changes), { step });
  return selectFocus(withoutStalePointers(withOrbitsFollowing(workspace, moved)), focus, now);
}

/** The steps that can be undone, newest first. */
export function doneSteps(workspace: Workspace): Step[] {
  const numbers = Array.from(
    { length: workspace.steps.size },
    (_, back) => workspace.head.step - back,
  );
  return numbers.flatMap((number) => workspace.steps.get(String(number)) ?? []);
}
