import {
  configure,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import { Failure } from '../../../shared/contract/errors';
import { formatBytes, limits } from '../../../shared/contract/limits';
import { toBytes, type Bytes } from '../../storage/disk';
import { damaged } from '../../../shared/contract/manifest';

// The browser's own streams do the work, a piece at a time; workers would need `blob:`.
configure({ useWebWorkers: false });

function checkUnpackedSize(what: string, bytes: number): void {
  if (bytes <= limits.archiveBytes) return;
  throw new Failure(
    'too_large',
    `${what} holds ${formatBytes(bytes)} unpacked; the limit is ${formatBytes(limits.archiveBytes)}. Nothing was changed.`,
    'Delete or shorten the largest sounds, and export it again.',
  );
}

/** The files of a zip, by their paths. A text is stored as UTF-8. */
export type ZipContents = Map<string, string | Uint8Array>;

/** Zips files. It refuses what `openZip` would refuse, so that every backup can be read. */
export async function packZip(contents: ZipContents): Promise<Bytes> {
  const files = [...contents].map(([name, content]) => ({
    name,
    bytes: typeof content === 'string' ? toBytes(content) : content,
  }));
  const size = files.reduce((sum, { bytes }) => sum + bytes.length, 0);
  checkUnpackedSize('The archive', size);
  const zip = new ZipWriter(new Uint8ArrayWriter());
  for (const { name, bytes } of files) await zip.add(name, new Uint8ArrayReader(bytes));
  return zip.close();
}

/** A reader for each file, by its name. It stops at the size that the zip declares. */
export async function openZip(
  what: string,
  bytes: Bytes,
): Promise<Map<string, () => Promise<Bytes>>> {
  const refuse = (why: string) => (): never => {
    throw damaged(what, why);
  };
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { checkCrc32: true });
  const entries = await reader.getEntries().catch(refuse('it is not a whole zip file'));
  const files = entries.filter((entry) => !entry.directory);
  checkUnpackedSize(
    what,
    files.reduce((sum, file) => sum + file.uncompressedSize, 0),
  );
  return new Map(
    files.map((file) => [
      file.filename,
      () =>
        file
          .getData(new Uint8ArrayWriter())
          .catch(refuse(`${file.filename.slice(0, 80)} does not unpack to its size and checksum`)),
    ]),
  );
}
