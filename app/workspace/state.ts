import type { Actor, Params, SessionOrder, View } from '../../shared/contract/tools/fields';
import type { OrbitLayout } from '../../shared/contract/tools/orbit';
import type { TextForm } from '../../shared/engine/text-file';

/** One text in one file. faustcode's tools call it a session. */
export interface Session {
  filename: string;
  sha1: string;
}

/** Uncommitted typing, and the session that it was typed over. */
export interface Draft extends Session {
  text: string;
}

/** Who makes an edit, and when. */
export interface Stamp {
  actor: Actor;
  at: number;
}

/** A text in the history of a file, which may hold it more than once. It is never changed. */
export interface Version extends Session {
  /** From 1 in its file. Versions that were deleted or undone leave gaps. */
  number: number;
  /** The number of the version that it was made from. */
  parent: number | null;
  /** It was set aside, not committed: typing, or the losing side of a conflict. */
  kept?: true;
  label: string;
  author: Actor;
  /** Orders the list of sessions. */
  createdAt: number;
  /** Whether it compiled when it was stored; null if it was not checked. */
  compiles: boolean | null;
  /** For a text that was loaded: the folder on disk, or the dropped file, that it came with. */
  origin?: string | undefined;
}

/** What belongs to a patch across its versions. */
export interface Settings {
  /** By path. A value holds only while the code still gives its control the default `init`. */
  values: Record<string, { value: number; init: number }>;
  /** 0 is mono; null is whatever the code declares. */
  voices: number | null;
  presets: { name: string; params: Params }[];
}

/** A sound file of the workspace. */
export interface Sound {
  /** Of the file's bytes, which are stored as they came. */
  sha1: string;
  durationMs: number;
  channels: number;
}

/** A top folder whose files find each other before any others. */
export interface Project {
  /** Folders in it, with no closing slash; `.` is the project's own. */
  includePaths: string[];
  /** The absolute path of the folder or zip that it came from, a bare name for a drop, or null. */
  origin: string | null;
}

/** What the workspace and a folder on disk last agreed on, for one file. */
export interface OnDisk {
  /** The id of the commit that was in step; empty for none. */
  commit: string;
  /** The SHA-1 of the text that both had, from which they are merged; null for none. */
  base: string | null;
  /** Of the file's bytes; null where there was no file. */
  hash: string | null;
  /** How it was saved, unless as UTF-8 with `\n`. A file that is brought back gets this form. */
  form?: TextForm | undefined;
}

interface Usage {
  score: number;
  scoredAt: number;
  usedAt: number;
  /** The file in which the text was last used. */
  filename: string;
}

/** What an undo or a redo brings to the front. Without a `sha1`, the file's current text. */
export type Focus = { filename: string; sha1?: string; number?: number } | null;

/** A file's old name and its new one. */
export type Move = [from: string, to: string];

/** What undoing a step does, or what redoing it does. */
export interface StepSide {
  changes: Change[];
  focus: Focus;
  /** The drafts that it puts back. */
  drafts?: Draft[];
}

/** One entry of the undo history. */
export interface Step {
  label: string;
  actor: Actor;
  at: number;
  /** The files that it renames. Both sides speak of them by their new names. */
  moves?: Move[];
  undo: StepSide;
  redo: StepSide;
}

/** The row of each table. Rows are plain JSON, and are replaced whole. */
export interface Rows {
  /** By `versionKey`. */
  versions: Version;
  /** By filename. */
  settings: Settings;
  /** By name. */
  sounds: Sound;
  /** By the name of its folder. */
  projects: Project;
  /** By their number, from 1. */
  steps: Step;
  /** By filename: the number of its current version. */
  shown: number;
  /** By filename: the last number that was given to a version, so that none is given twice. */
  numbers: number;
  /** By sha1. */
  usage: Usage;
  /** By filename. */
  orbits: OrbitLayout;
  /** By a project's folder: the path on disk that it has been in step with. */
  syncedFolders: string;
  /** By the name of a file or a sound in such a folder. */
  onDisk: OnDisk;
  /** By such a name: the id of the commit that it had when it vanished from the disk. */
  missing: string;
}

export type TableName = keyof Rows;

/** A row set, or removed (null). */
export type Change = { [T in TableName]: [table: T, key: string, row: Rows[T] | null] }[TableName];

/** What the workspace holds beside its tables. */
export interface Head {
  /** The selected file; null is the empty slot. */
  selected: string | null;
  /** The patch that plays while a library or a song is selected. */
  lastPatch: string | null;
  /** The song that was last selected, if any has been. */
  lastSong?: string | undefined;
  view: View;
  order: SessionOrder;
  /** The number of the last step that is in effect; later ones can be redone. */
  step: number;
}

/** All that is stored but texts, sounds' bytes and drafts. Never changed in place. */
export type Workspace = { readonly head: Readonly<Head> } & {
  readonly [T in TableName]: ReadonlyMap<string, Rows[T]>;
};

/** The tables that undo covers. */
export const undoableTables = ['versions', 'settings', 'sounds', 'projects'] as const;
/** A change to these alone raises no version. */
export const unversionedTables = ['usage', 'orbits', 'syncedFolders', 'onDisk'] as const;
export const tables = [
  ...undoableTables,
  'steps',
  'shown',
  'numbers',
  'missing',
  ...unversionedTables,
] as const;

export const emptyWorkspace: Workspace = {
  head: { selected: null, lastPatch: null, view: 'dsp', order: 'chronological', step: 0 },
  versions: new Map(),
  settings: new Map(),
  sounds: new Map(),
  projects: new Map(),
  steps: new Map(),
  shown: new Map(),
  numbers: new Map(),
  usage: new Map(),
  orbits: new Map(),
  syncedFolders: new Map(),
  onDisk: new Map(),
  missing: new Map(),
};

/** The author of whatever is done in the studio. */
export const person: Actor = { kind: 'person', name: 'You' };

/** A string that stands for a session in maps. */
export const sessionKey = ({ sha1, filename }: Session): string => `${sha1} ${filename}`;

/** The key of a version in its table. */
export const versionKey = ({ number, filename }: Pick<Version, 'number' | 'filename'>): string =>
  `${number} ${filename}`;

/** The label of a version that was made from a draft. */
export const keptTypingLabel = 'uncommitted typing';

/** What a version is known by on disk. It stays through a rename. */
export const commitId = ({ createdAt, sha1 }: Version): string => `${createdAt} ${sha1}`;

export const isLibrary = (filename: string): boolean => /\.lib$/i.test(filename);

/** Whether a text is a patch: neither a library nor a song. */
export const isPatch = (filename: string): boolean => !/\.(lib|song)$/i.test(filename);

/** A patch's settings; empty ones where nothing was set. */
export function settingsOf(workspace: Workspace, filename: string): Settings {
  return workspace.settings.get(filename) ?? { values: {}, voices: null, presets: [] };
}
