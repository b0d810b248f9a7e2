import { Failure } from '../../shared/contract/errors';
import { isSameActor } from '../../shared/contract/tools/fields';
import type { historyTools } from '../../shared/contract/tools/history';
import { doneSteps, nextStep, requireStep, applyStep, type Direction } from '../workspace/history';
import { withStepRebased } from '../workspace/on-disk';
import type { Step, Workspace } from '../workspace/state';
import { authorName, type Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { commitStep } from '../services/keep-drafts';
import { storeGestures } from '../services/live-values';
import { nameOther } from '../services/selection-notices';
import { describeSelection } from '../workspace/sessions';

async function undoOrRedo(app: Context, direction: Direction, call: Call, mine = false) {
  // A nudge that has not come to rest yet is the latest step.
  await storeGestures(app, { drags: false });
  let step!: Step;
  const isOthers = () => !isSameActor(step.actor, call.actor);
  const whose = () => `${nameOther(step.actor, call.actor)} made that step (${step.label}).`;
  const edit = (workspace: Workspace) => {
    step = requireStep(workspace, direction);
    if (!mine || !isOthers()) {
      return withStepRebased(workspace, applyStep(workspace, direction, Date.now()), direction);
    }
    throw new Failure(
      'conflict',
      `The last step is not yours, so nothing was undone. ${whose()}`,
      'Take your own change back with edit_code or set_run_params, or go back to a version with set_session.',
    );
  };
  await commitStep(app, edit, { direction, selector: call.actor });
  const { version, workspace } = app.store.get();
  const back = direction === 'undo' ? 'redo' : 'undo';
  return {
    label: step.label,
    actor: authorName(step.actor),
    version,
    ...describeSelection(workspace),
    ...(isOthers() &&
      call.actor.kind === 'assistant' && {
        warnings: [`${whose()} If that was not meant, call ${back}.`],
      }),
  };
}

export const historyHandlers: Handlers<typeof historyTools> = {
  undo: ({ mine }, call, app) => undoOrRedo(app, 'undo', call, mine),
  redo: (_args, call, app) => undoOrRedo(app, 'redo', call),

  get_history({ limit }, _call, { store: { workspace } }) {
    const done = doneSteps(workspace);
    return {
      steps: done
        .slice(0, limit)
        .map(({ label, actor, at }) => ({ label, actor: authorName(actor), at })),
      total: done.length,
      redo: nextStep(workspace, 'redo')?.label ?? null,
    };
  },
};
