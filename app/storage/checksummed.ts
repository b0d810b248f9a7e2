import { computeSha1 } from '../../shared/engine/sha1';
import { toBytes, toText, type Bytes } from './disk';
import type { FileStore } from './file-store';

const sealLength = 41;

const isSealed = async (bytes: Bytes) =>
  toText(bytes.subarray(0, sealLength)) === `${await computeSha1(bytes.subarray(sealLength))}\n`;

/** Writes JSON under a first line with its SHA-1, so that any damage shows. */
export async function writeChecksummed(
  shelf: FileStore,
  name: string,
  value: unknown,
): Promise<void> {
  const json = JSON.stringify(value);
  await shelf.write(name, toBytes(`${await computeSha1(json)}\n${json}`));
}

/** What `writeSealed` wrote, or null where no copy of it is whole. */
export async function readChecksummed<T>(shelf: FileStore, name: string): Promise<T | null> {
  const bytes = await shelf.read(name, isSealed);
  return bytes && (JSON.parse(toText(bytes.subarray(sealLength))) as T);
}
