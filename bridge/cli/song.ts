// Songs on the command line: read from the disk, rendered as the tab renders them.
import { Failure } from '../../shared/contract/errors';
import { folderOf } from '../../shared/contract/filenames';
import { isSoundName } from '../../shared/contract/project-files';
import type { Diagnostic } from '../../shared/contract/tools/fields';
import { treeOf } from '../../shared/engine/compiler/dependencies';
import { createResolver } from '../../shared/engine/compiler/resolve';
import { buildPatch } from '../../shared/engine/measure/patch';
import { computeSha1 } from '../../shared/engine/sha1';
import { findFileProblems } from '../../shared/engine/song/file-problems';
import { parseSong, rejectSong } from '../../shared/engine/song/parse';
import { quote, suggest } from '../../shared/engine/song/problem';
import { createStereo, readAudio } from '../../shared/engine/song/render/audio';
import { asPatchReport } from '../../shared/engine/song/render/export';
import { brokenPatchFailure, type SongFiles } from '../../shared/engine/song/render/plan';
import { SongRenderer, type SongRender } from '../../shared/engine/song/render/renderer';
import { listFolder } from '../files/disk';
import type { LocalEngine } from './local-engine';
import { soundsOnDisk, type SongSource } from './source';

/** Renders a song, unless its text has errors. A patch that is broken is muted, and the report names it. */
export async function renderSongFile(
  engine: LocalEngine,
  file: string,
  { source, settingsOf }: SongSource,
  signal: AbortSignal,
): Promise<{ diagnostics: Diagnostic[]; render?: SongRender }> {
  const { filename: path, code, files: texts } = source;
  const parsed = parseSong(code, file);
  if (!parsed.ok) return parsed;

  const resolve = createResolver(treeOf(source));
  const beside = ((await listFolder(folderOf(path))) ?? []).map(({ name }) => name);
  const find = (name: string, kind: 'source' | 'sound') => {
    const found = resolve({ kind, name, from: path, patch: path });
    if (found.found === 'file') return found.path;
    const [what, plural] =
      kind === 'sound' ? ['sound', 'sounds beside it'] : ['patch', 'patches beside it'];
    const choices = beside.filter((it) =>
      kind === 'sound' ? isSoundName(it) : /\.dsp$/i.test(it),
    );
    const hint = `${suggest(name, choices, plural)} -I names other folders to look in.`;
    return new Failure('not_found', `There is no ${what} ${quote(name)}.`, hint);
  };
  const pathOf = (name: string, kind: 'source' | 'sound') => {
    const found = find(name, kind);
    if (found instanceof Failure) throw found;
    return found;
  };
  const precision = engine.invocation.flags.double ? 'double' : undefined;
  const files: SongFiles = {
    compiler: engine.compiler,
    sounds: soundsOnDisk(engine, path, signal),
    findSound: (name) => pathOf(name, 'sound'),
    async patch(name) {
      const filename = pathOf(name, 'source');
      const { [filename]: text = '', ...others } = texts;
      const own = { ...source, filename, code: text, files: others };
      const compiled = await engine.compiler.compile(own, { signal, precision });
      if (!compiled.ok) throw brokenPatchFailure(name, compiled);
      return buildPatch(
        { filename: name, sha1: await computeSha1(text) },
        compiled.program,
        settingsOf(filename),
      );
    },
  };

  const problems = await findFileProblems(parsed.song, {
    patch: (name) => files.patch(name),
    findMissing(name, kind) {
      const found = find(name, kind);
      return found instanceof Failure ? found : null;
    },
  });
  if (problems.length > 0) return rejectSong(code, file, problems);
  const renderer = new SongRenderer(engine.render);
  return { diagnostics: [], render: await renderer.render(parsed.song, files, { signal }) };
}

/** The same for `check`: a report, and for a baseline the master's samples. */
export async function checkSongFile(
  engine: LocalEngine,
  file: string,
  song: SongSource,
  wantsAudio: boolean,
  signal: AbortSignal,
) {
  const { diagnostics, render } = await renderSongFile(engine, file, song, signal);
  if (!render) return { diagnostics, warnings: [] };
  const { master, frames, sampleRate, warnings } = render;
  const audio = wantsAudio ? { sampleRate, channels: createStereo(frames) } : undefined;
  if (audio) readAudio(master, 0, audio.channels);
  return {
    diagnostics,
    warnings,
    audio,
    report: asPatchReport(render, await computeSha1(song.source.code)),
  };
}
