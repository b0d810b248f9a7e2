import type { z } from 'zod';
import { Failure } from '../../shared/contract/errors';
import type { PluginReply, pluginTools } from '../../shared/contract/tools/plugin';
import { sayList } from '../../shared/contract/wording';
import { exportPluginSource, type PluginFolder } from '../../shared/engine/plugin/export';
import { identify } from '../../shared/engine/plugin/identity';
import type { Call, Files } from '../services/call';
import type { Context } from '../services/context';
import type { JobContext, JobProgress } from '../services/jobs';
import { storeGestures } from '../services/live-values';
import { findSound, soundSource } from '../services/media';
import { loadPatch, readPatchSource } from '../services/patch';
import { asFolder, requireFiles } from './disk';
import { packZip } from './formats/zip';
import { MemoryFiles } from './memory-files';

type PluginArgs = z.output<typeof pluginTools.export_plugin.input>;
type PluginJob = JobProgress<PluginReply>;

const folderAt = (disk: Files, path: string): PluginFolder => ({
  path,
  list: () => disk.list(path),
  read: (name) => disk.read(asFolder(path) + name),
  write: (name, bytes) => disk.write(asFolder(path) + name, bytes),
  remove: (name) => disk.remove(asFolder(path) + name),
});

/** Writes a patch's source folder, and gives the reply so far. */
async function writePluginSource(app: Context, args: Omit<PluginArgs, 'build'>, call: Call) {
  const [{ path, name, preset }, { signal }, disk] = [args, call, requireFiles(call)];
  await storeGestures(app, { drags: false });
  const { source, ...session } = await readPatchSource(app, args);
  const patch = await loadPatch(app, session, { signal });
  const request = {
    ...{ patch, source, name, preset, signal },
    render: app.render,
    sounds: soundSource(app, call),
    readSoundFile: async (sound: string) => app.sounds.bytes(findSound(app, sound)),
  };
  const { spec, files, warnings, summary } = await exportPluginSource(
    request,
    folderAt(disk, path),
  );
  const reply: PluginReply = {
    tool: 'export_plugin',
    status: 'done',
    summary: `The source of ${spec.name} is in ${path}. ${summary}`,
    ...{ ...session, log: [], path, name: spec.name, files, plugins: [], warnings },
  };
  return { spec, reply, filename: session.filename };
}

/** The active patch's source folder as a zip, with its live values for defaults. */
export async function zipPluginSource(app: Context, call: Call) {
  const files = new MemoryFiles();
  const { spec, reply } = await writePluginSource(
    app,
    { path: '/', preset: 'live' },
    { ...call, files },
  );
  const name = `${identify(spec.name).stem}-plugin`;
  const contents = new Map([...files.written].map(([path, bytes]) => [name + path, bytes]));
  return { name, zip: await packZip(contents), warnings: reply.warnings };
}

/** Writes the source folder, and starts the job in which the bridge builds it. */
export async function startPluginExport(app: Context, args: PluginArgs, call: Call): Promise<void> {
  const { spec, reply, filename } = await writePluginSource(app, args, call);
  const disk = requireFiles(call);
  const jobAt = (done: number, message: string, changes: Partial<PluginReply>): PluginJob => ({
    reply: { ...reply, summary: `${reply.summary} ${message}`.trim(), ...changes },
    done,
    total: 100,
    message,
  });

  async function build({ signal, report }: JobContext<PluginJob>): Promise<PluginJob> {
    if (!args.build || !disk.buildPlugin) return jobAt(100, '', {});
    const release = disk.hold();
    try {
      const plugins = await disk.buildPlugin(args.path, JSON.stringify(spec), {
        formats: args.formats,
        signal,
        onProgress: ({ done, message }) =>
          report(jobAt(done, `${message}.`, { status: 'running' })),
      });
      const built = `Built ${sayList(plugins.map(({ path }) => path))}. The folder's README.md says where a DAW looks for plugins.`;
      return jobAt(100, built, { plugins });
    } catch (thrown) {
      if (signal.aborted) return jobAt(100, 'The build was cancelled.', { status: 'cancelled' });
      const { code, message, hint } = Failure.from(thrown);
      // With no tools or no leave to build, the source folder is the result.
      if (['not_found', 'forbidden', 'invalid_args'].includes(code)) {
        return jobAt(100, `It was not built. ${message} ${hint}`, {
          warnings: [...reply.warnings, `It was not built. ${message} ${hint}`],
        });
      }
      const error = { code, message: `${message} The source is in ${args.path}.`, hint };
      return jobAt(100, `${message} ${hint}`, { status: 'failed', error });
    } finally {
      release();
    }
  }
  const first = jobAt(0, 'Building.', { status: 'running' });
  app.jobs.start<PluginJob>({ ...first, actor: call.actor, filename }, build);
}
