import {
  configure,
  Uint8ArrayReader,
  Uint8ArrayWriter,
  ZipReader,
  ZipWriter,
} from '@zip.js/zip.js/lib/zip-core-custom.js';
import { Failure } from '../../../shared/contract/errors';
import { folderOf, normalizeName } from '../../../shared/contract/filenames';
import { formatBytes, limits } from '../../../shared/contract/limits';
import { toBytes, toText, type Bytes } from '../../storage/disk';
import { damaged } from '../../../shared/contract/manifest';
import type { GivenFile } from '../memory-files';

// The browser's own streams do the work, a piece at a time; workers would need `blob:`.
configure({ useWebWorkers: false });

const [longestPath, mostLinkHops] = [4096, 8];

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

/**
 * The files of a zip. Reading one stops at the size that the zip declares. A symbolic link reads as
 * the file that it leads to, and is left out if the zip does not hold that.
 */
export async function listZip(what: string, bytes: Bytes): Promise<GivenFile[]> {
  const refuse = (why: string) => (): never => {
    throw damaged(what, why);
  };
  const reader = new ZipReader(new Uint8ArrayReader(bytes), { checkCrc32: true });
  const entries = await reader.getEntries().catch(refuse('it is not a whole zip file'));
  const files = new Map<string, GivenFile>();
  const links = new Map<string, string>();
  for (const entry of entries.filter((entry) => !entry.directory)) {
    // Some Windows tools write backslashes.
    const path = normalizeName(entry.filename.replaceAll('\\', '/'));
    const size = entry.uncompressedSize;
    const read = async () => {
      checkUnpackedSize(what, size);
      const failure = refuse(`${path.slice(0, 80)} does not unpack to its size and checksum`);
      return entry.getData(new Uint8ArrayWriter()).catch(failure);
    };
    if (!entry.symlink) files.set(path, { path, size, read });
    else if (size < longestPath)
      links.set(path, normalizeName(folderOf(path) + toText(await read())));
  }
  for (const [path, first] of links) {
    let target = first;
    for (let hops = 0; hops < mostLinkHops; hops++) target = links.get(target) ?? target;
    const file = files.get(target);
    if (file) files.set(path, { ...file, path });
  }
  return [...files.values()];
}

/** A reader for each file of a zip that is to be read whole, by its path. */
export async function openZip(what: string, bytes: Bytes): Promise<Map<string, GivenFile['read']>> {
  const files = await listZip(what, bytes);
  checkUnpackedSize(
    what,
    files.reduce((sum, { size }) => sum + size, 0),
  );
  return new Map(files.map(({ path, read }) => [path, read]));
}
