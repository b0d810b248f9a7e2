import { baseName, folderOf } from '../../shared/contract/filenames';
import { sayClauses, sayList } from '../../shared/contract/wording';
import { findDependencies } from '../../shared/engine/compiler/dependencies';
import { isStandardLibrary } from '../../shared/engine/compiler/resolve';
import type { Source } from '../../shared/engine/compiler/service';
import { projectOf } from '../workspace/projects';
import {
  activePatch,
  currentVersion,
  importedVersion,
  versionsByFile,
} from '../workspace/sessions';
import { isLibrary, isPatch, type Workspace } from '../workspace/state';
import type { Context } from './context';
import { readSource } from './source';

/** No patch is compiled for longer than this to find out whether a library has broken it. */
const checkMs = 6000;

function sayHiding(workspace: Workspace, filename: string): string {
  const folder = folderOf(filename);
  const users = projectOf(workspace, filename)
    ? `the files in ${folder}, and the patches that have it as an include path`
    : folder
      ? `the patches in ${folder}`
      : 'every patch outside a project';
  return `${filename} stands in for Faust's own ${baseName(filename)}: it hides the standard library from ${users}, until it is renamed or deleted.`;
}

/** The patches that were there before and now read one of these files, the active one first. */
async function findUsers(app: Context, before: Workspace, changed: Set<string>): Promise<Source[]> {
  const { workspace, tab } = app.store.get();
  const names = new Set([
    activePatch(workspace)?.filename ?? '',
    ...versionsByFile(workspace).keys(),
  ]);
  const users: Source[] = [];
  for (const filename of names) {
    const sha1 = currentVersion(workspace, filename)?.sha1;
    if (!isPatch(filename) || !sha1 || sha1 === tab.heldBack) continue;
    if (currentVersion(before, filename)?.sha1 !== sha1) continue;
    const code = await app.texts.get(sha1).catch(() => '');
    const source = await readSource({ texts: app.texts, store: { workspace } }, filename, code);
    if (findDependencies(source).files.some((file) => changed.has(file))) users.push(source);
  }
  return users;
}

/**
 * What a command that stored these files has done to other patches since `before`: which new
 * libraries hide standard ones, and which patches compiled before and no longer do.
 */
export async function warnOfLibraries(
  app: Context,
  before: Workspace,
  filenames: string[],
  callSignal: AbortSignal,
): Promise<string[]> {
  const { workspace } = app.store;
  const changed = filenames.filter(
    (name) =>
      isLibrary(name) &&
      importedVersion(workspace, name)?.sha1 !== importedVersion(before, name)?.sha1,
  );
  if (changed.length === 0) return [];
  const warnings = changed
    .filter((name) => isStandardLibrary(baseName(name)) && !importedVersion(before, name))
    .map((name) => sayHiding(workspace, name));

  const users = await findUsers(app, before, new Set(changed));
  const signal = AbortSignal.any([callSignal, AbortSignal.timeout(checkMs)]);
  const compile = (source: Source) => app.compiler.compile(source, { signal, background: true });
  const [broken, unchecked] = [new Map<string, string>(), new Set(users.map((it) => it.filename))];
  const check = async (source: Source) => {
    const { filename, code } = source;
    const now = await compile(source);
    const earlier = { texts: app.texts, store: { workspace: before } };
    if (!now.ok && (await compile(await readSource(earlier, filename, code))).ok) {
      broken.set(filename, now.diagnostics[0]?.message ?? '');
    }
    unchecked.delete(filename);
  };
  await Promise.allSettled(users.map(check));

  const names = users.map(({ filename }) => filename).filter((name) => broken.has(name));
  const causes = [...new Set(names.map((name) => broken.get(name) ?? ''))];
  const libraries = sayList(changed, 3);
  if (names.length > 0) {
    warnings.push(
      `The change to ${libraries} breaks ${sayList(names, 20)}: ${sayClauses(causes, 2)}. Mend what is broken, or undo.`,
    );
  }
  if (unchecked.size > 0) {
    warnings.push(
      `${libraries} is also read by ${sayList([...unchecked], 10)}, which could not be checked in ${checkMs / 1000} s.`,
    );
  }
  return warnings;
}
