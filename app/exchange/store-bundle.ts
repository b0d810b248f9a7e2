import { Failure } from '../../shared/contract/errors';
import { computeSha1 } from '../../shared/engine/sha1';
import { withChanges, withHead } from '../workspace/changes';
import { mergeFile, updateFiles, type StoredFile } from './merge-history';
import { projectRows, type Bundle } from './bundle';
import { type Placed } from './destination';
import { inBatches } from './disk';
import { select, withoutStalePointers } from '../workspace/selection';
import { currentVersion, versionsByFile, versionsOf } from '../workspace/sessions';
import { isLibrary, versionKey, type Change, type Stamp, type Workspace } from '../workspace/state';
import type { Context } from '../services/context';
import type { Incoming } from './incoming';

/** A bundle whose texts and sounds are on disk, though the workspace does not name them yet. */
export interface StoredBundle extends Pick<Bundle, 'selected' | 'head'> {
  files: StoredFile[];
  /** The names of the sounds that were stored. */
  sounds: string[];
  /** The rows of its sounds and projects, and the removal of what makes way for it. */
  changes: Change[];
  warnings: string[];
}

/** Writes the texts and the sounds. In a folder, a sound that cannot be decoded is only left out. */
export async function storeBundle(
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

/** The workspace with a stored bundle in it, and its file selected. It makes no undo step. */
export function withBundle(
  workspace: Workspace,
  stored: StoredBundle,
  { mode }: Incoming,
  stamp: Stamp,
): Workspace {
  const changed = withChanges(workspace, stored.changes);
  const prepared = mode === 'folder' ? withoutStalePointers(changed) : changed;
  const withFiles =
    mode === 'update' || mode === 'folder'
      ? updateFiles(prepared, stored.files, stamp)
      : stored.files.reduce((next, file) => mergeFile(next, file, stamp), prepared);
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
