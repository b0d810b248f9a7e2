import type { Actor } from '../../shared/contract/tools/fields';
import { draftsAfterStep, nextStep, type Direction } from '../workspace/history';
import { currentVersion, findVersion } from '../workspace/sessions';
import { person, sessionKey, type Draft, type Step, type Workspace } from '../workspace/state';
import { withKeptTyping } from '../workspace/versions';
import type { Context } from './context';

type Needs = Pick<Context, 'store' | 'texts' | 'drafts'>;

/** The drafts over any version of a file. */
export const draftsIn = ({ drafts }: Pick<Context, 'drafts'>, filename: string): Draft[] =>
  [...drafts.get().values()].filter((draft) => draft.filename === filename);

/** Turns drafts into versions. That is no undo step, so that no later undo can lose them. */
export async function keepDrafts({ store, texts, drafts }: Needs, toKeep: Draft[]): Promise<void> {
  for (const draft of toKeep) {
    const typed = { filename: draft.filename, sha1: await texts.put(draft.text) };
    await store.commit((workspace) => withKeptTyping(workspace, typed, draft));
    if (drafts.textOf(draft) === draft.text) await drafts.set(draft, null);
  }
}

/** Keeps the drafts whose session is gone since `before`, or is no longer what its file shows. */
export function keepDisplacedDrafts(app: Needs, before = app.store.workspace): Promise<void> {
  const { workspace } = app.store;
  const showing = (state: Workspace, { filename, sha1 }: Draft) =>
    currentVersion(state, filename)?.sha1 === sha1;
  const displaced = (draft: Draft) =>
    !findVersion(workspace, draft) || (showing(before, draft) && !showing(workspace, draft));
  return keepDrafts(app, [...app.drafts.get().values()].filter(displaced));
}

/**
 * Commits an edit that makes, undoes or redoes a step, and lets the drafts go where the step takes
 * their files. Each is stored in its new place before it leaves the old. Gives the step, if any.
 */
export async function commitStep(
  app: Needs & Pick<Context, 'typing'>,
  edit: (workspace: Workspace) => Workspace,
  { direction = 'redo', selector }: { direction?: Direction; selector?: Actor } = {},
): Promise<Step | undefined> {
  const { store, drafts } = app;
  let before = store.workspace;
  let step: Step | undefined;
  const applyEdit = (workspace: Workspace) => {
    const after = edit((before = workspace));
    const hasStepped = after.head.step !== before.head.step;
    step = hasStepped ? nextStep(direction === 'undo' ? before : after, 'undo') : undefined;
    return after;
  };

  const [left, displaced, writes]: [Draft[], Draft[], Promise<void>[]] = [[], [], []];
  const placeDrafts = () => {
    if (!step) return;
    const old = [...drafts.get().values()];
    const placed = new Map<string, Draft>();
    for (const draft of draftsAfterStep(old, step, direction)) {
      const there = placed.get(sessionKey(draft));
      if (!there) placed.set(sessionKey(draft), draft);
      else if (there.text !== draft.text) displaced.push(draft);
    }
    left.push(...old.filter((draft) => !placed.has(sessionKey(draft))));
    for (const draft of placed.values()) {
      if (drafts.textOf(draft) !== draft.text) writes.push(drafts.set(draft, draft.text));
    }
  };

  const options = {
    actor: selector ?? person,
    selects: Boolean(selector),
    beforeSwap: placeDrafts,
  };
  await app.typing.commit(applyEdit, options);
  await Promise.all(writes);
  const unchanged = left.filter((draft) => drafts.textOf(draft) === draft.text);
  await Promise.all(unchanged.map((draft) => drafts.set(draft, null)));
  await keepDrafts(app, displaced);
  await keepDisplacedDrafts(app);
  return step;
}
