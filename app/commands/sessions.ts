import type { Actor } from '../../shared/contract/tools/fields';
import type { sessionTools } from '../../shared/contract/tools/sessions';
import { withHead } from '../workspace/changes';
import { deleteVersion } from '../workspace/edits';
import { deleteTarget, requireTarget } from '../workspace/files';
import { select } from '../workspace/selection';
import {
  activeSession,
  currentVersion,
  describeSelection,
  isImportable,
  listSessions,
  requireSession,
  usageOf,
  versionsOf,
} from '../workspace/sessions';
import { isLibrary, type Version } from '../workspace/state';
import type { Context, Handlers } from '../services/context';
import { commitStep, draftsIn } from '../services/keep-drafts';
import { authorName, stampNow } from '../services/call';

/** Steps down (1) or up (-1) the list. Position -1, above the top, is the empty slot. */
async function stepThroughSessions(
  { store, memory }: Context,
  direction: 1 | -1,
  actor: Actor,
  staysAtTop = false,
) {
  const { workspace } = await store.commit(
    (workspace) => {
      const active = activeSession(workspace);
      const { sessionCursor: cursor } = memory;
      const goesOn =
        cursor?.over === workspace.versions && active && cursor.list[cursor.at] === active;
      const list = goesOn ? cursor.list : listSessions(workspace);
      const from = list.findIndex(({ sha1 }) => sha1 === active?.sha1);
      const wanted = from < 0 && direction < 0 ? Infinity : from + direction;
      const at = Math.min(staysAtTop ? Math.max(0, wanted) : wanted, list.length - 1);
      memory.sessionCursor = { list, at, over: workspace.versions };
      return at === from ? workspace : select(workspace, list[at] ?? null, Date.now());
    },
    undefined,
    actor,
  );
  return describeSelection(workspace);
}

export const sessionHandlers: Handlers<typeof sessionTools> = {
  get_session: (_args, _call, { store }) => describeSelection(store.workspace),

  list_sessions({ limit, filename, history }, _call, { store: { workspace }, memory }) {
    if (filename !== undefined) requireSession(workspace, { filename });
    // The caller now knows the new order, and expects the next step to follow it.
    memory.sessionCursor = null;
    const all = history
      ? [...workspace.versions.values()]
          .filter((version) => version.filename === (filename ?? version.filename))
          .sort((a, b) => b.createdAt - a.createdAt)
      : listSessions(workspace, filename);
    const isCurrent = ({ filename, sha1, number }: Version) => {
      const current = currentVersion(workspace, filename);
      return history ? current?.number === number : current?.sha1 === sha1;
    };
    const sessions = all.slice(0, limit).map((version) => ({
      sha1: version.sha1,
      filename: version.filename,
      number: version.number,
      parent: version.parent,
      label: version.label,
      author: authorName(version.author),
      current: isCurrent(version),
      kind: 'static' as const,
      compilation_time: version.createdAt,
      last_used_time: usageOf(workspace, version).usedAt,
      usage_score: usageOf(workspace, version).score,
    }));
    return { sessions, order: workspace.head.order, total: all.length };
  },

  async set_session(query, { actor }, { store }) {
    const { workspace } = await store.commit(
      (workspace) => select(workspace, requireSession(workspace, query), Date.now()),
      undefined,
      actor,
    );
    const { sha1, filename } = requireSession(workspace, {});
    return { sha1, filename };
  },

  prev_session: (_args, call, app) => stepThroughSessions(app, 1, call.actor),
  next_session: ({ stayAtTop }, call, app) => stepThroughSessions(app, -1, call.actor, stayAtTop),

  async delete_session(query, call, app) {
    const { sha1, filename, number } = requireSession(app.store.workspace, query);
    await commitStep(app, (workspace) => {
      const version = requireSession(workspace, { filename, sha1, number });
      const siblings = versionsOf(workspace, filename);
      // A library is listed as one session, so its sha1 alone stands for all of it.
      const isWholeLibrary =
        query.number === undefined &&
        isLibrary(filename) &&
        version === siblings.findLast(isImportable);
      return isWholeLibrary || siblings.length === 1
        ? deleteTarget(
            workspace,
            requireTarget(workspace, filename),
            stampNow(call),
            draftsIn(app, filename),
          )
        : deleteVersion(workspace, version, stampNow(call));
    });
    return { sha1, filename, deleted: true };
  },

  get_session_order: (_args, _call, { store }) => ({ order: store.workspace.head.order }),

  async set_session_order({ order }, _call, { store, memory }) {
    await store.commit((workspace) => withHead(workspace, { order }));
    memory.sessionCursor = null;
    return { order };
  },
};
