import { rm } from 'node:fs/promises';
import { join, parse } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { badValue, UsageError } from '../../shared/contract/invalid';
import { pluginFormats, type BuiltPlugin } from '../../shared/contract/tools/plugin';
import { parseTake } from '../../shared/engine/measure/take-flags';
import { exportPluginSource, type PluginFolder } from '../../shared/engine/plugin/export';
import { diskFailure, listFolder, readLimited, writeAtomically } from '../files/disk';
import { absolutePath } from '../files/paths';
import { log } from '../log';
import { buildPlugin, chooseFormats } from '../plugins/build';
import { installPlugins } from '../plugins/install';
import { print, type CliCommand } from './command';
import { oneOf, type Flags } from './flags';
import { withLocalEngine, type LocalEngine } from './local-engine';
import { withProgress } from './progress';
import { compileFile, describeDiagnostic } from './source';

function folderOnDisk(path: string): PluginFolder {
  const at = <Result>(name: string, use: (place: string) => Promise<Result>) =>
    use(join(path, name)).catch((error: unknown) => {
      throw diskFailure(error, join(path, name));
    });
  return {
    path,
    list: () => at('', listFolder),
    read: (name) => at(name, readLimited),
    write: (name, bytes) => at(name, (place) => writeAtomically(place, bytes)),
    remove: (name) => at(name, (place) => rm(place, { force: true })),
  };
}

function parseExportFlags(flags: Flags) {
  const { name, install = false, 'source-only': sourceOnly = false } = flags;
  if (install && sourceOnly)
    throw new UsageError('--install needs a build: leave out --source-only.');
  if (name !== undefined && !/^\S.{0,99}$/u.test(name.trim())) {
    throw badValue('name', name, 'a name of 1 to 100 characters');
  }
  const asked = flags.format
    ?.flatMap((list) => list.split(','))
    .map((format) => oneOf('format', format.trim().toLowerCase(), pluginFormats));
  return {
    name,
    install,
    sourceOnly,
    formats: asked,
    params: parseTake({ set: flags.set }).paramSetup,
  };
}

/** Null if the patch has errors, which are then printed. */
async function writeSource(engine: LocalEngine, file: string, path: string, signal: AbortSignal) {
  const { flags } = engine.invocation;
  const { name, params } = parseExportFlags(flags);
  const compiled = await withProgress(`Compiling ${file}`, compileFile(engine, { file }, signal));
  if (compiled?.song) throw new UsageError(`${file} is a song: export one of its patches.`);
  if (!compiled?.playable) {
    process.stderr.write(`${(compiled?.diagnostics ?? []).map(describeDiagnostic).join('\n')}\n`);
    return null;
  }
  const preset = flags.preset ?? (flags.saved ? 'live' : 'default');
  const request = { ...compiled.playable, name, preset, params, render: engine.render, signal };
  const exported = await exportPluginSource(request, folderOnDisk(path));
  return { ...exported, warnings: [...new Set([...compiled.warnings, ...exported.warnings])] };
}

/** `famulus export`: writes a plugin's source folder, and builds and installs the plugin. */
export const exportPlugin: CliCommand = async (invocation) => {
  const { files, flags, options, stop: signal } = invocation;
  const [file] = files;
  if (file === undefined || files.length > 1) {
    throw new UsageError('export takes one file: famulus export FILE.dsp -o DIR --format vst3');
  }
  if (/\.(lib|song)$/i.test(file)) throw new UsageError(`${file} is no patch: export a .dsp.`);
  const { install, sourceOnly, formats } = parseExportFlags(flags);
  const system = { platform: process.platform, env: process.env, dataDir: options.dataDir };
  if (!sourceOnly) chooseFormats(formats, system.platform);
  const output = flags.output ?? `${parse(file).name}-plugin`;
  const path = absolutePath(output);

  const exported = await withLocalEngine(invocation, (engine) =>
    engine.withTimeout(file, (signal) => writeSource(engine, file, path, signal)),
  );
  if (!exported) return 1;
  const { spec, summary, warnings } = exported;
  for (const warning of warnings) log.info(`warning: ${warning}`);
  const say = flags.json ? () => undefined : print;
  say(`${output}: the source of ${spec.name}. ${summary}`);

  let [plugins, installed]: [BuiltPlugin[], BuiltPlugin[]] = [[], []];
  let failure: Failure | undefined;
  try {
    let doing = 'Building';
    if (!sourceOnly) {
      const building = buildPlugin(spec, {
        ...{ formats, system, signal },
        locate: (name) => Promise.resolve(join(path, name)),
        onProgress: ({ done, message }) => (doing = `${message}, ${done}%`),
      });
      plugins = await withProgress(() => doing, building);
    }
    for (const plugin of plugins) say(`Built ${plugin.path}`);
    if (install) installed = await installPlugins(plugins, system);
    for (const plugin of installed) say(`Installed ${plugin.path}`);
  } catch (thrown) {
    failure = diskFailure(thrown, path);
  }
  if (flags.json) {
    const facts = { path, name: spec.name, summary, files: exported.files, plugins, installed };
    print(JSON.stringify({ ...facts, warnings, error: failure?.toJSON() }, null, 2));
  }
  if (failure) throw failure;
  return 0;
};
