import type { Call } from '../services/call';
import type { FileState } from '../services/commit-text';
import type { Context } from '../services/context';
import type { Place, SyncRequest } from '../workspace/buffers';
import { select } from '../workspace/selection';
import { activeSession, requireSession } from '../workspace/sessions';
import type { State } from '../workspace/store';
import { commitAndListen } from '../services/commit-and-listen';

/** A choice is known by its object, which does not survive the way to another tab. */
const choiceIds = new WeakMap<object, string>();

function describeSelection({ workspace, selectedBy }: State) {
  const active = activeSession(workspace);
  const session = active ? { filename: active.filename, sha1: active.sha1 } : null;
  if (!selectedBy) return { session, by: null };
  const id = choiceIds.get(selectedBy) ?? crypto.randomUUID();
  choiceIds.set(selectedBy, id);
  return { session, by: { actor: selectedBy.actor, id } };
}

/** The studio commands by which an editor keeps in step with the workspace. */
export const typingHandlers = {
  async sync_draft(
    { request }: { request?: SyncRequest },
    _call: Call,
    { typing, store }: Context,
  ) {
    const buffer = request ? await typing.buffers.sync(request) : null;
    return { buffer, selection: describeSelection(store.get()) };
  },

  async flush_draft({ buffer }: { buffer: string }, _call: Call, { typing }: Context) {
    return { saved: await typing.flush(buffer) };
  },

  /** Commits the draft as it is when its turn comes, so with every edit that came before it. */
  async commit_draft({ filename, sha1, isCurrent }: Place, call: Call, app: Context) {
    if (!isCurrent) {
      await app.store.commit((workspace) =>
        select(workspace, requireSession(workspace, { filename, sha1 }), Date.now()),
      );
    }
    const rewrite = ({ text = '', draft = text }: FileState) => ({ code: draft, base: draft });
    return commitAndListen(app, call, { filename, persistOnSuccessOnly: true, rewrite });
  },
};
