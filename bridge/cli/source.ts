import { lstat, readdir, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { folderManifestName, readFolderManifest } from '../../shared/contract/folder-manifest';
import { checkSourceSize } from '../../shared/contract/limits';
import type { Settings } from '../../shared/contract/manifest';
import { isSongName, isSourceName } from '../../shared/contract/project-files';
import type { Diagnostic } from '../../shared/contract/tools/fields';
import { type SourceDisk, gatherFiles } from '../../shared/engine/compiler/gather';
import type { Source } from '../../shared/engine/compiler/service';
import { outline } from '../../shared/engine/compiler/syntax/outline';
import { type Patch, buildPatch, describePatchProblems } from '../../shared/engine/measure/patch';
import type { SoundSource } from '../../shared/engine/measure/take';
import type { Program } from '../../shared/engine/player/program';
import { computeSha1 } from '../../shared/engine/sha1';
import { decodeSourceFile, decodeTextFile } from '../../shared/engine/text-file';
import { absolutePath, realLocation } from '../files/paths';
import type { Target } from './find-patches';
import type { LocalEngine } from './local-engine';

/** A file from the command line, compiled. */
export interface CompiledFile {
  /** Its errors, with files named as the command line would name them. */
  diagnostics: Diagnostic[];
  warnings: string[];
  /** Null for a library, and for code with errors. */
  playable: {
    patch: Patch;
    source: Source;
    sounds: SoundSource;
    readSoundFile: (name: string) => Promise<Uint8Array>;
    compileDouble: () => Promise<Program>;
  } | null;
  /** For a song, which is read and not compiled. */
  song?: SongSource;
}

/** A song with all that it names, and the settings of a patch by its path. */
export interface SongSource {
  source: Source;
  settingsOf: (path: string) => Settings;
}

const noSettings: Settings = { values: {}, voices: null, presets: [] };

const withSlashes = (path: string) => path.replaceAll(sep, '/');
const asFolder = (path: string) => withSlashes(join(path, sep));
const isThere = (path: string) => stat(path).then(Boolean, () => false);

async function readSavedFolder(engine: LocalEngine, folder: string) {
  const path = join(folder, folderManifestName);
  const { patch, settings } = readFolderManifest(path, decodeTextFile(await engine.read(path)));
  return { path: join(folder, patch), settings };
}

/** The settings that `save` wrote for a patch, in its folder or in one above. */
async function findSavedSettings(engine: LocalEngine, path: string): Promise<Settings> {
  for (let folder = dirname(path); ; folder = dirname(folder)) {
    const isSaved = await isThere(join(folder, folderManifestName));
    const saved = isSaved ? await readSavedFolder(engine, folder) : null;
    if (saved?.path === path) return saved.settings;
    if (folder === dirname(folder)) break;
  }
  throw new Failure(
    'not_found',
    `${path} has no saved values: no ${folderManifestName} beside or above it names it.`,
    'Write its folder with the tool save, or give the values with --set.',
  );
}

/** The settings that `save` wrote beside a song for its patches. A song sounds as it did only with them. */
async function readSongSettings(
  engine: LocalEngine,
  song: string,
): Promise<SongSource['settingsOf']> {
  const path = join(dirname(song), folderManifestName);
  const saved =
    (await isThere(path)) && readFolderManifest(path, decodeTextFile(await engine.read(path)));
  const patches = new Map(Object.entries((saved && saved.patches) || {}));
  return (patch) => patches.get(withSlashes(relative(dirname(song), patch))) ?? noSettings;
}

/** Sounds by their paths from a file's folder, and inputs by theirs from the current one. */
export const soundsOnDisk = (
  engine: LocalEngine,
  path: string,
  signal: AbortSignal,
): SoundSource => ({
  named: (name, rate) => engine.loadSound(resolve(dirname(path), name), rate, signal),
  file: (input, rate) => engine.loadSound(absolutePath(input), rate, signal),
});

/** The source that an argument stands for. A saved folder or an archive brings its settings. */
async function locateSource(engine: LocalEngine, file: string) {
  const path = absolutePath(file);
  if (await isThere(join(path, folderManifestName))) return readSavedFolder(engine, path);
  if (basename(path) === folderManifestName) return readSavedFolder(engine, dirname(path));
  if (isSourceName(path)) return { path, settings: undefined };
  await engine.read(path);
  if (!/\.(zip|json)$/i.test(path)) {
    throw new Failure(
      'invalid_args',
      `${file} holds no Faust code.`,
      'Give a .dsp or a .song file.',
    );
  }
  const tab = await engine.tab();
  const { filename: loaded } = await tab.call('load', { path });
  const folder = join(tab.folder, await computeSha1(path));
  await tab.call('save', { filename: loaded, path: folder });
  return readSavedFolder(engine, folder);
}

/** The disk as the resolver reads it. A file that `--files` rules out adds to the warnings. */
function sourceDisk(engine: LocalEngine, patch: string, warnings: string[]): SourceDisk {
  const mayRead = async (path: string) => {
    if (!(await stat(path).catch(() => null))?.isFile()) return false;
    const refusal = await engine.checkAccess(path).catch((thrown: unknown) => Failure.from(thrown));
    if (refusal) warnings.push(`${refusal.message} ${refusal.hint}`);
    return !refusal;
  };
  return {
    exists: mayRead,
    list: (folder) => readdir(folder).catch(() => []),
    readText: async (path) =>
      path === patch || (await mayRead(path))
        ? decodeSourceFile(path, await engine.read(path))
        : null,
  };
}

/** The folders of `-I`, and that of a link's target, whose libraries may lie beside it. */
async function findIncludePaths({ invocation }: LocalEngine, path: string): Promise<string[]> {
  const given = (invocation.flags.include ?? []).map(absolutePath);
  const isLink = (await lstat(path).catch(() => null))?.isSymbolicLink();
  return [...given, ...(isLink ? [dirname(await realLocation(path))] : [])].map(asFolder);
}

/** Whether the code, or a file that it imports, defines `process`. */
function hasProcess({ code, files }: Source): boolean {
  const texts = new Set([code]);
  for (const text of texts) {
    const { definitions, imports } = outline(text);
    if (definitions.some(({ name }) => name === 'process')) return true;
    for (const [path, imported] of Object.entries(files)) {
      if (imports.some((name) => basename(name) === basename(path))) texts.add(imported);
    }
  }
  return false;
}

/**
 * Reads a file with all that it names, and compiles it; a library is checked for syntax. Null for
 * a file from a folder that has no `process`, and so is only a part of other patches.
 */
export async function compileFile(
  engine: LocalEngine,
  { file, project }: Target,
  signal: AbortSignal,
): Promise<CompiledFile | null> {
  const { path, settings } = await locateSource(engine, file);
  const warnings: string[] = [];
  const includePaths = await findIncludePaths(engine, path);
  const source = await gatherFiles(
    withSlashes(path),
    { folder: asFolder(project?.folder ?? dirname(path)), includePaths },
    sourceDisk(engine, withSlashes(path), warnings),
    project?.files.map(withSlashes),
  );
  if (isSongName(path)) {
    const settingsOf = await readSongSettings(engine, path);
    return { diagnostics: [], warnings, playable: null, song: { source, settingsOf } };
  }
  if (project && !hasProcess(source)) return null;
  checkSourceSize(source.code);
  const precision = engine.invocation.flags.double ? 'double' : undefined;
  const compiled = /\.lib$/i.test(path)
    ? { program: null, ...(await engine.compiler.checkLibrary(source, { signal })) }
    : await engine.compiler.compile(source, { signal, precision });
  if (!compiled.ok) {
    const asGiven = (other: string) =>
      other === source.filename && path === absolutePath(file)
        ? file
        : join(dirname(file), relative(dirname(absolutePath(file)), resolve(dirname(path), other)));
    const diagnostics = compiled.diagnostics.map((it) => ({ ...it, file: asGiven(it.file) }));
    return { diagnostics, warnings, playable: null };
  }
  if (!compiled.program) return { diagnostics: [], warnings, playable: null };

  const version = { filename: basename(path), sha1: await computeSha1(source.code) };
  const { saved, preset = 'default' } = engine.invocation.flags;
  const wantsSaved = saved === true || preset !== 'default';
  const stored = settings ?? (wantsSaved ? await findSavedSettings(engine, path) : noSettings);
  const patch = buildPatch(version, compiled.program, stored);
  const onDisk = soundsOnDisk(engine, path, signal);
  const sounds: SoundSource = {
    ...onDisk,
    named(name, rate) {
      const missing = patch.program.missingSounds?.get(name);
      if (missing) throw new Failure('not_found', missing.message, missing.hint);
      return onDisk.named(name, rate);
    },
  };
  warnings.push(...describePatchProblems(patch), ...(patch.program.notes ?? []));
  const readSoundFile = (name: string) => engine.read(resolve(dirname(path), name));
  const compileDouble = async () => {
    const again = await engine.compiler.compile(source, { signal, precision: 'double' });
    if (again.ok) return again.program;
    throw new Failure('compile_error', again.errors, 'Keep it in single precision.');
  };
  return {
    diagnostics: [],
    warnings,
    playable: { patch, source, sounds, readSoundFile, compileDouble },
  };
}

/** An error as compilers print it, with its hint on the next line. */
export const describeDiagnostic = ({ file, line, message, hint }: Diagnostic): string =>
  `${file}:${line}: error: ${message}\n  ${hint}`.trimEnd();
