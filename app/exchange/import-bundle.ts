import { Failure } from '../../shared/contract/errors';
import { computeSha1 } from '../../shared/engine/sha1';
import { withChanges, withHead } from '../workspace/changes';
import { recordStep } from '../workspace/history';
import { mergeFile, updateFiles, type StoredFile } from './merge-history';
import { currentText, renameInBundle, type Bundle, type BundleFile } from './bundle';
import { chooseNames } from './placement';
import { select } from '../workspace/selection';
import { activeSession, currentVersion, findVersion, versionsByFile } from '../workspace/sessions';
import {
  isLibrary,
  type Change,
  type Draft,
  type Session,
  type Stamp,
  type Workspace,
} from '../workspace/state';
import type { Call } from '../services/call';
import type { Context } from '../services/context';
import { keepDisplacedDrafts, keepDrafts } from '../services/keep-drafts';
import { checkSourceSize, checkText, type Checked } from '../services/source';
import { stampNow } from '../services/stamp';
import type { Incoming } from './incoming';

/** A bundle whose texts and sounds are on disk, though the workspace does not name them yet. */
interface StoredBundle extends Pick<Bundle, 'selected' | 'head'> {
  files: StoredFile[];
  sounds: Change[];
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

/** How many texts are written in parallel. A backup may hold thousands. */
const writesAtOnce = 32;

async function place(workspace: Workspace, { bundle, mode: meets }: Incoming) {
  if (meets === 'update') return { bundle, warnings: [] };
  const { files, sounds } = await chooseNames(workspace, bundle, meets);
  const renamed = renameInBundle(bundle, files, sounds);
  // A version that is here already stays as it is, and gets no copy with rewritten imports.
  for (const [index, file] of meets === 'kin' ? renamed.files.entries() : []) {
    for (const [at, version] of bundle.files[index]?.versions.entries() ?? []) {
      const session = { filename: file.filename, sha1: await computeSha1(version.text) };
      if (findVersion(workspace, session)) file.versions[at] = version;
    }
  }
  const warnings = [...files, ...sounds].map(
    ([old, name]) => `${old} came in as ${name}, since its name was taken.`,
  );
  return { bundle: renamed, warnings };
}

async function storeFile(
  { texts }: Context,
  file: BundleFile,
  signal: AbortSignal,
): Promise<StoredFile> {
  const versions = [];
  for (let at = 0; at < file.versions.length; at += writesAtOnce) {
    signal.throwIfAborted();
    const batch = file.versions.slice(at, at + writesAtOnce);
    versions.push(
      ...(await Promise.all(
        batch.map(async (version) => ({ ...version, sha1: await texts.put(version.text) })),
      )),
    );
  }
  return { ...file, versions };
}

async function store(app: Context, bundle: Bundle, signal: AbortSignal): Promise<StoredBundle> {
  const stored: StoredBundle = { ...bundle, files: [], sounds: [] };
  for (const { name, bytes } of bundle.sounds)
    stored.sounds.push(['sounds', name, await app.sounds.put(name, bytes)]);
  for (const file of bundle.files) stored.files.push(await storeFile(app, file, signal));
  return stored;
}

function withBundle(
  workspace: Workspace,
  stored: StoredBundle,
  { mode: meets }: Incoming,
  stamp: Stamp,
): Workspace {
  const withSounds = withChanges(workspace, stored.sounds);
  const withFiles =
    meets === 'update'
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
 * what the bundle shows. Records each result in its version, and returns the first failure.
 */
async function check(
  app: Context,
  call: Call,
  stored: StoredBundle,
  trial: () => Workspace,
): Promise<Checked> {
  const isUncheckedLibrary = ({ filename, versions }: StoredFile) =>
    isLibrary(filename) && !stored.head && versions.every(({ compiles }) => compiles === null);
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

/** A library that arrives under the name of a standard one changes the patches that are here. */
async function shadowWarnings({ store, library }: Context, bundle: Bundle) {
  const here = versionsByFile(store.workspace);
  const warnings: string[] = [];
  for (const { filename } of here.size === 0 ? [] : bundle.files) {
    if (!isLibrary(filename) || here.has(filename)) continue;
    // For want of a warning, no load should fail.
    if ((await library.text(filename).catch(() => null)) === null) continue;
    warnings.push(
      `${filename} stands in for Faust's own ${filename} in every patch, until it is deleted.`,
    );
  }
  return warnings;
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
  const { bundle, warnings } = await place(app.store.workspace, incoming);
  const stored = await store(app, bundle, call.signal);
  const stamp = stampNow(call);

  const checked = await check(app, call, stored, () =>
    withBundle(app.store.workspace, stored, incoming, stamp),
  ).catch((thrown: unknown): Checked => {
    const { code, message } = Failure.from(thrown);
    // A backup must open even if the patch that it shows never finishes compiling.
    if (!stored.head || code === 'cancelled') throw thrown;
    return { ok: false, errors: message, diagnostics: [] };
  });
  const main = stored.files.find(({ filename }) => filename === stored.selected);
  const sha1 = main?.versions[main.current]?.sha1;
  const session = main && sha1 ? { filename: main.filename, sha1 } : null;
  const outcome = { session, checked, warnings: [...incoming.warnings, ...warnings] };
  if (!checked.ok && persistOnSuccessOnly) return { ...outcome, persisted: false, names: [] };

  outcome.warnings.push(...(await shadowWarnings(app, bundle)));
  let before = app.store.workspace;
  await app.store.commit(
    (workspace) => {
      call.signal.throwIfAborted();
      const previous =
        (session && currentVersion(workspace, session.filename)) ?? activeSession(workspace);
      return recordStep((before = workspace), withBundle(workspace, stored, incoming, stamp), {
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
  const names = [
    ...bundle.files.map(({ filename }) => filename),
    ...bundle.sounds.map(({ name }) => name),
  ];
  return { ...outcome, persisted: true, names };
}
