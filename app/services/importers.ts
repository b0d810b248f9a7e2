// Who reads which file, found by the resolver alone, and renames that keep it so.

import { folderOf } from '../../shared/contract/filenames';
import { isSongName } from '../../shared/contract/project-files';
import { sayList } from '../../shared/contract/wording';
import { createMover, findDependencies, treeOf } from '../../shared/engine/compiler/dependencies';
import { createResolver } from '../../shared/engine/compiler/resolve';
import { sameJson } from '../workspace/changes';
import { planRename, renameStep, requireTarget, type Target } from '../workspace/files';
import { recordStep } from '../workspace/history';
import { projectsOf } from '../workspace/projects';
import { currentVersion, importedVersion, versionsByFile } from '../workspace/sessions';
import { isLibrary, type Draft, type Version, type Workspace } from '../workspace/state';
import { withVersions } from '../workspace/versions';
import { stampNow, type Call } from './call';
import { fileChangedFailure } from './commit-text';
import type { Context } from './context';
import { commitStep } from './keep-drafts';
import type { Reader } from './source';

/** A message names at most this many files. */
export const mostNamed = 8;

/** The paths of a workspace, and all that each of its files reads, directly or not. */
async function traceImports({ texts }: Reader, workspace: Workspace) {
  const read = async (filename: string) => {
    const version = importedVersion(workspace, filename) ?? currentVersion(workspace, filename);
    // A damaged text has been reported, and names nothing.
    return version ? [[filename, await texts.get(version.sha1).catch(() => '')] as const] : [];
  };
  const entries = await Promise.all([...versionsByFile(workspace).keys()].map(read));
  const files = Object.fromEntries(entries.flat());
  const source = {
    filename: '',
    code: '',
    files,
    sounds: [...workspace.sounds.keys()],
    projects: projectsOf(workspace),
  };
  const tree = treeOf(source);
  const resolve = createResolver(tree);
  const reads = new Map(
    Object.entries(files).map(([filename, code]) => [
      filename,
      findDependencies({ ...source, filename, code }, resolve),
    ]),
  );
  return { tree, reads };
}

/** The files outside a target that read something in it, directly or not. */
export async function findImporters(app: Reader, { files, sounds }: Target): Promise<string[]> {
  const inside = new Set([...files, ...sounds]);
  const { reads } = await traceImports(app, app.store.workspace);
  return [...reads]
    .filter(
      ([filename, read]) =>
        !inside.has(filename) && [...read.files, ...read.sounds].some((name) => inside.has(name)),
    )
    .map(([filename]) => filename)
    .sort();
}

type Trace = Awaited<ReturnType<typeof traceImports>>;

/**
 * Gives the function that makes a file's text follow some moves. A library's names depend on the
 * patch that reads it, so it is left alone where its patches would need different texts.
 */
function createRewriter({ tree, reads }: Trace, moves: Map<string, string>, after: Workspace) {
  const follow = createMover(tree, moves, projectsOf(after));
  const patchesOf = new Map<string, string[]>();
  for (const [patch, { files }] of reads) {
    if (isLibrary(patch) || isSongName(patch)) continue;
    for (const file of [patch, ...files]) {
      if (!patchesOf.get(file)?.push(patch)) patchesOf.set(file, [patch]);
    }
  }
  return (code: string, filename: string) => {
    // Patches in one folder find the same files.
    const patches = new Map(
      patchesOf
        .get(filename)
        ?.map((patch) => [folderOf(patch) + folderOf(moves.get(patch) ?? ''), patch]),
    );
    const readers = patches.size > 0 ? [...patches.values()] : [filename];
    const [text = code, ...others] = new Set(readers.map((patch) => follow(code, filename, patch)));
    return others.length === 0 ? text : code;
  };
}

/** Renames a file, a sound or a folder as one step. With `updateImports`, what names it follows. */
export async function renameTarget(
  app: Context,
  call: Call,
  { filename, to, updateImports }: { filename: string; to: string; updateImports: boolean },
) {
  const { workspace } = app.store;
  const plan = planRename(workspace, requireTarget(workspace, filename), to);
  const moves = new Map([...plan.files, ...plan.sounds]);
  const moved = (name: string) => moves.get(name) ?? name;
  const before = await traceImports(app, workspace);
  const rewrite = createRewriter(before, moves, plan.renamed);

  const rewritten = new Map<string, { old: Version; sha1: string }>();
  for (const name of updateImports ? versionsByFile(workspace).keys() : []) {
    const old = currentVersion(workspace, name);
    const text = old && (await app.texts.get(old.sha1).catch(() => undefined));
    const code = text && rewrite(text, name);
    if (old && code && code !== text) rewritten.set(name, { old, sha1: await app.texts.put(code) });
  }

  await commitStep(app, (latest) => {
    call.signal.throwIfAborted();
    const target = requireTarget(latest, filename);
    const renaming = planRename(latest, target, to);
    const stamp = stampNow(call);
    const label = `follows ${renaming.to}`;
    const versions = [...rewritten].map(([name, { old, sha1 }]) => {
      const current = currentVersion(latest, name);
      if (current?.sha1 !== old.sha1) throw fileChangedFailure(name, current);
      return { filename: moved(name), sha1, label, compiles: old.compiles };
    });
    const [undoDrafts, redoDrafts]: [Draft[], Draft[]] = [[], []];
    for (const draft of updateImports ? app.drafts.get().values() : []) {
      if (draft.sha1 !== currentVersion(latest, draft.filename)?.sha1) continue;
      const old = { ...draft, filename: moved(draft.filename) };
      const { sha1 } = rewritten.get(draft.filename) ?? draft;
      const next = { ...old, sha1, text: rewrite(draft.text, draft.filename) };
      if (sameJson(old, next)) continue;
      undoDrafts.push(old);
      redoDrafts.push(next);
    }
    const details = { ...renameStep(target, renaming, stamp), undoDrafts, redoDrafts };
    return recordStep(latest, withVersions(renaming.renamed, versions, stamp), details);
  });

  const after = await traceImports(app, app.store.workspace);
  const readsOthers = [...before.reads].flatMap(([name, { files, sounds }]) => {
    const now = after.reads.get(moved(name));
    const isSame =
      !now ||
      sameJson([...files, ...sounds].map(moved).sort(), [...now.files, ...now.sounds].sort());
    return isSame ? [] : moved(name);
  });
  const fix = updateImports
    ? 'Mend their imports, or undo.'
    : 'Undo, and rename with updateImports.';
  return {
    filename: plan.to,
    updated: [...rewritten.keys()].map(moved).sort(),
    warnings:
      readsOthers.length === 0
        ? []
        : [
            `These no longer read the files that they did: ${sayList(readsOthers.sort(), mostNamed)}. ${fix}`,
          ],
  };
}
