import { chmod, lstat, mkdir, readdir, readFile, rm, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../../shared/errors';
import { writeWhole } from './disk';

const keepMs = 60 * 60_000;
const sweepEveryMs = 5 * 60_000;

export const isRenderName = (name: string): boolean => /^\w[\w-]{0,127}\.wav$/.test(name);

/**
 * The render folder, made if it is missing, which only this user can read. Where another user
 * holds the usual name in a shared temporary folder, ours carries the user's id.
 */
export async function renderFolder(): Promise<string> {
  const usual = join(tmpdir(), 'faustcode-renders');
  const uid = process.getuid?.();
  for (const folder of [usual, `${usual}-${uid ?? 'own'}`]) {
    await mkdir(folder, { recursive: true, mode: 0o700 }).catch(() => null);
    const stats = await lstat(folder).catch(() => null);
    if (!stats?.isDirectory() || (uid !== undefined && stats.uid !== uid)) continue;
    if (stats.mode & 0o077) await chmod(folder, 0o700);
    return folder;
  }
  throw new Failure(
    'forbidden',
    `${usual} cannot be made a folder of this user's own.`,
    'Remove it, or point TMPDIR at a folder that you can write.',
  );
}

/** Returns the file's path. */
export async function putRender(name: string, wav: Uint8Array): Promise<string> {
  if (!isRenderName(name)) {
    throw new Failure(
      'forbidden',
      `${JSON.stringify(name)} is no name for a render.`,
      'Use letters, digits and hyphens, then .wav.',
    );
  }
  const path = join(await renderFolder(), name);
  // Windows refuses to replace a file that a player has open, and the same take gives the same name.
  const isThere = (await readFile(path).catch(() => null))?.equals(wav);
  await (isThere ? utimes(path, new Date(), new Date()) : writeWhole(path, wav, 0o600));
  return path;
}

/** Removes the files that are over an hour old, now and until the result is called. */
export function sweepRenders(): () => void {
  const sweep = async () => {
    const folder = await renderFolder();
    await Promise.allSettled(
      (await readdir(folder)).map(async (name) => {
        const path = join(folder, name);
        if (Date.now() - (await lstat(path)).mtimeMs > keepMs) await rm(path);
      }),
    );
  };
  // A folder that cannot be used is reported by the render that needs it.
  const sweepQuietly = () => void sweep().catch(() => null);
  const timer = setInterval(sweepQuietly, sweepEveryMs).unref();
  sweepQuietly();
  return () => clearInterval(timer);
}
