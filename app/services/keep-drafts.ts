import type { Draft } from '../workspace/drafts';
import { withVersion } from '../workspace/edits';
import { currentVersion } from '../workspace/sessions';
import { person, sessionKey, type Workspace } from '../workspace/state';
import type { Context } from './context';
import { stampNow } from './stamp';

type Needs = Pick<Context, 'store' | 'texts' | 'drafts'>;

/** The label of a version that was made from a draft. */
export const keptLabel = 'uncommitted typing';

/** Turns drafts into versions. That is no undo step, so that no later undo can lose them. */
export async function keepDrafts({ store, texts, drafts }: Needs, toKeep: Draft[]): Promise<void> {
  for (const draft of toKeep) {
    const kept = { filename: draft.filename, sha1: await texts.put(draft.text) };
    await store.commit((workspace) =>
      workspace.versions.has(sessionKey(kept))
        ? workspace
        : withVersion(
            workspace,
            { ...kept, label: keptLabel, compiles: null },
            stampNow({ actor: person }),
          ),
    );
    if (drafts.textOf(draft) === draft.text) await drafts.set(draft, null);
  }
}

/** Keeps the drafts whose session is gone since `before`, or is no longer what its file shows. */
export function keepDisplacedDrafts(app: Needs, before = app.store.workspace): Promise<void> {
  const { workspace } = app.store;
  const showing = (state: Workspace, { filename, sha1 }: Draft) =>
    currentVersion(state, filename)?.sha1 === sha1;
  const displaced = (draft: Draft) =>
    !workspace.versions.has(sessionKey(draft)) ||
    (showing(before, draft) && !showing(workspace, draft));
  return keepDrafts(app, [...app.drafts.get().values()].filter(displaced));
}
