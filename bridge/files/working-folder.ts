import { accessSync, constants } from 'node:fs';
import { dirname } from 'node:path';
import { isWithin } from './paths';

function isWritable(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Whether a process was started here only for want of a choice, as desktop clients start their
 * servers in `/` or in Windows' own folder. In a container, `/` is writable and may well be meant.
 */
export function isSystemFolder(folder: string, canWrite = isWritable): boolean {
  const windows = process.env.SYSTEMROOT;
  if (windows && isWithin(windows, folder)) return true;
  return dirname(folder) === folder && !canWrite(folder);
}
