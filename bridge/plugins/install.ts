import { lstat, readdir, readFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import type { BuiltPlugin, PluginFormat } from '../../shared/contract/tools/plugin';
import { madeByFamulus } from '../../shared/engine/plugin/identity';
import { diskFailure } from '../files/disk';
import { replaceWithCopy } from './build';
import type { System } from './toolchain';

/** Where hosts look for the user's own plugins, as each format's documents say. */
function pluginFolder(format: PluginFormat, { platform, env }: System): string {
  const name = format === 'au' ? 'Components' : format.toUpperCase();
  if (platform === 'darwin') return join(homedir(), 'Library', 'Audio', 'Plug-Ins', name);
  if (platform !== 'win32') return join(homedir(), `.${format}`);
  return format === 'lv2'
    ? join(env.APPDATA ?? join(homedir(), 'AppData', 'Roaming'), name)
    : join(env.LOCALAPPDATA ?? join(homedir(), 'AppData', 'Local'), 'Programs', 'Common', name);
}

/** Whether this file, or one in this folder, has our mark. A link is somebody's own arrangement. */
async function isOurs(path: string): Promise<boolean> {
  const stats = await lstat(path);
  if (!stats.isDirectory()) return stats.isFile() && (await readFile(path)).includes(madeByFamulus);
  for (const name of await readdir(path)) if (await isOurs(join(path, name))) return true;
  return false;
}

/** Copies plugins to the user's folders. If another maker's is in the way of one, it copies none. */
export async function installPlugins(built: BuiltPlugin[], system: System): Promise<BuiltPlugin[]> {
  const moves = built.map(({ format, path: from }) => ({
    format,
    from,
    path: join(pluginFolder(format, system), basename(from)),
  }));
  for (const { path } of moves) {
    if (!(await lstat(path).catch(() => null)) || (await isOurs(path))) continue;
    throw new Failure(
      'conflict',
      `${path} is a plugin that Famulus did not make, so nothing was installed.`,
      'Give yours another --name, or remove that one.',
    );
  }
  for (const { from, path } of moves) {
    await replaceWithCopy(from, path).catch((error: unknown) => {
      throw diskFailure(error, path);
    });
  }
  return moves.map(({ format, path }) => ({ format, path }));
}
