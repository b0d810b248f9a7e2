import { Failure } from '../../shared/contract/errors';
import { freeName } from '../../shared/contract/filenames';
import { checkSourceSize } from '../../shared/contract/limits';
import type { SongEditName } from '../../shared/contract/tools/song-edits';
import type { songTools } from '../../shared/contract/tools/songs';
import { round } from '../../shared/engine/analysis/audio';
import { applySongEdit, findSection, songEditNames } from '../../shared/engine/song/edits';
import { abridgeData, abridgeText } from '../../shared/engine/song/long-lists';
import { toSong } from '../../shared/engine/song/parse';
import { examineRender, findFrames, listStems } from '../../shared/engine/song/render/export';
import { summarizeSong } from '../../shared/engine/song/summary';
import { formatSong } from '../../shared/engine/song/write';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { changeSong, commitSong, songVersion, type SongChange } from '../services/songs/change';
import { readSong, requireSong } from '../services/songs/files';
import { listInstruments } from '../services/songs/instruments';
import { awaitRender } from '../services/songs/listen';
import { renderFileName, writeMaster } from '../services/songs/render';
import { versionsByFile } from '../workspace/sessions';
import { requireRenderFolder } from './render';

/** In characters. A longer song, with its data, would fill an assistant's context. */
const longestWholeText = 40_000;

/** What an edit is called in the history: `set mix of bass`. */
function labelEdit(
  name: string,
  { track, name: section }: { track?: string; name?: string },
): string {
  const words = name.replaceAll('_', ' ');
  const target = track ?? section;
  return target === undefined ? words : `${words}${name.startsWith('set') ? ' of' : ''} ${target}`;
}

const editHandlers = Object.fromEntries(
  songEditNames.map((name) => [
    name,
    ({ filename, listen, label, ...args }: SongChange, call: Call, app: Context) =>
      changeSong(app, call, { filename, listen, label: label ?? labelEdit(name, args) }, (song) =>
        applySongEdit(song, name, args),
      ),
  ]),
) as unknown as Pick<Handlers<typeof songTools>, SongEditName>;

export const songHandlers: Handlers<typeof songTools> = {
  ...editHandlers,

  new_song({ tempo, key, bars, ...args }, call, app) {
    const code = formatSong(toSong({ tempo, key, sections: [{ name: 'main', bars }] }));
    const isTaken = (name: string) => versionsByFile(app.store.workspace).has(name);
    const filename = args.filename ?? freeName('sketch.song', isTaken);
    return commitSong(app, call, { ...args, filename }, ({ version }) => {
      if (!version) return Promise.resolve({ code });
      const hint = `Go on with that one, or name this one ${freeName(filename, isTaken)}.`;
      throw new Failure('conflict', `There is already a song ${filename}.`, hint);
    });
  },

  async get_song(args, call, app) {
    const { filename, sha1 } = requireSong(app.store.workspace, args.filename);
    const text = await app.texts.get(sha1);
    const song = readSong(text, filename);
    app.typing.buffers.find({ sha1, filename })?.noteRead();
    const hasDraft = app.drafts.textOf({ sha1, filename }) !== undefined;
    const isAbridged = !args.whole && text.length > longestWholeText;
    const { roles } = await listInstruments(app, call.signal);
    return {
      ...{
        filename,
        sha1,
        version: await songVersion(app, filename),
        summary: summarizeSong(song),
      },
      song: { ...(isAbridged ? abridgeData(song) : song) },
      text: isAbridged ? abridgeText(text) : text,
      instruments: Object.fromEntries(
        Object.entries(roles).map(([role, all]) => [role, all.slice(0, 20)]),
      ),
      warnings: [
        hasDraft &&
          'The person has typing in it that is not committed; get_view_content gives that.',
        isAbridged &&
          'Only the first notes of each long list are shown. A script can read them all, and whole: true gives them.',
      ].filter((warning) => typeof warning === 'string'),
    };
  },

  async run_script({ code, label = 'script', ...args }, call, app) {
    checkSourceSize(code);
    let log: string[] = [];
    const reply = await changeSong(app, call, { ...args, label }, async (before) => {
      const result = await app.runScript(before, code, call.signal);
      log = result.log;
      return result.song;
    });
    return { ...reply, log };
  },

  async render_song({ stems, section, image, ...args }, call, app) {
    const { filename, sha1 } = requireSong(app.store.workspace, args.filename);
    if (section !== undefined) findSection(readSong(await app.texts.get(sha1), filename), section);
    const folder = stems ? requireRenderFolder(app) : null;
    const done = await awaitRender(app, call, filename);
    if ('status' in done)
      return { filename, status: 'running', summary: `${done.status} Call again.`, warnings: [] };

    const [{ render }, options] = [done, { section, signal: call.signal }];
    const [written, { report, picture }] = await Promise.all([
      writeMaster(app, render, { section, anew: true }),
      examineRender(app.render, render, { ...options, picture: image }),
    ]);
    if (picture) call.attachPicture(picture);
    const listed = folder && listStems(app.render, render, options);
    const paths = new Map<string, string>();
    for (const stem of listed?.stems ?? []) {
      const name = renderFileName(render, section, stem.filename.slice(0, -'.wav'.length));
      paths.set(stem.name, (await requireRenderFolder(app).put(name, await stem.encode())).path);
    }
    return {
      ...{ filename, status: 'done', summary: summarizeSong(render.song), ...written },
      durationMs: round((1000 * findFrames(render, section).frames) / render.sampleRate, 2),
      ...{ report, sections: report.sections },
      tracks: report.tracks.map((it) => ({
        ...it,
        ...(paths.has(it.name) && { path: paths.get(it.name) }),
      })),
      warnings: [...render.warnings, ...(listed?.warnings ?? [])],
    };
  },

  list_instruments: (_args, call, app) => listInstruments(app, call.signal),
};
