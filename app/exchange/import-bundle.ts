import { Failure } from '../../shared/contract/errors';
import { recordStep } from '../workspace/history';
import { withNothingToWrite } from '../workspace/on-disk';
import { type StoredFile } from './merge-history';
import { currentText } from './bundle';
import { placeIncoming } from './destination';
import { activeSession, currentVersion } from '../workspace/sessions';
import { isLibrary, type Draft, type Session, type Workspace } from '../workspace/state';
import { withKeptTyping } from '../workspace/versions';
import { stampNow, type Call } from '../services/call';
import { planCarry } from '../services/carry-settings';
import type { Context } from '../services/context';
import { keepDisplacedDrafts, keepDrafts } from '../services/keep-drafts';
import { warnOfLibraries } from '../services/library-warnings';
import { checkSourceSize, checkText, type Checked } from '../services/source';
import type { Incoming } from './incoming';
import { storeBundle, withBundle, type StoredBundle } from './store-bundle';

/** What came of an import. `names` are the files and sounds as the workspace has them. */
export interface ImportResult {
  /** What the bundle shows; for one without code, its first sound. */
  session: Session | null;
  checked: Checked;
  persisted: boolean;
  names: string[];
  warnings: string[];
}

/**
 * Checks the libraries that came unchecked, since only a valid one may replace another, and then
 * what the bundle shows. Of a whole folder or workspace it checks only the latter. Records each result in its version, and returns the first failure.
 */
async function check(
  app: Context,
  call: Call,
  stored: StoredBundle,
  isWhole: boolean,
  trial: () => Workspace,
): Promise<Checked> {
  const isUncheckedLibrary = ({ filename, versions }: StoredFile) =>
    isLibrary(filename) && !isWhole && versions.every(({ compiles }) => compiles === null);
  const libraries = stored.files.filter(isUncheckedLibrary).reverse();
  // They may import each other, so each counts as valid until its own check fails.
  for (const version of libraries.flatMap(({ versions }) => versions)) version.compiles = true;
  const results: Checked[] = [];
  for (const file of new Set([
    ...libraries,
    ...stored.files.filter(({ filename }) => filename === stored.selected),
  ])) {
    const result = await checkText(
      { ...app, store: { workspace: trial() } },
      file.filename,
      currentText(file),
      call,
    );
    const version = file.versions[file.current];
    if (version && !stored.head) version.compiles = result.ok;
    results.push(result);
  }
  return results.find((result) => !result.ok) ?? results.at(-1) ?? { ok: true };
}

/** Restores drafts. Where a text already has another draft, the incoming one becomes a version. */
async function importDrafts(app: Context, files: StoredFile[]): Promise<void> {
  const drafts = files.flatMap(({ filename, versions }) =>
    versions.flatMap(({ sha1, draft }): Draft[] =>
      draft === undefined ? [] : [{ filename, sha1, text: draft }],
    ),
  );
  for (const draft of drafts) {
    const ours = app.drafts.textOf(draft) ?? draft.text;
    await (ours === draft.text ? app.drafts.set(draft, draft.text) : keepDrafts(app, [draft]));
  }
}

/** Commits an assistant's load. Typing stays in the editor, and is kept as it was as a version. */
async function commitUnderTyping(
  app: Context,
  { actor }: Call,
  edit: (workspace: Workspace) => Workspace,
) {
  const [before, typed] = [app.store.workspace, [...app.drafts.get().values()]];
  const { overlaps } = await app.typing.commit(edit, { actor, selects: true });
  for (const { text, ...over } of typed) {
    const shownIn = (workspace: Workspace) => currentVersion(workspace, over.filename)?.sha1;
    if (shownIn(before) !== over.sha1 || shownIn(app.store.workspace) === over.sha1) continue;
    const kept = { filename: over.filename, sha1: await app.texts.put(text) };
    await app.store.commit((workspace) => withKeptTyping(workspace, kept, over));
  }
  return overlaps.map(
    (filename) =>
      `The person has typed over the same code in ${filename}. Their text stays in their editor.`,
  );
}

/** Brings a bundle into the workspace as one undo step, or not at all. */
export async function importBundle(
  app: Context,
  call: Call,
  incoming: Incoming,
  persistOnSuccessOnly: boolean,
): Promise<ImportResult> {
  for (const { versions } of incoming.bundle.files)
    for (const { text } of versions) checkSourceSize(text);
  const placed = await placeIncoming(app, incoming);
  const stored = await storeBundle(app, placed, incoming, call.signal);
  const isWhole = incoming.mode === 'folder' || stored.head !== undefined;
  const stamp = stampNow(call);

  const checked = await check(app, call, stored, isWhole, () =>
    withBundle(app.store.workspace, stored, incoming, stamp),
  ).catch((thrown: unknown): Checked => {
    const { code, message } = Failure.from(thrown);
    // A backup or a folder must open even if the patch that it shows never finishes compiling.
    if (!isWhole || code === 'cancelled') throw thrown;
    return { ok: false, errors: message, diagnostics: [] };
  });
  const main = stored.files.find(({ filename }) => filename === stored.selected);
  const sha1 = main?.versions[main.current]?.sha1;
  const session = main && sha1 ? { filename: main.filename, sha1 } : null;
  const outcome = { session, checked, warnings: [...incoming.warnings, ...stored.warnings] };
  if (!checked.ok && persistOnSuccessOnly) return { ...outcome, persisted: false, names: [] };

  outcome.warnings.unshift(...placed.warnings);
  const names = [...stored.files.map(({ filename }) => filename), ...stored.sounds];
  const isUpdate = incoming.mode === 'update' || incoming.mode === 'folder';
  const edited = isUpdate ? withBundle(app.store.workspace, stored, incoming, stamp) : null;
  const unset = stored.files.filter(({ settings }) => !settings).map(({ filename }) => filename);
  const changed = unset.filter(
    (name) => edited && currentVersion(edited, name) !== currentVersion(app.store.workspace, name),
  );
  const carry = await planCarry(app, edited ?? app.store.workspace, changed, call.signal);

  let before = app.store.workspace;
  const edit = (workspace: Workspace) => {
    call.signal.throwIfAborted();
    const previous =
      (session && currentVersion(workspace, session.filename)) ?? activeSession(workspace);
    const joined = withNothingToWrite(withBundle(workspace, stored, incoming, stamp), names);
    return recordStep((before = workspace), carry.apply(joined), {
      ...stamp,
      label: `loaded ${incoming.name}`,
      undoFocus: previous && { filename: previous.filename, sha1: previous.sha1 },
      redoFocus: session,
    });
  };
  // The person expects to see the file that they drop, but an assistant's load must not take their typing.
  if (isUpdate && call.actor.kind === 'assistant') {
    outcome.warnings.push(...(await commitUnderTyping(app, call, edit)));
  } else {
    await app.store.commit(edit, undefined, call.actor);
    await keepDisplacedDrafts(app, before);
  }
  outcome.warnings.push(...carry.notes);
  await importDrafts(app, stored.files);
  outcome.warnings.push(...(await warnOfLibraries(app, before, names, call.signal)));
  return { ...outcome, persisted: true, names };
}
