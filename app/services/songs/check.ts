// Checks a song's text against the workspace: its patches, sounds, presets and controls.
import { folderOf } from '../../../shared/contract/filenames';
import type { Rejection } from '../../../shared/engine/compiler/service';
import { buildPatch } from '../../../shared/engine/measure/patch';
import type { Program } from '../../../shared/engine/player/program';
import { findFileProblems } from '../../../shared/engine/song/file-problems';
import { parseSong, rejectSong } from '../../../shared/engine/song/parse';
import { sayProblem, type Problem } from '../../../shared/engine/song/problem';
import { listSongFiles } from '../../../shared/engine/song/references';
import type { Song } from '../../../shared/engine/song/song';
import { projectOf } from '../../workspace/projects';
import { currentVersion } from '../../workspace/sessions';
import { settingsOf, type Workspace } from '../../workspace/state';
import { fetchExample, listExamples } from '../examples';
import { createSongResolver } from './names';

/** What a check reads, and how it compiles a patch's text. */
export interface SongChecker {
  workspace: Workspace;
  texts: { get(sha1: string): Promise<string> };
  compile(filename: string, code: string): Promise<{ ok: true; program: Program } | Rejection>;
}

/** A song that may be stored, with the bundled examples that are to be added with it. */
export interface CheckedSong {
  examples: { filename: string; code: string }[];
  warnings: string[];
}

/** The stored song that a text would replace; null for a new one, or one that cannot be read. */
async function readStored(
  { workspace, texts }: SongChecker,
  filename: string,
): Promise<Song | null> {
  const version = currentVersion(workspace, filename);
  const text = version && (await texts.get(version.sha1).catch(() => undefined));
  const parsed = text === undefined ? undefined : parseSong(text, filename);
  return parsed?.ok ? parsed.song : null;
}

/** The names of the bundled patches; none where they cannot be loaded. */
export const listExamplePatches = () =>
  listExamples().then(
    (examples) => examples.filter(({ filename }) => filename.endsWith('.dsp')),
    () => [],
  );

/**
 * What is wrong with the files that a song names. One that is missing, is newly named and is a
 * bundled example is no problem: it is among the `examples` to add. A problem that the stored song
 * has too is `old`, and need not hold up an edit of something else.
 */
export async function checkSongFiles(checker: SongChecker, filename: string, song: Song) {
  const { workspace, texts } = checker;
  const { find, missing } = createSongResolver(workspace, filename);
  const stored = await readStored(checker, filename);
  const named = new Set(stored ? listSongFiles(stored).map(({ name }) => name) : []);
  const lacking = listSongFiles(song).filter(
    ({ name, role }) => role !== 'sound' && !find('source', name),
  );
  const bundled = lacking.length > 0 ? (await listExamplePatches()).map((it) => it.filename) : [];
  const folder = projectOf(workspace, filename) ? folderOf(filename) : '';
  const wanted = new Set(
    lacking.map(({ name }) => name).filter((it) => bundled.includes(it) && !named.has(it)),
  );
  const examples = await Promise.all(
    [...wanted].map(async (name) => ({
      name,
      filename: folder + name,
      code: await fetchExample(name),
    })),
  );

  const problemsOf = (of: Song) =>
    findFileProblems(of, {
      findMissing(name, kind) {
        const isThere = find(kind, name) ?? (kind === 'source' && wanted.has(name));
        return isThere ? null : missing(kind, name, bundled);
      },
      async patch(name) {
        const example = examples.find((it) => it.name === name);
        const path = example?.filename ?? find('source', name) ?? name;
        const { sha1 = '' } = currentVersion(workspace, path) ?? {};
        const compiled = await checker.compile(path, example?.code ?? (await texts.get(sha1)));
        return compiled.ok
          ? buildPatch({ filename: path, sha1 }, compiled.program, settingsOf(workspace, path))
          : null;
      },
    });
  const problems = await problemsOf(song);
  const before = stored && problems.length > 0 ? await problemsOf(stored) : [];
  const isOld = (problem: Problem) => before.some(({ message }) => message === problem.message);
  return { examples, fresh: problems.filter((it) => !isOld(it)), old: problems.filter(isOld) };
}

/** As a patch is compiled. With `isEdit`, the stored song's own problems are only warnings. */
export async function checkSongText(
  checker: SongChecker,
  filename: string,
  text: string,
  isEdit = false,
): Promise<({ ok: true } & CheckedSong) | Rejection> {
  const parsed = parseSong(text, filename);
  if (!parsed.ok) return parsed;
  const { examples, fresh, old } = await checkSongFiles(checker, filename, parsed.song);
  const problems = isEdit ? fresh : [...fresh, ...old];
  if (problems.length > 0) return rejectSong(text, filename, problems);
  const warnings = [
    ...examples.map((it) => `The example ${it.filename} was added to the workspace.`),
    ...old.map((problem) => `${sayProblem(problem)} ${problem.hint}`),
  ];
  return { ok: true, examples, warnings };
}
