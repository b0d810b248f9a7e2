export type Bytes = Uint8Array<ArrayBuffer>;

export type FolderName = 'meta' | 'log' | 'texts' | 'sounds' | 'drafts' | 'recordings' | 'damaged';

/** A flat folder. Names in it are ours, never a user's. */
export interface Folder {
  list(): Promise<string[]>;
  /** Null where there is no such file. */
  read(name: string): Promise<Bytes | null>;
  /** All or nothing, except that a crash may leave a new file empty. Fails with `storage_full`. */
  write(name: string, bytes: Bytes): Promise<void>;
  remove(name: string): Promise<void>;
}

/** The workspace's folders: OPFS in a tab, memory in a test. */
export type Disk = Record<FolderName, Folder>;

export const toBytes = (text: string): Bytes => new TextEncoder().encode(text);

/** Keeps a byte order mark, since a text must come back with the SHA-1 that it went in with. */
export const toText = (bytes: Bytes): string =>
  new TextDecoder('utf-8', { ignoreBOM: true }).decode(bytes);
