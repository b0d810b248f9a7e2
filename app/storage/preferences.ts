import { createStore, entries, set } from 'idb-keyval';

/** The person's choices that are no part of the work: theme, pane sizes, Vim keys. */
export interface Preferences {
  /** As they were when the page opened. */
  stored: ReadonlyMap<string, unknown>;
  set: (name: string, value: unknown) => void;
}

/** Never fails: where the browser cannot keep preferences, they last as long as the page. */
export async function openPreferences(): Promise<Preferences> {
  // The number is the version of the stored format.
  const store = createStore('famulus-preferences-1', 'preferences');
  const read = async () => entries<string, unknown>(store);
  const write = async (name: string, value: unknown) => set(name, value, store);
  return {
    stored: new Map(await read().catch(() => [])),
    set: (name, value) => void write(name, value).catch(() => undefined),
  };
}
