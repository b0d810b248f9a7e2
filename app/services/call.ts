import type { FolderEntry } from '../../shared/contract/project-files';
import type { ProjectFolder } from '../../shared/contract/project-folder';
import type { Actor } from '../../shared/contract/tools/fields';
import type { BuiltPlugin, PluginFormat } from '../../shared/contract/tools/plugin';
import type { Stamp } from '../workspace/state';

/** The bridge's disk, as far as one call may reach it: under the paths that it was given. */
export interface Files {
  /** The entries of a folder, or null where the path is a file. */
  list(path: string): Promise<FolderEntry[] | null>;
  read(path: string): Promise<Uint8Array<ArrayBuffer>>;
  write(path: string, bytes: Uint8Array): Promise<void>;
  /** Removes one file, if it is there. */
  remove(path: string): Promise<void>;
  /** Keeps those paths open after the call has answered, for its job, until the result is called. */
  hold(): () => void;
  /** Has the bridge build a `PluginSpec`, given as JSON, into the folder of its export. */
  buildPlugin?(path: string, spec: string, options: BuildOptions): Promise<BuiltPlugin[]>;
}

/** How a plugin is built. */
export interface BuildOptions {
  formats: PluginFormat[] | undefined;
  signal: AbortSignal;
  onProgress: Call['reportProgress'];
}

/** The bridge's render folder. The bridge picks the place; a name is never a path. */
export interface RenderFolder {
  put(name: string, wav: Uint8Array): Promise<{ path: string; url: string }>;
}

/** What a handler knows of the call that it serves. */
export interface Call {
  actor: Actor;
  /** The patch that it acts on: the one that its arguments name, or the live one once that is known. */
  filename?: string | undefined;
  signal: AbortSignal;
  /** Null when the call did not come through a bridge. */
  files: Files | null;
  /** The folder of a project that the bridge has open, until the signal aborts. */
  reachProject?: (path: string) => { disk: ProjectFolder; lifetime: AbortSignal };
  /** Adds a PNG to the reply of a tool that is declared with `pictures`. */
  attachPicture: (png: Uint8Array) => void;
  reportProgress: (progress: { done: number; total: number; message: string }) => void;
}

/** The stamp of an edit that a call's author makes now. */
export const stampNow = ({ actor }: Pick<Call, 'actor'>): Stamp => ({ actor, at: Date.now() });

/** An author as a reply names them. The studio's "You" would read as the assistant itself. */
export const authorName = ({ kind, name }: Actor): string => (kind === 'person' ? 'person' : name);

/** The one command path. It validates `args`, and rejects only with a `Failure`. */
export type RunUnchecked = (name: string, args: unknown, call: Call) => Promise<object>;
