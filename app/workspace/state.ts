import type { Actor, Params, SessionOrder, View } from '../../shared/contract/tools/fields';
import type { OrbitLayout } from '../../shared/contract/tools/orbit';

/** One text in one file. faustcode's tools call it a session. */
export interface Session {
  filename: string;
  sha1: string;
}

/** A text as it was committed to a file. */
export interface Version extends Session {
  label: string;
  author: Actor;
  /** Orders the versions, so no two of a file share one. */
  createdAt: number;
  /** Whether it compiled when it was stored; null for typing that was kept unchecked. */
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

interface Usage {
  score: number;
  scoredAt: number;
  usedAt: number;
  /** The file in which the text was last used. */
  filename: string;
}

/** What an undo or a redo brings to the front. Without a `sha1`, the file's current text. */
export type Focus = { filename: string; sha1?: string } | null;

/** One entry of the undo history. */
export interface Step {
  label: string;
  actor: Actor;
  at: number;
  undo: { changes: Change[]; focus: Focus };
  redo: { changes: Change[]; focus: Focus };
}

/** The row of each table. Rows are plain JSON, and are replaced whole. */
export interface Rows {
  /** By `sessionKey`. */
  versions: Version;
  /** By filename. */
  settings: Settings;
  /** By name. */
  sounds: Sound;
  /** By the name of its folder. */
  projects: Project;
  /** By their number, from 1. */
  steps: Step;
  /** By filename: the sha1 of the version that the file was last showing. */
  shown: string;
  /** By sha1. */
  usage: Usage;
  /** By filename. */
  orbits: OrbitLayout;
}

export type TableName = keyof Rows;

/** A row set, or removed (null). */
export type Change = { [T in TableName]: [table: T, key: string, row: Rows[T] | null] }[TableName];

/** What the workspace holds beside its tables. */
export interface Head {
  /** The selected file; null is the empty slot. */
  selected: string | null;
  /** The patch that plays while a library is selected. */
  lastPatch: string | null;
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
export const unversionedTables = ['usage', 'orbits'] as const;
export const tables = [...undoableTables, 'steps', 'shown', ...unversionedTables] as const;

export const emptyWorkspace: Workspace = {
  head: { selected: null, lastPatch: null, view: 'dsp', order: 'chronological', step: 0 },
  versions: new Map(),
  settings: new Map(),
  sounds: new Map(),
  projects: new Map(),
  steps: new Map(),
  shown: new Map(),
  usage: new Map(),
  orbits: new Map(),
};

/** The author of whatever is done in the studio. */
export const person: Actor = { kind: 'person', name: 'You' };

/** A string that stands for a session in maps. */
export const sessionKey = ({ sha1, filename }: Session): string => `${sha1} ${filename}`;

export const isLibrary = (filename: string): boolean => /\.lib$/i.test(filename);

/** A patch's settings; empty ones where nothing was set. */
export function settingsOf(workspace: Workspace, filename: string): Settings {
  return workspace.settings.get(filename) ?? { values: {}, voices: null, presets: [] };
}
