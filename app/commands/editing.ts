import { Failure } from '../../shared/contract/errors';
import type { editingTools } from '../../shared/contract/tools/editing';
import type { Params } from '../../shared/contract/tools/fields';
import { bakeDefaults } from '../../shared/engine/compiler/bake';
import { withPrecision } from '../../shared/engine/compiler/syntax/precision';
import type { Patch } from '../../shared/engine/measure/patch';
import { computeSha1 } from '../../shared/engine/sha1';
import type { Call } from '../services/call';
import { fileChangedFailure, type FileState, type Rewrite } from '../services/commit-text';
import type { Context, Handlers } from '../services/context';
import { findPreset } from '../services/live-values';
import { loadPatch, readPatchSource } from '../services/patch';
import { checkText, compileProblems } from '../services/source';
import { findVersionByText, requireSession, type SessionQuery } from '../workspace/sessions';
import { applyEdits } from '../workspace/text';
import { commitAndListen } from '../services/commit-and-listen';

/** Replaces a file's whole text, and keeps what the person had typed as a version first. */
const replaceWith =
  (code: string) =>
  ({ draft }: FileState): Rewrite => ({
    code,
    keep: draft === undefined || draft === code ? undefined : { text: draft, compiles: null },
  });

/** Changes a file's current text, or the person's draft if that compiles. `sha1` is the text that was read. */
function editText(
  app: Context,
  call: Call,
  {
    filename,
    sha1,
    label,
    listen,
  }: { filename: string; sha1?: string; label?: string; listen?: boolean },
  change: (base: string) => string | Promise<string>,
) {
  const rewrite = async ({ version, draft, isOverlapped }: FileState): Promise<Rewrite> => {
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
    const keep = draft === undefined ? undefined : { text: draft, compiles: await compiles(draft) };
    const stored = await app.texts.get(version.sha1);
    const [first, second] = keep?.compiles && !isOverlapped ? [keep.text, stored] : [stored, draft];
    const rewriteFrom = async (base: string) => ({
      code: await change(base),
      base,
      keep,
      exclusive: true,
    });
    // What the edit names may be in only one of the two texts.
    return rewriteFrom(first).catch((thrown: unknown) => {
      if (second === undefined) throw thrown;
      return rewriteFrom(second).catch(() => Promise.reject(Failure.from(thrown)));
    });
  };
  return commitAndListen(
    app,
    call,
    { filename, label, persistOnSuccessOnly: true, rewrite },
    listen,
  );
}

/** The live values that are not the defaults, with moves that have not been stored yet. */
function movedValues({ live }: Context, { filename, controls, values }: Patch): Params {
  const now =
    live.patch.get()?.filename === filename ? { ...values, ...live.values.targets } : values;
  return Object.fromEntries(
    controls.flatMap(({ path, init }) => (now[path] === init ? [] : [[path, now[path] ?? init]])),
  );
}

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
    const rewrite = replaceWith(code);
    return commitAndListen(app, call, { filename, label, persistOnSuccessOnly, rewrite }, listen);
  },

  edit_code({ edits, sha1, label, listen, ...args }, call, app) {
    const { workspace } = app.store;
    // A text that was undone or deleted names no file, and is a conflict in the selected one.
    const read = sha1 === undefined ? undefined : findVersionByText(workspace, sha1);
    const { filename } = requireSession(workspace, { filename: args.filename ?? read?.filename });

    return editText(app, call, { filename, sha1, label, listen }, (base) =>
      applyEdits(base, edits),
    );
  },

  async bake_values({ preset, filename: asked, label, listen }, call, app) {
    const patch = await loadPatch(app, { filename: asked }, call);
    const { filename } = patch;
    const values =
      preset === undefined ? movedValues(app, patch) : findPreset(patch, preset).params;
    const compile = async (code: string) => {
      const checked = await checkText(app, filename, code, call);
      return (checked.ok && checked.program) || null;
    };
    let warnings: string[] = [];
    label ??= `${preset === undefined ? 'the values' : `the preset ${preset}`} as defaults`;
    const reply = await editText(app, call, { filename, label, listen }, async (base) => {
      const baked = await bakeDefaults(base, values, compile);
      warnings = baked.warnings;
      return baked.code;
    });
    return { ...reply, warnings: [...warnings, ...reply.warnings] };
  },

  async set_precision({ precision, filename: asked }, call, app) {
    const { filename } = await readPatchSource(app, { filename: asked });
    const label = `${precision} precision`;
    return editText(app, call, { filename, label }, (base) => withPrecision(base, precision));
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
