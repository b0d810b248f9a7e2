import { Failure } from '../../shared/contract/errors';
import { computeSha1 } from '../../shared/engine/sha1';
import { withChanges, withHead } from '../workspace/changes';
import { recordStep } from '../workspace/history';
import { withNothingToWrite } from '../workspace/on-disk';
import { mergeFile, updateFiles, type StoredFile } from './merge-history';
import { currentText, projectRows, type Bundle } from './bundle';
import { placeIncoming, type Placed } from './destination';
import { inBatches } from './disk';
import { select, withoutStalePointers } from '../workspace/selection';
import { activeSession, currentVersion, versionsByFile, versionsOf } from '../workspace/sessions';
import {
  isLibrary,
  versionKey,
  type Change,
  type Draft,
  type Session,
  type Stamp,
  type Workspace,
} from '../workspace/state';
import type { Call } from '../services/call';
import type { Context } from '../services/context';
import { keepDisplacedDrafts, keepDrafts } from '../services/keep-drafts';
import { warnOfLibraries } from '../services/library-warnings';
import { checkSourceSize, checkText, type Checked } from '../services/source';
import { stampNow } from '../services/stamp';
import type { Incoming } from './incoming';

/** A bundle whose texts and sounds are on disk, though the workspace does not name them yet. */
interface StoredBundle extends Pick<Bundle, 'selected' | 'head'> {
  files: StoredFile[];
  /** The names of the sounds that were stored. */
  sounds: string[];
  /** The rows of its sounds and projects, and the removal of what makes way for it. */
  changes: Change[];
  warnings: string[];
}

/** What came of an import. `names` are the files and sounds as the workspace has them. */
export interface ImportResult {
  /** What the bundle shows; for one without code, its first sound. */
  session: Session | null;
  checked: Checked;
  persisted: boolean;
  names: string[];
  warnings: string[];
}

/** Writes the texts and the sounds. In a folder, a sound that cannot be decoded is only left out. */
async function store(
  app: Context,
  { bundle, removed = [] }: Placed,
  { mode, origin }: Incoming,
  signal: AbortSignal,
): Promise<StoredBundle> {
  const { workspace } = app.store;
  const stored: StoredBundle = { ...bundle, files: [], sounds: [], changes: [], warnings: [] };
  for (const { name, bytes } of bundle.sounds) {
    signal.throwIfAborted();
    try {
      const here = mode === 'folder' ? workspace.sounds.get(name) : undefined;
      const isKnown = here && here.sha1 === (await computeSha1(bytes));
      if (!isKnown) stored.changes.push(['sounds', name, await app.sounds.put(name, bytes)]);
      stored.sounds.push(name);
    } catch (thrown) {
      const { code, message, hint } = Failure.from(thrown);
      if (mode !== 'folder' || (code !== 'invalid_args' && code !== 'too_large')) throw thrown;
      stored.warnings.push(`${name} was left out. ${message} ${hint}`);
    }
  }

  const texts = [
    ...new Set(bundle.files.flatMap(({ versions }) => versions.map(({ text }) => text))),
  ];
  const sha1s = new Map(
    await inBatches(texts, signal, async (text) => [text, await app.texts.put(text)] as const),
  );
  stored.files = bundle.files.map((file) => ({
    ...file,
    versions: file.versions.map((one) => ({ origin, ...one, sha1: sha1s.get(one.text) ?? '' })),
  }));

  for (const [name, row] of projectRows(bundle.projects)) {
    // A backup leaves the include paths that are here in effect.
    if (mode !== 'kin' || !workspace.projects.has(name))
      stored.changes.push(['projects', name, row]);
  }
  for (const name of removed) {
    const versions = versionsOf(workspace, name).map((it): Change => [
      'versions',
      versionKey(it),
      null,
    ]);
    stored.changes.push(...versions, ['sounds', name, null]);
  }
  return stored;
}

function withBundle(
  workspace: Workspace,
  stored: StoredBundle,
  { mode }: Incoming,
  stamp: Stamp,
): Workspace {
  const changed = withChanges(workspace, stored.changes);
  const withSounds = mode === 'folder' ? withoutStalePointers(changed) : changed;
  const withFiles =
    mode === 'update' || mode === 'folder'
      ? updateFiles(withSounds, stored.files, stamp)
      : stored.files.reduce((next, file) => mergeFile(next, file, stamp), withSounds);
  const shown = stored.selected === null ? undefined : currentVersion(withFiles, stored.selected);
  if (!stored.head) return shown ? select(withFiles, shown, stamp.at) : withFiles;
  const { lastPatch } = stored.head;
  const patchExists =
    lastPatch !== null && !isLibrary(lastPatch) && versionsByFile(withFiles).has(lastPatch);
  return withHead(withFiles, {
    ...stored.head,
    lastPatch: patchExists ? lastPatch : workspace.head.lastPatch,
    selected: shown?.filename ?? workspace.head.selected,
  });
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
  const stored = await store(app, placed, incoming, call.signal);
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
  let before = app.store.workspace;
  await app.store.commit(
    (workspace) => {
      call.signal.throwIfAborted();
      const previous =
        (session && currentVersion(workspace, session.filename)) ?? activeSession(workspace);
      const joined = withNothingToWrite(withBundle(workspace, stored, incoming, stamp), names);
      return recordStep((before = workspace), joined, {
        ...stamp,
        label: `loaded ${incoming.name}`,
        undoFocus: previous && { filename: previous.filename, sha1: previous.sha1 },
        redoFocus: session,
      });
    },
    undefined,
    call.actor,
  );
  await keepDisplacedDrafts(app, before);
  await importDrafts(app, stored.files);
  outcome.warnings.push(...(await warnOfLibraries(app, before, names, call.signal)));
  return { ...outcome, persisted: true, names };
}
