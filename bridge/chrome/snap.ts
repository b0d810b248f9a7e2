import { readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join, relative } from 'node:path';
import { isWithin } from '../files/paths';

const largestScriptBytes = 64_000;

/** The snap that a program starts: by a link to `snap`, or by a script as Ubuntu's packages do. */
function findSnap(program: string): string | null {
  if (basename(realpathSync(program)) === 'snap') return basename(program);
  if (statSync(program).size > largestScriptBytes) return null;
  return /^\s*exec \/snap\/bin\/([\w-]+)/m.exec(readFileSync(program, 'utf8'))?.[1] ?? null;
}

/**
 * Where a browser can keep the profile that is meant for `folder`. A snap may not use the hidden
 * folders of the home, so it gets the same path under a folder of its own.
 */
export function usableProfile(program: string, folder: string): string {
  const inHome = relative(homedir(), folder);
  const snap = isWithin(homedir(), folder) && inHome.startsWith('.') && findSnap(program);
  return snap ? join(homedir(), 'snap', snap, 'common', inHome) : folder;
}
