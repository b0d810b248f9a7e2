import { isSongName } from '../../shared/contract/project-files';
import type { fileTools } from '../../shared/contract/tools/files';
import { sayList } from '../../shared/contract/wording';
import { findDependencies } from '../../shared/engine/compiler/dependencies';
import { stampNow, type Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { findImporters, mostNamed, renameTarget } from '../services/importers';
import { commitStep, draftsIn } from '../services/keep-drafts';
import { checkText, readSource } from '../services/source';
import { deleteTarget, duplicateFile, requireTarget } from '../workspace/files';
import { freeName } from '../../shared/contract/filenames';
import {
  currentVersion,
  isMissingOnDisk,
  importedVersion,
  latestCommit,
  requireSession,
  versionsByFile,
  versionsOf,
} from '../workspace/sessions';
import { isLibrary, type Version, type Workspace } from '../workspace/state';

/** A listing compiles at most this many files, for at most this long. */
const [mostChecked, checkMs] = [10, 10_000];

/**
 * Whether each version compiles against today's libraries. What was stored holds while all that it
 * reads is older. The others are compiled if they are few, and are otherwise unknown.
 */
async function checkVersions(app: Context, call: Call, versions: Version[]) {
  const { workspace } = app.store;
  const isKnown = async ({ filename, sha1, compiles, createdAt }: Version) => {
    if (compiles === null) return false;
    const { files, links } = findDependencies(
      await readSource(app, filename, await app.texts.get(sha1)),
    );
    const isOlder = (name: string) => {
      const read = importedVersion(workspace, name);
      return read && read === latestCommit(workspace, name) && read.createdAt < createdAt;
    };
    const isMissing = links.some(
      ({ reference, resolution }) => reference.kind === 'source' && !resolution.found,
    );
    return !(compiles && isMissing) && files.every(isOlder);
  };
  const known = await Promise.all(versions.map((version) => isKnown(version).catch(() => false)));
  const unknown = new Set(versions.filter((_, at) => !known[at]));
  const signal = AbortSignal.any([call.signal, AbortSignal.timeout(checkMs)]);
  const compile = async ({ filename, sha1 }: Version) =>
    (await checkText(app, filename, await app.texts.get(sha1), { signal, background: true })).ok;
  return Promise.all(
    versions.map(async (version) => {
      if (!unknown.has(version)) return version.compiles;
      return unknown.size > mostChecked ? null : compile(version).catch(() => null);
    }),
  );
}

/** Listing, renaming, duplicating and deleting whole files. */
export const fileHandlers: Handlers<typeof fileTools> = {
  async list_files({ folder = '', limit }, call, app) {
    const { workspace } = app.store;
    const { files, sounds } = ['', '.', '/'].includes(folder)
      ? { files: [...versionsByFile(workspace).keys()], sounds: [...workspace.sounds.keys()] }
      : requireTarget(workspace, folder);
    const all = [...files.sort(), ...sounds.sort()];
    const missing = all.filter((name) => isMissingOnDisk(workspace, name));
    const names = all.filter((name) => !isMissingOnDisk(workspace, name)).slice(0, limit);
    const versions = names.flatMap((name) => currentVersion(workspace, name) ?? []);
    const compiles = await checkVersions(app, call, versions);
    return {
      files: names.map((filename, at) => {
        const version = versions[at];
        if (!version) return { filename, kind: 'sound', versions: 1, draft: false, compiles: null };
        return {
          filename,
          kind: isSongName(filename) ? 'song' : isLibrary(filename) ? 'library' : 'patch',
          versions: versionsOf(workspace, filename).length,
          draft: app.drafts.textOf(version) !== undefined,
          compiles: compiles[at] ?? null,
        };
      }),
      total: all.length - missing.length,
      ...(missing.length > 0 && { missing: missing.slice(0, limit) }),
      projects: [...workspace.projects.keys()].sort(),
    };
  },

  rename_file: (args, call, app) =>
    app.memory.textEdits.run(async () => {
      const reply = await renameTarget(app, call, args);
      return { ...reply, sha1: currentVersion(app.store.workspace, reply.filename)?.sha1 };
    }, args.filename),

  async duplicate_file({ filename, to }, call, app) {
    let copy = { sha1: '', filename };
    const duplicate = (workspace: Workspace) => {
      const source = requireSession(workspace, { filename });
      const name = to ?? freeName(filename, (name) => versionsByFile(workspace).has(name));
      copy = { sha1: source.sha1, filename: name };
      return duplicateFile(workspace, source, name, stampNow(call), app.drafts.textOf(source));
    };
    await commitStep(app, duplicate, { selector: call.actor });
    return copy;
  },

  async delete_file({ filename }, call, app) {
    const importers = await findImporters(app, requireTarget(app.store.workspace, filename));
    await app.projects.whileDeleting(filename, () =>
      commitStep(app, (workspace) => {
        const target = requireTarget(workspace, filename);
        const drafts = target.files.flatMap((name) => draftsIn(app, name));
        return deleteTarget(workspace, target, stampNow(call), drafts);
      }),
    );
    const warning = `It was read by ${sayList(importers, mostNamed)}. undo brings it back.`;
    return { filename, deleted: true, importers, warnings: importers.length > 0 ? [warning] : [] };
  },
};
