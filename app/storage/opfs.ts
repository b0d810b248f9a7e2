import { Failure } from '../../shared/contract/errors';
import type { Bytes, Disk, Folder, FolderName } from './disk';

const isNamed = (error: unknown, name: string) =>
  error instanceof DOMException && error.name === name;

/** Writes through `createWritable`, which unlike a sync access handle never tears a file. */
class OpfsFolder implements Folder {
  constructor(private readonly directory: FileSystemDirectoryHandle) {}

  async list(): Promise<string[]> {
    const names = [];
    for await (const name of this.directory.keys()) names.push(name);
    // Chrome lists the swap files of unfinished writes.
    return names.filter((name) => !name.endsWith('.crswap'));
  }

  async read(name: string): Promise<Bytes | null> {
    try {
      const file = await (await this.directory.getFileHandle(name)).getFile();
      return new Uint8Array(await file.arrayBuffer());
    } catch (error) {
      if (isNamed(error, 'NotFoundError')) return null;
      // A file that the system cannot read fails its checksum like any other damaged one.
      if (isNamed(error, 'NotReadableError')) return new Uint8Array();
      throw error;
    }
  }

  async write(name: string, bytes: Bytes): Promise<void> {
    let handle: FileSystemFileHandle | undefined;
    try {
      handle = await this.directory.getFileHandle(name, { create: true });
      await new Blob([bytes]).stream().pipeTo(await handle.createWritable());
    } catch (error) {
      if (handle && (await handle.getFile()).size === 0) await this.remove(name);
      if (!isNamed(error, 'QuotaExceededError')) throw error;
      throw new Failure(
        'storage_full',
        "The browser's storage for Famulus is full, so this was not saved. All earlier work is whole.",
        "Free some disk space, or other sites' data in the browser, and try again.",
      );
    }
  }

  async remove(name: string): Promise<void> {
    try {
      await this.directory.removeEntry(name);
    } catch (error) {
      if (!isNamed(error, 'NotFoundError')) throw error;
    }
  }
}

/** The workspace's folders, under `famulus/` since a static host may share its origin. */
export async function openOpfs(): Promise<Disk> {
  const origin = await navigator.storage.getDirectory();
  const root = await origin.getDirectoryHandle('famulus', { create: true });
  const folder = async (name: FolderName) => {
    const handle = await root.getDirectoryHandle(name, { create: true });
    return new OpfsFolder(handle);
  };
  const [meta, log, texts, sounds, drafts, recordings, damaged] = await Promise.all([
    folder('meta'),
    folder('log'),
    folder('texts'),
    folder('sounds'),
    folder('drafts'),
    folder('recordings'),
    folder('damaged'),
  ]);
  return { meta, log, texts, sounds, drafts, recordings, damaged };
}
