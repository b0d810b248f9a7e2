import { Failure } from '../../shared/contract/errors';
import { baseName } from '../../shared/contract/filenames';
import { formatBytes, limits } from '../../shared/contract/limits';
import type {
  CompileOptions,
  CompileService,
  Rejection,
  Source,
} from '../../shared/engine/compiler/service';
import type { Program } from '../../shared/engine/player/program';
import { findReferences } from '../../shared/engine/compiler/syntax/references';
import { versionsByFile, importedVersion } from '../workspace/sessions';
import { isLibrary, type Workspace } from '../workspace/state';
import type { WorkspaceStorage } from '../storage/open';

/** The workspace may be one that has not been committed, to try it out. */
type Reader = Pick<WorkspaceStorage, 'texts'> & { store: { workspace: Workspace } };

/** Fails with `too_large` for a text past the limit. */
export function checkSourceSize(code: string): void {
  const bytes = new TextEncoder().encode(code).length;
  if (bytes <= limits.sourceBytes) return;
  throw new Failure(
    'too_large',
    `The source is ${formatBytes(bytes)}; the limit is ${formatBytes(limits.sourceBytes)}.`,
    'Move part of it to a .lib, or long tables to a sound that soundfile reads.',
  );
}

/**
 * A text with all that it may import as of now. Every library goes along, since one may shadow a
 * standard library that the text never names; patches only where something names them.
 */
export async function readSource(
  { store, texts }: Reader,
  filename: string,
  code: string,
): Promise<Source> {
  const { workspace } = store;
  const names = [...versionsByFile(workspace).keys()];
  const patchesNamedIn = (text: string) => {
    const named = findReferences(text).files.map(baseName);
    return names.filter((name) => named.includes(baseName(name)));
  };

  const files = new Map<string, string>();
  const wanted = new Set([...names.filter(isLibrary), ...patchesNamedIn(code)]);
  // A set's iterator also visits what is added on the way.
  for (const name of wanted) {
    const version = name !== filename && importedVersion(workspace, name);
    // A damaged text has been reported, and must not stop the patches that do without it.
    const text = version ? await texts.get(version.sha1).catch(() => null) : null;
    if (text === null) continue;
    files.set(name, text);
    for (const patch of patchesNamedIn(text)) wanted.add(patch);
  }
  return { filename, code, files: Object.fromEntries(files) };
}

/** A patch that compiles has a program; a library has none. */
export type Checked = { ok: true; program?: Program } | Rejection;

/** Compiles a patch, or checks a library, against the workspace as it is now. */
export async function checkText(
  app: Reader & { compiler: CompileService },
  filename: string,
  code: string,
  options: CompileOptions,
): Promise<Checked> {
  checkSourceSize(code);
  const source = await readSource(app, filename, code);
  return isLibrary(filename)
    ? app.compiler.checkLibrary(source, options)
    : app.compiler.compile(source, options);
}

/** The `errors` and `diagnostics` of a reply. */
export const compileProblems = (checked: Checked): Omit<Rejection, 'ok'> =>
  checked.ok
    ? { errors: '', diagnostics: [] }
    : { errors: checked.errors, diagnostics: checked.diagnostics };
