import { sha1Of } from '../../shared/sha1';
import { toBytes, toText, type Bytes } from './disk';
import type { Shelf } from './shelf';

const sealLength = 41;

const isSealed = async (bytes: Bytes) =>
  toText(bytes.subarray(0, sealLength)) === `${await sha1Of(bytes.subarray(sealLength))}\n`;

/** Writes JSON under a first line with its SHA-1, so that any damage shows. */
export async function writeSealed(shelf: Shelf, name: string, value: unknown): Promise<void> {
  const json = JSON.stringify(value);
  await shelf.write(name, toBytes(`${await sha1Of(json)}\n${json}`));
}

/** What `writeSealed` wrote, or null where no copy of it is whole. */
export async function readSealed<T>(shelf: Shelf, name: string): Promise<T | null> {
  const bytes = await shelf.read(name, isSealed);
  return bytes && (JSON.parse(toText(bytes.subarray(sealLength))) as T);
}
