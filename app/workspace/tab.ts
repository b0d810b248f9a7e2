/** What belongs to this tab alone. It is neither stored nor undone, but it raises the version. */
export interface TabState {
  kind: 'visible' | 'headless';
  audio: 'on' | 'off';
  /** The sha1 of a patch that hung last time, and so is not compiled until someone asks. */
  heldBack: string | null;
}

export const freshTab: TabState = { kind: 'visible', audio: 'off', heldBack: null };
