import { Failure } from '../../shared/contract/errors';
import { normalizeName } from '../../shared/contract/filenames';
import { isLoopback } from '../../shared/contract/loopback';
import { isSongName } from '../../shared/contract/project-files';
import { computeSha1 } from '../../shared/engine/sha1';
import type { Args } from '../../shared/contract/tools';
import type { exchangeTools } from '../../shared/contract/tools/exchange';
import type { pluginTools } from '../../shared/contract/tools/plugin';
import { stampNow, type Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { buildPatch, loadPatch, readPatchSource } from '../services/patch';
import { describeSubmission } from '../services/submission';
import type { Take } from '../../shared/contract/tools/take';
import type { WavFormat } from '../../shared/engine/audio-files/wav';
import { requireFiles, requireFree } from '../exchange/disk';
import { storeGestures } from '../services/live-values';
import { recordStep } from '../workspace/history';
import { withProject } from '../workspace/projects';
import { activeWork, requireSession, type SessionQuery } from '../workspace/sessions';
import { settingsOf } from '../workspace/state';
import { asJob } from './jobs';

/** Loaded when first needed, so that it does not slow the start. */
const exchange = () => import('../exchange');

/** Some chat and mail programs cut a longer link. */
const safeLinkChars = 8_000;

async function readIncoming({ path, link, includePaths }: Args<'load'>, call: Call) {
  const { readFromLink, readFromPath } = await exchange();
  if (path === undefined && link !== undefined) return readFromLink(link);
  if (path !== undefined && link === undefined)
    return readFromPath(requireFiles(call), path, { includePaths, signal: call.signal });
  throw new Failure(
    'invalid_args',
    'load takes either a path or a link.',
    'Give exactly one of the two.',
  );
}

/** The patch or the song that a call names, with all that it plays. */
async function packWork(app: Context, query: SessionQuery, call: Call) {
  const { packPatch, packSong } = await exchange();
  const work = requireSession(app.store.workspace, query, activeWork);
  if (isSongName(work.filename))
    return { ...work, ...(await packSong(app, work, call)), isBroken: false };
  const { source, sha1 } = await readPatchSource(app, query);
  const compiled = await app.compiler.compile(source, call);
  const packed = packPatch(app.store.workspace, source, compiled.ok ? compiled.program : null);
  return { sha1, ...packed, isBroken: !compiled.ok };
}

export const exchangeHandlers: Handlers<typeof exchangeTools & typeof pluginTools> = {
  save: async (args, call, app) => (await exchange()).save(args, call, app),

  async load(args, call, app) {
    const read = await readIncoming(args, call);
    const { addExamples, importBundle } = await exchange();
    const bundle = await addExamples(read.bundle, app.store.workspace);
    const incoming = { ...read, bundle, keepsNamesake: args.replace === false };
    const strict = args.persistOnSuccessOnly ?? incoming.mode === 'update';
    const { session, names, warnings, ...outcome } = await app.memory.loads.run(() =>
      importBundle(app, call, incoming, strict),
    );
    const withoutCode = async () => ({
      filename: names[0] ?? incoming.name,
      sha1: await computeSha1(incoming.bundle.sounds[0]?.bytes ?? ''),
    });
    const reply = describeSubmission(
      app,
      { ...(session ?? (await withoutCode())), ...outcome, previous: undefined },
      strict,
    );
    return { ...reply, files: names, loaded: names, warnings: [...warnings, ...reply.warnings] };
  },

  async set_project({ folder, includePaths: given }, call, { store }) {
    const paths = given?.map(
      (path) => normalizeName(path.replaceAll('\\', '/')).replace(/\/+$/, '') || '.',
    );
    const outside = paths?.find((path) => /^(\/|\.\.(\/|$))/.test(path));
    if (outside !== undefined) {
      throw new Failure(
        'invalid_args',
        `The include path ${outside} is not in ${folder}/.`,
        'Give a folder of the project, such as lib. To bring one from the disk, give it to load.',
      );
    }
    const { workspace } = await store.commit((workspace) => {
      const row = workspace.projects.get(folder);
      const includePaths = [...new Set(paths ?? row?.includePaths)];
      const label = row ? `set the include paths of ${folder}/` : `made the project ${folder}/`;
      const changed = withProject(workspace, folder, { includePaths, origin: row?.origin ?? null });
      return recordStep(workspace, changed, { ...stampNow(call), label });
    });
    return { folder, includePaths: workspace.projects.get(folder)?.includePaths ?? [] };
  },

  async merge_workspace({ path, since }, call, app) {
    const { importBundle, readChanges } = await exchange();
    const changed = await readChanges(requireFiles(call), path, since);
    if ([changed.files, changed.sounds, changed.projects ?? []].flat().length === 0)
      return { loaded: [], warnings: [] };
    const { view, order } = app.store.workspace.head;
    const bundle = {
      ...changed,
      head: { view, order, lastPatch: changed.head?.lastPatch ?? null },
    };
    const { names, warnings } = await app.memory.loads.run(() =>
      importBundle(
        app,
        call,
        { bundle, mode: 'kin', name: "another tab's work", warnings: [] },
        false,
      ),
    );
    return { loaded: names, warnings };
  },

  async get_share_link({ base, ...query }, call, app) {
    const { leaveProjects, writeFragment } = await exchange();
    const { sha1, bundle, soundNames, isBroken } = await packWork(app, query, call);
    const url = new URL(base ?? app.shareBase());
    // The page's own query may hold the bridge's token.
    url.search = url.username = url.password = '';
    url.hash = await writeFragment(leaveProjects(bundle));
    const notes = [
      isLoopback(url.hostname) &&
        `A link to ${url.host} opens only for someone who runs Famulus on that port. Anyone else can paste it into their Famulus.`,
      soundNames.length > 0 && `Sounds are left out: ${soundNames.join(', ')}. Send them too.`,
      isBroken && 'The patch does not compile.',
      url.href.length > safeLinkChars &&
        `The link has ${url.href.length} characters; some chat and mail programs cut such links.`,
    ];
    return { sha1, url: url.href, notes: notes.filter((note) => typeof note === 'string') };
  },

  async export_workspace({ path }, call, app) {
    const [disk, { packWorkspace, writeArchive }] = [requireFiles(call), await exchange()];
    await requireFree(disk, path);
    const { bundle, warnings } = await packWorkspace(app);
    await disk.write(path, await writeArchive(bundle));
    return { path, files: bundle.files.length, sounds: bundle.sounds.length, warnings };
  },

  async export_web_app({ path, title, ...query }, call, app) {
    const [disk, { defaultTitle, packWebApp, packZip }] = [requireFiles(call), await exchange()];
    await requireFree(disk, path);
    await storeGestures(app, { drags: false });
    const patch = await loadPatch(app, query, { signal: call.signal });
    const { contents, warnings } = await packWebApp(app, patch, title ?? defaultTitle(patch));
    await disk.write(path, await packZip(contents));
    return { path, sha1: patch.sha1, files: [...contents.keys()], warnings };
  },

  export_plugin: (args, call, app) =>
    asJob(app, call, args.waitMs, async () =>
      (await exchange()).startPluginExport(app, args, call),
    ),

  async export_wasm({ path, precision, ...query }, call, app) {
    const [disk, { packWasm, packZip }] = [requireFiles(call), await exchange()];
    await requireFree(disk, path);
    const patch = await loadPatch(app, query, { signal: call.signal, precision });
    const { contents, warnings } = packWasm(patch);
    await disk.write(path, await packZip(contents));
    return { path, sha1: patch.sha1, files: [...contents.keys()], warnings };
  },
};

/** The commands of the Share and Export dialogs, which are no part of the contract. */
export const sharingHandlers = {
  export_wav: async ({ format, ...take }: Take & { format: WavFormat }, call: Call, app: Context) =>
    (await exchange()).exportWav(app, take, format, call),

  export_plugin_zip: async (_args: object, call: Call, app: Context) =>
    (await exchange()).zipPluginSource(app, call),

  export_song: async (asked: { filename: string; kind: 'wav' | 'mid' }, call: Call, app: Context) =>
    (await import('../exchange/save-song')).exportSong(asked, call, app),

  /** The active patch as a link to the Faust IDE, and the files that the link leaves out. */
  async get_ide_link(_args: object, call: Call, app: Context) {
    const { source, ...session } = await readPatchSource(app, {});
    const compiled = await app.compiler.compile(source, call);
    const settings = settingsOf(app.store.workspace, session.filename);
    const voices = compiled.ok ? buildPatch(session, compiled.program, settings).voices : 0;
    const url = (await exchange()).ideLink(session.filename, source.code, voices);
    return { session, url, uses: compiled.ok ? compiled.program.uses : [] };
  },
};
