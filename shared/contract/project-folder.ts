import { isPassedOver, isSoundName, isSourceName } from './project-files';

/** Whether a project could list a file at this path, which then cannot lead out of its folder. */
export const isProjectPath = (name: string): boolean =>
  (isSourceName(name) || isSoundName(name)) &&
  name.split(/[/\\]/).every((part) => part !== '' && !isPassedOver(part));

/** A source or a sound in a project's folder. */
export interface DiskFile {
  /** Its path in the folder, with `/`. */
  name: string;
  /** The SHA-1 of its bytes, or another mark of its state where it cannot be read. */
  hash: string;
  /** Why it cannot be read, in a sentence. */
  unreadable?: string;
  /** Why it may not be written, as the end of a sentence that starts with its name. */
  readOnly?: string;
  /** It has just been emptied or removed, as happens in the middle of a save. Leave it alone. */
  isBeingSaved?: true;
}

/**
 * The folder of an open project, as the bridge offers it to the tab. Each change names the hash that
 * the file should have, and fails with `conflict` if it has another.
 */
export interface ProjectFolder {
  /** Waits for a save that is under way, and lists the files. */
  scan(): Promise<DiskFile[]>;
  read(name: string): Promise<Uint8Array<ArrayBuffer>>;
  /** Replaces a file whole, or creates one where `expected` is null. */
  write(name: string, bytes: Uint8Array, expected: string | null): Promise<void>;
  move(name: string, to: string, expected: string): Promise<void>;
  remove(name: string, expected: string): Promise<void>;
}
