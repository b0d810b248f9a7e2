import { randomUUID } from 'node:crypto';
import { appendFile, chmod, lstat, mkdir, readdir, rename, rm, utimes } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { hashFile } from './disk';

const keepMs = 60 * 60_000;
const sweepEveryMs = 5 * 60_000;

/** Whether this may name a file in the render folder. No path does. */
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

/** Takes the next piece of an upload, and returns the path that the file has after its last. */
export async function putRender(
  name: string,
  piece: Uint8Array,
  { upload, hasMore }: { upload: string; hasMore: boolean } = {
    upload: randomUUID(),
    hasMore: false,
  },
): Promise<string> {
  if (!isRenderName(name)) {
    throw new Failure(
      'forbidden',
      `${JSON.stringify(name)} is no name for a render.`,
      'Use letters, digits and hyphens, then .wav.',
    );
  }
  const folder = await renderFolder();
  const [path, temporary] = [join(folder, name), join(folder, `.famulus-${upload}`)];
  try {
    await appendFile(temporary, piece, { mode: 0o600 });
    if (hasMore) return path;
    // Windows refuses to replace a file that a player has open, and the same take gives the same name.
    const there = await hashFile(path).catch(() => null);
    const isThere = there !== null && there === (await hashFile(temporary));
    await (isThere
      ? utimes(path, new Date(), new Date()).then(() => rm(temporary))
      : rename(temporary, path));
    return path;
  } catch (error) {
    await rm(temporary, { force: true });
    throw error;
  }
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
