import type { z } from 'zod';
import { Failure } from '../../shared/contract/errors';
import { freeName, baseName, splitExtension, withSlashes } from '../../shared/contract/filenames';
import type { RemakeReply, remakeTools } from '../../shared/contract/tools/remake';
import { modelRate } from '../../shared/engine/remake/model';
import { type Remake, type RemakeSource, remake } from '../../shared/engine/remake/remake';
import { projectOf } from '../workspace/projects';
import { versionsByFile } from '../workspace/sessions';
import { isLibrary } from '../workspace/state';
import type { Call } from './call';
import { commitText } from './commit-text';
import type { Context } from './context';
import type { JobContext, JobProgress } from './jobs';
import { openRecording } from './open-recording';

type RemakeArgs = z.output<typeof remakeTools.remake.input>;

/** A remake job, with what the studio draws and plays of it once it is done. */
export interface RemakeJob extends JobProgress<RemakeReply> {
  name: string;
  sounds?: Remake['sounds'];
}

async function openSources(app: Context, { path, sound, note, sources }: RemakeArgs, call: Call) {
  if (sources && [path, sound, note].some((it) => it !== undefined)) {
    const message = 'remake takes either sources, or path, sound and note.';
    throw new Failure('invalid_args', message, 'Give each recording as one of the sources.');
  }
  const opened: RemakeSource[] = [];
  const warnings: string[] = [];
  // One at a time, since a recording may be long.
  for (const source of sources ?? [{ path, sound, note }]) {
    const recording = await openRecording(app, source, call);
    const name = baseName(recording.name.replaceAll('\\', '/'));
    const audio = await recording.at(modelRate);
    opened.push({ ...source, name, audio, fileRate: recording.audio.sampleRate });
    warnings.push(...recording.warnings.map((warning) => `${name}: ${warning}`));
  }
  return { sources: opened, warnings };
}

/** The recordings' name, or the whole words that all their names start with. */
function suggestFilename(sources: RemakeSource[]): string {
  const [first = '', ...others] = sources.map(({ name }) => splitExtension(name)[0]);
  let stem = first;
  while (others.some((other) => !other.startsWith(stem))) stem = stem.replace(/.?[^-_ .]*$/, '');
  return `${stem.replace(/^[. ]+|[. ]+$/g, '').slice(0, 80) || 'remake'}.dsp`;
}

/** Checks the arguments, reads the recordings, and starts the job. */
export async function startRemake(app: Context, args: RemakeArgs, call: Call): Promise<void> {
  const { model, seed, image, filename: given } = args;
  if (given !== undefined && (isLibrary(given) || !/\.dsp$/i.test(given))) {
    throw new Failure('invalid_args', `${given} is not the name of a patch.`, 'End it in .dsp.');
  }
  const { sources, warnings: readWarnings } = await openSources(app, args, call);
  // The remake of a project's sound belongs to that project.
  const { sound = '', path = '' } = args.sources?.[0] ?? args;
  const project =
    projectOf(app.store.workspace, sound) ??
    app.projects.all.find((open) => withSlashes(path).startsWith(`${withSlashes(open.path)}/`))
      ?.folder;
  const wanted = (project ? `${project}/` : '') + suggestFilename(sources);
  const chooseFilename = () =>
    given ?? freeName(wanted, (it) => versionsByFile(app.store.workspace).has(it));
  const name = sources.length === 1 ? (sources[0]?.name ?? '') : `${sources.length} recordings`;
  const started = { tool: 'remake', filename: chooseFilename(), log: [] };
  const running = (share: number, message: string): RemakeJob => ({
    reply: { ...started, status: 'running', summary: message },
    done: Math.round(100 * share),
    total: 100,
    message,
    name,
  });

  async function work({ signal, report }: JobContext<RemakeJob>): Promise<RemakeJob> {
    const onProgress = (share: number, message: string) => report(running(share, message));
    try {
      const made = await remake(app, sources, { model, seed, image, signal, onProgress });
      // The name is chosen last, in case a file has taken it meanwhile.
      const { filename, sha1 } = await commitText(
        app,
        { ...call, signal },
        {
          filename: chooseFilename(),
          label: `remade from ${name}`,
          persistOnSuccessOnly: false,
          rewrite: ({ draft }) => ({
            code: made.code,
            keep: draft === undefined ? undefined : { text: draft, compiles: null },
          }),
        },
      );
      const warnings = [...readWarnings, ...(made.facts.warnings ?? [])];
      const summary = `${made.facts.summary} It is now ${filename}.`;
      const facts = { ...made.facts, ...(warnings.length > 0 && { warnings }) };
      const reply = { ...started, ...facts, status: 'done', summary, filename, sha1 } as const;
      return { ...running(1, summary), reply, sounds: made.sounds, picture: made.picture };
    } catch (thrown) {
      if (!signal.aborted) throw thrown;
      const stopped = running(1, 'It was cancelled, and changed nothing.');
      return { ...stopped, reply: { ...stopped.reply, status: 'cancelled' } };
    }
  }
  const first = { ...running(0, 'Starting.'), actor: call.actor, filename: started.filename };
  app.jobs.start<RemakeJob>(first, work);
}
