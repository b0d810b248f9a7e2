import { readlink, realpath } from 'node:fs/promises';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from 'node:path';
import type { Tool } from '../../shared/contract/tools/tool';

/** What a tool may do with a path that it is given. */
export type PathUse = NonNullable<Tool['paths']>[string];

/** Resolves `~` and a relative path, as the shell that started this process would. */
export const absolutePath = (path: string): string =>
  resolve(path.replace(/^~(?=$|[\\/])/, () => homedir()));

/** Whether a path is that folder or lies under it. Links are not followed. */
export function isWithin(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** Where a path leads once every link is followed, whether or not anything is there. */
export async function realLocation(path: string, linksLeft = 40): Promise<string> {
  try {
    return await realpath(path);
  } catch {
    if (dirname(path) === path) return path;
    const folder = await realLocation(dirname(path), linksLeft);
    const place = join(folder, basename(path));
    const target = linksLeft > 0 ? await readlink(place).catch(() => null) : null;
    return target === null ? place : realLocation(resolve(folder, target), linksLeft - 1);
  }
}

/**
 * Makes absolute the arguments that the contract marks as paths, and lists them. Anything that is
 * no text is left for the tab to refuse.
 */
export function resolvePaths(
  tool: Tool | undefined,
  given: unknown,
): { args: unknown; paths: { path: string; use: PathUse }[] } {
  const paths: { path: string; use: PathUse }[] = [];
  const visit = (value: unknown, keys: string[], use: PathUse): unknown => {
    if (Array.isArray(value)) return value.map((item) => visit(item, keys, use));
    const [key, ...rest] = keys;
    if (key === undefined) {
      if (typeof value !== 'string' || value === '') return value;
      const path = absolutePath(value);
      paths.push({ path, use });
      return path;
    }
    if (typeof value !== 'object' || value === null || !(key in value)) return value;
    return { ...value, [key]: visit((value as Record<string, unknown>)[key], rest, use) };
  };
  const args = Object.entries(tool?.paths ?? {}).reduce(
    (value, [dotted, use]) => visit(value, dotted.split('.'), use),
    given,
  );
  return { args, paths };
}
