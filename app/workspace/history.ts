import { Failure } from '../../shared/contract/errors';
import { limits } from '../../shared/contract/limits';
import { changesBetween, withChanges, withHead } from './changes';
import { selectFocus, withoutStalePointers } from './selection';
import {
  sessionKey,
  undoableTables,
  type Change,
  type Draft,
  type Focus,
  type Move,
  type Stamp,
  type Step,
  type Workspace,
} from './state';
import { withMoves, withRestored } from './versions';

/** What a step holds beside its changes. */
export interface StepDetails extends Stamp {
  /** What was done, in the past tense and without its author: "set gain to 0.5". */
  label: string;
  /** What to show once it is undone, and once it is redone. */
  undoFocus?: Focus;
  redoFocus?: Focus;
  /** The files that it renames, before its other changes. */
  moves?: Move[];
  /** The drafts that it takes away, and those that it makes; both under the names after `moves`. */
  undoDrafts?: Draft[];
  redoDrafts?: Draft[];
}

function stepSide(from: Workspace, to: Workspace, focus: Focus = null, drafts: Draft[] = []) {
  // Which version a file shows decides what its importers read, so it is restored too.
  const shown = changesBetween(from, to, ['shown']).filter(([, , number]) => number !== null);
  const changes = [...changesBetween(from, to, undoableTables), ...shown];
  return { changes, focus, ...(drafts.length > 0 && { drafts }) };
}

/** `after`, with its changes to the work recorded as one undo step. No change makes no step. */
export function recordStep(before: Workspace, after: Workspace, details: StepDetails): Workspace {
  const { label, actor, at, moves = [] } = details;
  const moved = withMoves(before, moves);
  const redo = stepSide(moved, after, details.redoFocus, details.redoDrafts);
  if (moves.length === 0 && redo.changes.every(([table]) => table === 'shown')) return after;
  const undo = stepSide(after, moved, details.undoFocus, details.undoDrafts);
  const step: Step = { label, actor, at, undo, redo, ...(moves.length > 0 && { moves }) };
  const number = before.head.step + 1;
  const dropped = [...before.steps.keys()]
    .filter((key) => Number(key) > number || Number(key) <= number - limits.undoSteps)
    .map((key): Change => ['steps', key, null]);
  return withHead(withChanges(after, [...dropped, ['steps', String(number), step]]), {
    step: number,
  });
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

const reversed = (moves: Move[]) => moves.map(([from, to]): Move => [to, from]);

/** Undoes or redoes one step, and selects what it changed. */
export function applyStep(workspace: Workspace, direction: Direction, now: number): Workspace {
  const { moves = [], [direction]: side } = requireStep(workspace, direction);
  const changed =
    direction === 'redo'
      ? withRestored(withMoves(workspace, moves), side.changes)
      : withMoves(withRestored(workspace, side.changes), reversed(moves));
  const step = workspace.head.step + (direction === 'redo' ? 1 : -1);
  return selectFocus(withoutStalePointers(withHead(changed, { step })), side.focus, now);
}

/** The drafts as a step leaves them. Typing that has changed since the step is never taken away. */
export function draftsAfterStep(drafts: Draft[], step: Step, direction: Direction): Draft[] {
  const move = (drafts: Draft[], moves: Move[]) => {
    const names = new Map(moves);
    return drafts.map((draft) => ({
      ...draft,
      filename: names.get(draft.filename) ?? draft.filename,
    }));
  };
  const exchange = (drafts: Draft[], taken: Draft[] = [], given: Draft[] = []) => {
    const takenTexts = new Map(taken.map((draft) => [sessionKey(draft), draft.text]));
    return [
      ...drafts.filter((draft) => takenTexts.get(sessionKey(draft)) !== draft.text),
      ...given,
    ];
  };
  const { moves = [], undo, redo } = step;
  return direction === 'redo'
    ? exchange(move(drafts, moves), undo.drafts, redo.drafts)
    : move(exchange(drafts, redo.drafts, undo.drafts), reversed(moves));
}

/** The steps that can be undone, newest first. */
export function doneSteps({ steps, head }: Workspace): Step[] {
  const numbers = Array.from({ length: steps.size }, (_, back) => head.step - back);
  return numbers.flatMap((number) => steps.get(String(number)) ?? []);
}
