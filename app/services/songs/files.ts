// A song's text and the files that it names, as a workspace has them.
import { Failure } from '../../../shared/contract/errors';
import { isSongName } from '../../../shared/contract/project-files';
import type { CompileOptions, CompileService } from '../../../shared/engine/compiler/service';
import { buildPatch, type Patch } from '../../../shared/engine/measure/patch';
import { parseSong } from '../../../shared/engine/song/parse';
import { quote, suggest } from '../../../shared/engine/song/problem';
import { brokenPatchFailure, type SongFiles } from '../../../shared/engine/song/render/plan';
import type { Song } from '../../../shared/engine/song/song';
import { activeSong, currentVersion, versionsByFile } from '../../workspace/sessions';
import { settingsOf, type Version, type Workspace } from '../../workspace/state';
import type { Context } from '../context';
import { soundSource } from '../media';
import { readSource, type Reader } from '../source';
import { createSongResolver } from './names';

/** The current version of the song that a call names; by default, of the one last used. */
export function requireSong(workspace: Workspace, filename?: string): Version {
  const version =
    filename === undefined ? activeSong(workspace) : currentVersion(workspace, filename);
  if (version) return version;
  const songs = [...versionsByFile(workspace).keys()].filter(isSongName);
  throw new Failure(
    'not_found',
    filename === undefined ? 'There is no song yet.' : `There is no song ${quote(filename)}.`,
    `${filename && songs.length > 0 ? `${suggest(filename, songs, 'songs')} ` : ''}new_song starts one.`,
  );
}

/** A text as a song, or a `compile_error` with its first mistakes. */
export function readSong(text: string, filename: string): Song {
  const parsed = parseSong(text, filename);
  if (parsed.ok) return parsed.song;
  const hint = `${parsed.diagnostics[0]?.hint ?? ''} Mend it with edit_code, or undo.`;
  throw new Failure('compile_error', parsed.errors, hint);
}

/** Compiles the current text of a patch, with the settings that the workspace has for it. */
export async function compilePatch(
  app: Reader & { compiler: CompileService },
  { filename, sha1 }: Version,
  options: CompileOptions,
): Promise<Patch> {
  const source = await readSource(app, filename, await app.texts.get(sha1));
  const compiled = await app.compiler.compile(source, options);
  if (!compiled.ok) throw brokenPatchFailure(filename, compiled);
  return buildPatch(
    { filename, sha1 },
    compiled.program,
    settingsOf(app.store.workspace, filename),
  );
}

/** The files of a song as they are now. Later edits do not touch them. */
export function snapshotSongFiles(app: Context, song: string, options: CompileOptions): SongFiles {
  const { workspace, tab } = app.store.get();
  const { texts, compiler, sounds } = app;
  const snapshot = { texts, compiler, sounds, store: { workspace } };
  const { find, missing } = createSongResolver(workspace, song);
  return {
    compiler,
    sounds: soundSource(snapshot, { files: null }),
    findSound(name) {
      const path = find('sound', name);
      if (path === undefined) throw missing('sound', name);
      return path;
    },
    async patch(name) {
      const version = currentVersion(workspace, find('source', name) ?? '');
      if (!version) throw missing('source', name);
      if (version.sha1 === tab.heldBack)
        throw new Failure(
          'timeout',
          `${name} hung last time.`,
          'Open it, and mend it or try it again.',
        );
      return compilePatch(snapshot, version, options);
    },
  };
}
