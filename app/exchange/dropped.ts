import { Failure } from '../../shared/contract/errors';
import { formatBytes, limits } from '../../shared/contract/limits';
import {
  checkProjectSize,
  isPassedOver,
  isSoundName,
  isSourceName,
} from '../../shared/contract/project-files';
import type { GivenFile } from './memory-files';

/** A file from a drop, a paste or a picker. */
export function fromBrowser(file: File, path = file.webkitRelativePath || file.name): GivenFile {
  const limit = /\.zip$/i.test(path) ? limits.archiveBytes : limits.soundBytes;
  const read = async () => {
    if (file.size > limit) {
      const message = `${path} is ${formatBytes(file.size)}; the limit is ${formatBytes(limit)}.`;
      throw new Failure('too_large', message, 'Cut it to the part that you need.');
    }
    const buffer = await file.arrayBuffer().catch(() => {
      const hint = 'If it is a folder, drop it on the studio, or choose Import a folder.';
      throw new Failure('invalid_args', `${path} cannot be read.`, hint);
    });
    return new Uint8Array(buffer);
  };
  return { path, size: file.size, read };
}

/** The entries of a dropped folder. The browser gives them a hundred at a time. */
async function* readEntries(folder: FileSystemDirectoryEntry) {
  const reader = folder.createReader();
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...settle) =>
      reader.readEntries(...settle),
    );
    if (batch.length === 0) return;
    yield* batch;
  }
}

/** The files under a dropped folder. Only those that are read are opened. */
async function listFolder(top: FileSystemDirectoryEntry): Promise<GivenFile[]> {
  const given: GivenFile[] = [];
  const folders = [top];
  let [entries, files] = [0, 0];
  // An array's iterator also visits what is added on the way.
  for (const folder of folders) {
    for await (const entry of readEntries(folder)) {
      checkProjectSize(top.name, ++entries, files);
      if (isPassedOver(entry.name)) continue;
      if (entry.isDirectory) {
        folders.push(entry as FileSystemDirectoryEntry);
        continue;
      }
      if (isSourceName(entry.name) || isSoundName(entry.name)) files++;
      const path = entry.fullPath.slice(1);
      const open = () =>
        new Promise<File>((...settle) => (entry as FileSystemFileEntry).file(...settle));
      const unreadable = () => {
        throw new Failure('invalid_args', `${path} cannot be read.`, 'Check its permissions.');
      };
      // Its size is not known until it is opened, and is checked then.
      given.push({
        path,
        size: 0,
        read: async () => fromBrowser(await open().catch(unreadable), path).read(),
      });
    }
  }
  return given;
}

/** The files of a drop or a picker by their paths, and the names of the folders among them. */
export async function listDropped(items: (File | FileSystemDirectoryEntry)[]) {
  const given: GivenFile[] = [];
  for (const item of items) {
    given.push(...(item instanceof File ? [fromBrowser(item)] : await listFolder(item)));
  }
  const folders = new Set([
    ...items.flatMap((item) => (item instanceof File ? [] : item.name)),
    ...given.flatMap(({ path }) => /^[^/]+(?=\/)/.exec(path) ?? []),
  ]);
  return { given, folders };
}
