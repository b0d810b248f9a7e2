import type { Call } from '../services/call';
import type { Context } from '../services/context';
import type { SyncRequest } from '../workspace/buffers';
import { activeSession } from '../workspace/sessions';
import type { State } from '../workspace/store';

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
export const draftHandlers = {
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
};
