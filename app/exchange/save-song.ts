import { Failure } from '../../shared/contract/errors';
import type { Args, Reply } from '../../shared/contract/tools';
import { sayList } from '../../shared/contract/wording';
import { writeSongAsMidi } from '../../shared/engine/song/midi/write';
import { encodeMaster, examineRender, listStems } from '../../shared/engine/song/render/export';
import type { Call } from '../services/call';
import type { Context } from '../services/context';
import { readSong, requireSong } from '../services/songs/files';
import { awaitRender } from '../services/songs/listen';
import { renderSong } from '../services/songs/render';
import { toBytes } from '../storage/disk';
import { currentVersion } from '../workspace/sessions';
import { settingsOf, type Session } from '../workspace/state';
import { requireFiles } from './disk';
import { leaveProjects, packSounds } from './pack';
import { SavedFolder } from './saved-folder';
import { packSong } from './songs';

/** Writes a song's folder: its text, patches and sounds, and then its master, MIDI file, report and stems. */
export async function saveSong(
  { filename, sha1 }: Session,
  { path, stems: wantsStems = true, ...others }: Args<'save'>,
  call: Call,
  app: Context,
): Promise<Reply<'save'>> {
  const started = performance.now();
  const { workspace } = app.store;
  const ofTakes = Object.keys(others).filter((name) => name !== 'filename' && name !== 'sha1');
  const warnings =
    ofTakes.length > 0 ? [`A song is saved whole, so ${sayList(ofTakes)} had no effect.`] : [];
  const { bundle, soundNames } = await packSong(app, { filename, sha1 }, call);
  bundle.sounds = await packSounds(app, workspace, soundNames, warnings);
  const folder = new SavedFolder(
    requireFiles(call),
    path,
    leaveProjects(bundle),
    settingsOf(workspace, filename),
  );
  await folder.writeSource();

  try {
    const song = readSong(await app.texts.get(sha1), filename);
    const midi = writeSongAsMidi(song);
    await folder.writeRendered({ '.mid': midi });
    const isCurrent = currentVersion(app.store.workspace, filename)?.sha1 === sha1;
    if (!isCurrent)
      throw new Failure(
        'conflict',
        "It is not the song's current version.",
        'Select it, and save again.',
      );
    const done = await awaitRender(app, call, filename, started);
    if ('status' in done) throw new Failure('timeout', done.status, 'Save again.');

    const [{ render }, { signal }] = [done, call];
    const { report, picture = null } = await examineRender(app.render, render, {
      picture: true,
      signal,
    });
    const stems = wantsStems
      ? listStems(app.render, render, { signal })
      : { stems: [], warnings: [] };
    const made = {
      '.wav': await encodeMaster(app.render, render, { signal }),
      '.mid': midi,
      '.png': picture,
      '.report.json': toBytes(`${JSON.stringify({ ...report, sha1 }, null, 2)}\n`),
    };
    await folder.writeRendered(
      made,
      new Map(stems.stems.map((stem) => [`stems/${stem.filename}`, () => stem.encode()])),
    );
    warnings.push(...render.warnings, ...stems.warnings);
    return { sha1, files: folder.paths, audio: 'written', summary: report.summary, warnings };
  } catch (thrown) {
    const { code, message, hint } = Failure.from(thrown);
    if (code === 'cancelled') throw thrown;
    warnings.push(`The song is saved, but it has no audio. ${message} ${hint}`);
    return { sha1, files: folder.paths, audio: 'failed', warnings };
  }
}

/** A song's master or its MIDI file, for a download. */
export async function exportSong(
  { filename, kind }: { filename: string; kind: 'wav' | 'mid' },
  { signal }: Call,
  app: Context,
) {
  if (kind === 'mid') {
    const text = await app.texts.get(requireSong(app.store.workspace, filename).sha1);
    return { bytes: writeSongAsMidi(readSong(text, filename)), warnings: [] };
  }
  const { render } = await renderSong(app, filename, { signal });
  return { bytes: await encodeMaster(app.render, render, { signal }), warnings: render.warnings };
}
