import type { historyTools } from '../../shared/contract/tools/history';
import { doneSteps, nextStep, requireStep, applyStep, type Direction } from '../workspace/history';
import type { Workspace } from '../workspace/state';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { commitStep } from '../services/keep-drafts';
import { storeGestures } from '../services/live-values';
import { describeSelection } from './sessions';
import { authorName } from '../services/stamp';

async function undoOrRedo(app: Context, direction: Direction, call: Call) {
  // A nudge that has not come to rest yet is the latest step.
  await storeGestures(app, { drags: false });
  let before = app.store.workspace;
  const edit = (workspace: Workspace) => applyStep((before = workspace), direction, Date.now());
  await commitStep(app, edit, { direction, selector: call.actor });
  const { label, actor } = requireStep(before, direction);
  const { version, workspace } = app.store.get();
  return { label, actor: authorName(actor), version, ...describeSelection(workspace) };
}

export const historyHandlers: Handlers<typeof historyTools> = {
  undo: (_args, call, app) => undoOrRedo(app, 'undo', call),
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
