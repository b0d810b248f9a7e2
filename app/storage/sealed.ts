import { sha1Of } from '../../shared/sha1';
import { toBytes, toText, type Folder } from './disk';

/** Writes JSON under a first line with its SHA-1, so that any damage shows. */
export async function writeSealed(folder: Folder, name: string, value: unknown): Promise<void> {
  const json = JSON.stringify(value);
  await folder.write(name, toBytes(`${await sha1Of(json)}\n${json}`));
}

/** What `writeSealed` wrote, or null where the file is missing or damaged. */
export async function readSealed<T>(folder: Folder, name: string): Promise<T | null> {
  const bytes = await folder.read(name);
  if (!bytes) return null;
  const [seal, json] = [bytes.subarray(0, 41), bytes.subarray(41)];
  return toText(seal) === `${await sha1Of(json)}\n` ? (JSON.parse(toText(json)) as T) : null;
}
