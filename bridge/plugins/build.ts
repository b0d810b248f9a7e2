import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cp, mkdir, mkdtemp, rename, rm, writeFile } from 'node:fs/promises';
import { availableParallelism, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { Failure } from '../../shared/contract/errors';
import { parseAs, parseJson } from '../../shared/contract/manifest';
import type { Progress } from '../../shared/contract/protocol';
import {
  pluginFormats,
  type BuiltPlugin,
  type PluginFormat,
} from '../../shared/contract/tools/plugin';
import { generateBuildFiles } from '../../shared/engine/plugin/build-files';
import { identify } from '../../shared/engine/plugin/identity';
import { pluginSpec, type PluginSpec } from '../../shared/engine/plugin/spec';
import { temporaryPathBeside, writeAtomically } from '../files/disk';
import { findToolchain, type System } from './toolchain';

/** What to build, and where it goes. */
export interface BuildRequest {
  /** By default, all that this system can build. */
  formats?: PluginFormat[] | undefined;
  /** Where in the export's folder a file may be written, given its path in there. */
  locate: (path: string) => Promise<string>;
  system: System;
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

/** Each compiler takes about 300 MB. */
const mostJobs = 4;

/** The spec in the JSON that a tab sent. */
export const parseSpec = (json: string): PluginSpec =>
  parseAs('The plugin', pluginSpec, parseJson('The plugin', json));

/** These formats, each once, or a failure for one that this system cannot build. */
export function chooseFormats(asked: PluginFormat[] | undefined, platform: NodeJS.Platform) {
  const possible = pluginFormats.filter((format) => format !== 'au' || platform === 'darwin');
  if (!asked?.includes('au') || platform === 'darwin') return [...new Set(asked ?? possible)];
  throw new Failure(
    'invalid_args',
    'An AU can be built only on macOS.',
    `Choose among ${possible.join(', ')}. The source folder builds the AU on a Mac, and on GitHub.`,
  );
}

/** Runs CMake, with each line that it prints going to `onLine`, and says whether it succeeded. */
async function runCMake(
  cmake: string,
  args: string[],
  { system, signal }: BuildRequest,
  onLine: (line: string) => void,
) {
  signal.throwIfAborted();
  const isWindows = system.platform === 'win32';
  // In a process group of its own, it can be stopped together with its compilers.
  const child = spawn(cmake, args, {
    env: { ...system.env, LC_ALL: 'C' },
    stdio: ['ignore', 'pipe', 'pipe'],
    detached: !isWindows,
    windowsHide: true,
  });
  const stop = () => {
    if (child.pid === undefined) return;
    if (isWindows) spawn('taskkill', ['/pid', String(child.pid), '/t', '/f']);
    else if (child.exitCode === null) process.kill(-child.pid);
  };
  signal.addEventListener('abort', stop);
  process.on('exit', stop);
  for (const input of [child.stdout, child.stderr]) createInterface({ input }).on('line', onLine);
  try {
    await once(child, 'close');
  } finally {
    signal.removeEventListener('abort', stop);
    process.off('exit', stop);
  }
  signal.throwIfAborted();
  return child.exitCode === 0;
}

/** The first error in a log. CMake puts the words of its own on the lines below. */
function findCause(log: string[]): string {
  const at = log.findIndex((line) =>
    /\berror\b|undefined reference|No space left|Killed/i.test(line),
  );
  const count = log[at]?.startsWith('CMake Error') ? 4 : 1;
  const lines = at < 0 ? log.slice(-1) : log.slice(at, at + count);
  return lines.join(' ').replace(/\s+/g, ' ').trim().slice(0, 400);
}

/** Puts a file or a folder in another's place. A host that has the old one loaded keeps running. */
export async function replaceWithCopy(from: string, to: string): Promise<void> {
  const [fresh, old] = [temporaryPathBeside(to), temporaryPathBeside(to)];
  await mkdir(dirname(to), { recursive: true });
  try {
    await cp(from, fresh, { recursive: true });
    await rename(to, old).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).code !== 'ENOENT') throw error;
    });
    await rename(fresh, to);
  } finally {
    for (const path of [fresh, old]) await rm(path, { recursive: true, force: true });
  }
}

/**
 * Builds a plugin into `plugins/` of its export's folder. A build runs code, so it reads nothing from
 * that folder: it generates the sources again, in a temporary one.
 */
export async function buildPlugin(spec: PluginSpec, request: BuildRequest): Promise<BuiltPlugin[]> {
  const { system, locate, onProgress } = request;
  const formats = chooseFormats(request.formats, system.platform);
  const { cmake, dpf } = await findToolchain(system);
  const folder = await mkdtemp(join(tmpdir(), 'famulus-plugin-'));
  try {
    for (const [path, text] of Object.entries(generateBuildFiles(spec))) {
      await mkdir(dirname(join(folder, path)), { recursive: true });
      await writeFile(join(folder, path), text);
    }

    const log: string[] = [];
    const message = `Building ${formats.join(', ').toUpperCase()}`;
    const onLine = (line: string) => {
      // With the temporary folder left out, a path is that of the same file in the export.
      log.push(line.replaceAll(join(folder, '/'), ''));
      const percent = /^\[ *(\d+)%\]/.exec(line)?.[1];
      if (percent) onProgress({ done: Math.min(99, Number(percent)), total: 100, message });
    };
    const build = join(folder, 'build');
    const jobs =
      system.env.CMAKE_BUILD_PARALLEL_LEVEL || String(Math.min(availableParallelism(), mostJobs));
    const configure = [
      '-S',
      folder,
      '-B',
      build,
      `-DDPF_DIR=${dpf}`,
      `-DPLUGIN_FORMATS=${formats.join(';')}`,
    ];
    onProgress({ done: 0, total: 100, message });
    const isBuilt =
      (await runCMake(cmake, configure, request, onLine)) &&
      (await runCMake(
        cmake,
        ['--build', build, '--config', 'Release', '-j', jobs],
        request,
        onLine,
      ));
    const logPath = await locate('build.log');
    await writeAtomically(logPath, Buffer.from(`${log.join('\n')}\n`));
    if (!isBuilt) {
      throw new Failure(
        'compile_error',
        `The build failed: ${findCause(log)}`,
        `Its log is ${logPath}.`,
      );
    }

    const plugins: BuiltPlugin[] = [];
    for (const format of formats) {
      const name = `${identify(spec.name).stem}.${format === 'au' ? 'component' : format}`;
      const path = await locate(`plugins/${name}`);
      await replaceWithCopy(join(build, 'bin', name), path);
      plugins.push({ format, path });
    }
    return plugins;
  } finally {
    await rm(folder, { recursive: true, force: true, maxRetries: 3 });
  }
}
