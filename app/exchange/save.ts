import { bundleDiagrams } from '../../shared/engine/compiler/drawings/diagrams';
import { Failure } from '../../shared/contract/errors';
import { isSongName } from '../../shared/contract/project-files';
import type { Args, Reply } from '../../shared/contract/tools';
import type { Source } from '../../shared/engine/compiler/service';
import { asListened, listenToTake } from '../../shared/engine/measure/listen';
import type { Call } from '../services/call';
import type { Context } from '../services/context';
import { prepareListen } from '../services/listening';
import { type Patch, buildPatch, readPatchSource } from '../services/patch';
import { toBytes } from '../storage/disk';
import { activeWork, requireSession } from '../workspace/sessions';
import { settingsOf } from '../workspace/state';
import { asFolder, nullOn, requireFiles } from './disk';
import { leaveProjects, packPatch, packSounds } from './pack';
import { SavedFolder } from './saved-folder';

type Request = Args<'save'>;

/** Plays the take, and gives the files that are made from it, by their endings. */
async function renderFiles(
  app: Context,
  call: Call,
  patch: Patch,
  source: Source,
  request: Request,
) {
  const { path, stems: wantsStems, ...asked } = request;
  const prepared = await prepareListen(app, patch, asked, call);
  const extras = { picture: true, wavChannels: Math.max(2, prepared.renderJob.plan.channels) };
  const { signal } = call;
  const [heard, diagrams] = await Promise.all([
    listenToTake(app.render, prepared, extras, { signal }),
    app.compiler
      .diagrams(source, { signal })
      .catch(nullOn('compile_error', 'timeout', 'too_large')),
  ]);
  const { report, wav, picture } = heard;
  const { renderJob, take, warnings } = asListened(prepared, heard);
  const separate = wantsStems
    ? await app.render.run((worker) => worker.renderStems(renderJob), { signal })
    : null;
  const files = {
    '.wav': wav,
    '.png': picture,
    '.svg': diagrams && toBytes(bundleDiagrams(diagrams, 'process.svg')),
    '.report.json': toBytes(`${JSON.stringify({ ...report, sha1: patch.sha1, take }, null, 2)}\n`),
    ...Object.fromEntries(separate?.stems.map((stem, i) => [`.out${i + 1}.wav`, stem]) ?? []),
  };
  return { files, summary: report.summary, warnings };
}

/** Writes the patch as it is now. Its `audio` step plays that same source with those same values. */
async function saveSource(request: Request, call: Call, app: Context) {
  const { source, ...session } = await readPatchSource(app, request);
  const compiled = await app.compiler.compile(source, {
    signal: call.signal,
    precision: request.precision,
  });
  const { workspace } = app.store;
  const settings = settingsOf(workspace, session.filename);
  const warnings: string[] = [];
  const { bundle, soundNames } = packPatch(
    workspace,
    source,
    compiled.ok ? compiled.program : null,
  );
  bundle.sounds = await packSounds(app, workspace, soundNames, warnings);
  const folder = new SavedFolder(requireFiles(call), request.path, leaveProjects(bundle), settings);
  await folder.writeSource();

  const reply = (audio: Reply<'save'>['audio']) => ({
    sha1: session.sha1,
    files: folder.paths,
    audio,
    warnings,
  });
  const addAudio = async (call: Call): Promise<Reply<'save'>> => {
    try {
      if (!compiled.ok)
        throw new Failure('compile_error', compiled.errors, 'Mend it and save again.');
      const made = await renderFiles(
        app,
        call,
        buildPatch(session, compiled.program, settings),
        source,
        request,
      );
      await folder.writeRendered(made.files);
      warnings.push(...made.warnings);
      return { ...reply('written'), summary: made.summary };
    } catch (thrown) {
      const { code, message, hint } = Failure.from(thrown);
      if (code === 'cancelled') throw thrown;
      warnings.push(`The source is saved, but it has no audio. ${message} ${hint}`);
      return reply('failed');
    }
  };
  return { session, reply, addAudio };
}

/** Adds the audio once a job has ended. The call has answered, so the outcome goes to the feed. */
async function finishAfterJob(
  saved: Awaited<ReturnType<typeof saveSource>>,
  request: Request,
  call: Call,
  app: Context,
): Promise<void> {
  const { filename } = saved.session;
  const failed = (why = '') =>
    app.activity.add(call.actor, `could not save the audio of ${filename}: ${why}`, true);
  try {
    // The job may have moved the values, so the same version is written again, if it still exists.
    const again = await saveSource({ ...request, ...saved.session }, call, app).catch(
      nullOn('not_found'),
    );
    const { audio, warnings } = await (again ?? saved).addAudio(call);
    if (audio === 'written') app.activity.add(call.actor, `saved the audio of ${filename}`);
    else failed(warnings.at(-1));
  } catch (thrown) {
    failed(Failure.from(thrown).message);
  }
}

/** Writes a patch's folder. During a job the source is written at once, and its audio afterwards. */
export function save(request: Request, call: Call, app: Context): Promise<Reply<'save'>> {
  const inTurn = <T>(task: () => Promise<T>) => app.memory.saves.run(task, asFolder(request.path));
  return inTurn(async () => {
    const work = requireSession(app.store.workspace, request, activeWork);
    if (isSongName(work.filename))
      return (await import('./save-song')).saveSong(work, request, call, app);
    const saved = await saveSource(request, call, app);
    if (!app.jobs.running) return saved.addAudio(call);

    const release = requireFiles(call).hold();
    const afterCall = { ...call, signal: new AbortController().signal };
    void app.jobs
      .idle()
      .then(() => inTurn(() => finishAfterJob(saved, request, afterCall, app)))
      .finally(release);
    return saved.reply('pending');
  });
}
