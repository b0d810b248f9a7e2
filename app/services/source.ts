import { LRUCache } from 'lru-cache';
import { checkSourceSize, MiB } from '../../shared/contract/limits';
import { isSongName } from '../../shared/contract/project-files';
import type {
  CompileOptions,
  CompileService,
  Rejection,
  Source,
} from '../../shared/engine/compiler/service';
import { indexByFilename } from '../../shared/engine/compiler/resolve';
import { standardLibraries } from '../../shared/engine/compiler/standard';
import { cleanSource } from '../../shared/engine/compiler/syntax/clean';
import type { Program } from '../../shared/engine/player/program';
import { findReferences } from '../../shared/engine/compiler/syntax/references';
import { versionsByFile, importedVersion, isMissingOnDisk } from '../workspace/sessions';
import { projectsOf } from '../workspace/projects';
import { isLibrary, type Workspace } from '../workspace/state';
import type { WorkspaceStorage } from '../storage/open';
import type { CheckedSong, SongChecker } from './songs/check';

/** The workspace may be one that has not been committed, to try it out. */
export interface Reader {
  texts: Pick<WorkspaceStorage['texts'], 'get'>;
  store: { workspace: Workspace };
}

export { checkSourceSize };

/** The text that an import of a file reads; null if it has none. */
async function importedText({ store, texts }: Reader, filename: string): Promise<string | null> {
  const version = importedVersion(store.workspace, filename);
  // A damaged text has been reported, and must not stop the patches that do without it.
  return version ? texts.get(version.sha1).catch(() => null) : null;
}

/** The names that recent Faust texts give, since every compile and every completion asks again. */
const namesInText = new LRUCache<string, string[]>({
  maxSize: 8 * MiB,
  sizeCalculation: (_, text) => text.length + 1,
  memoMethod: (text) => findReferences(cleanSource(text)).files,
});

/** The files by their names without folders, in the form that all lenient matches share. */
const filesByName = new WeakMap<Workspace['versions'], (name: string) => string[]>();

/**
 * A text with all that it may import as of now: each file with a name that the texts give, in
 * whichever folder, and each that may hide a standard library. The resolver chooses among them.
 */
export async function readSource(app: Reader, filename: string, code: string): Promise<Source> {
  const { workspace } = app.store;
  const names = [...versionsByFile(workspace).keys()].filter((name) => name !== filename);
  const namesakes =
    filesByName.get(workspace.versions) ?? indexByFilename(versionsByFile(workspace).keys());
  filesByName.set(workspace.versions, namesakes);

  const isThere = (name: string) => !isMissingOnDisk(workspace, name);
  const files = new Map<string, string>();
  const named = isSongName(filename)
    ? findReferences(code, filename).files
    : namesInText.memo(code);
  const wanted = new Set([...standardLibraries, ...named].flatMap(namesakes));
  // A set's iterator also visits what is added on the way.
  for (const name of wanted) {
    const text =
      name === filename ? null : await importedText({ ...app, store: { workspace } }, name);
    if (text === null) continue;
    files.set(name, text);
    for (const other of namesInText.memo(text).flatMap(namesakes)) wanted.add(other);
  }
  return {
    filename,
    code,
    files: Object.fromEntries(files),
    otherFiles: names.filter((name) => !files.has(name) && isThere(name)),
    sounds: [...workspace.sounds.keys()].filter(isThere),
    projects: projectsOf(workspace),
  };
}

/** The text of every library, by filename. */
export async function readLibraries(app: Reader): Promise<Record<string, string>> {
  const files: Record<string, string> = {};
  for (const name of [...versionsByFile(app.store.workspace).keys()].filter(isLibrary)) {
    const text = await importedText(app, name);
    if (text !== null) files[name] = text;
  }
  return files;
}

/** A patch that compiles has a program. */
export type Checked = ({ ok: true; program?: Program } & Partial<CheckedSong>) | Rejection;

/** Checks songs against the workspace as it is now. */
export const songChecker = (
  app: Reader & { compiler: CompileService },
  options: CompileOptions,
): SongChecker => ({
  workspace: app.store.workspace,
  texts: app.texts,
  compile: async (filename, code) =>
    app.compiler.compile(await readSource(app, filename, code), options),
});

/** Compiles a patch, or checks a library or a song, against the workspace as it is now. */
export async function checkText(
  app: Reader & { compiler: CompileService },
  filename: string,
  code: string,
  options: CompileOptions & { isEdit?: boolean },
): Promise<Checked> {
  checkSourceSize(code);
  if (isSongName(filename))
    return (await import('./songs/check')).checkSongText(
      songChecker(app, options),
      filename,
      code,
      options.isEdit,
    );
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
