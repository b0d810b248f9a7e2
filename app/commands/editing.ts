import { computeSha1 } from '../../shared/engine/sha1';
import type { editingTools } from '../../shared/contract/tools/editing';
import { requireSession, findVersionByText, type SessionQuery } from '../workspace/sessions';
import { applyEdits } from '../workspace/text';
import { fileChangedFailure, type Rewrite, type FileState } from '../services/commit-text';
import type { Context, Handlers } from '../services/context';
import { commitAndListen } from './listen';
import { checkText, compileProblems } from '../services/source';

/** Replaces a file's whole text, and keeps what the person had typed as a version first. */
const replaceWith =
  (code: string) =>
  ({ text, draft }: FileState): Rewrite => ({
    code,
    base: text,
    keep: draft === undefined || draft === code ? undefined : { text: draft, compiles: null },
  });

async function storedOrRefused(app: Context, query: SessionQuery) {
  const { sha1 } = query;
  const refused =
    sha1 !== undefined &&
    !findVersionByText(app.store.workspace, sha1) &&
    app.memory.refused.get(sha1);
  if (refused) return { sha1, ...refused };
  const session = requireSession(app.store.workspace, query);
  return { ...session, code: await app.texts.get(session.sha1) };
}

export const editingHandlers: Handlers<typeof editingTools> = {
  submit({ code, filename = 'sketch.dsp', label, listen, persistOnSuccessOnly }, call, app) {
    // The person submits their own draft, so whatever they type meanwhile follows from `code`.
    const rewrite = call.actor.kind === 'person' ? () => ({ code, base: code }) : replaceWith(code);
    return commitAndListen(app, call, { filename, label, persistOnSuccessOnly, rewrite }, listen);
  },

  edit_code({ edits, sha1, label, listen, ...args }, call, app) {
    const { workspace } = app.store;
    // A text that was undone or deleted names no file, and is a conflict in the selected one.
    const read = sha1 === undefined ? undefined : findVersionByText(workspace, sha1);
    const { filename } = requireSession(workspace, { filename: args.filename ?? read?.filename });

    const rewrite = async ({ version, draft }: FileState): Promise<Rewrite> => {
      if (!version) throw fileChangedFailure(filename, version);
      const isCurrent =
        sha1 === undefined ||
        sha1 === version.sha1 ||
        (draft !== undefined && sha1 === (await computeSha1(draft)));
      if (!isCurrent) throw fileChangedFailure(filename, version);
      const compiles = (text: string) =>
        checkText(app, filename, text, call).then(
          ({ ok }) => ok,
          () => false,
        );
      const keep =
        draft === undefined ? undefined : { text: draft, compiles: await compiles(draft) };
      const base = keep?.compiles ? keep.text : await app.texts.get(version.sha1);
      return { code: applyEdits(base, edits), base, keep, exclusive: true };
    };
    return commitAndListen(
      app,
      call,
      { filename, label, persistOnSuccessOnly: true, rewrite },
      listen,
    );
  },

  async get_errors(query, call, app) {
    const { sha1, filename, code } = await storedOrRefused(app, query);
    return { sha1, filename, ...compileProblems(await checkText(app, filename, code, call)) };
  },

  async set_draft({ text, ...session }, _call, { store, texts, drafts }) {
    requireSession(store.workspace, session);
    await drafts.set(session, text === texts.peek(session.sha1) ? null : text);
    return {};
  },
};
