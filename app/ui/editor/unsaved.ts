import type { Place, SyncRequest } from '../../workspace/buffers';
import { attempt } from '../kit/toasts';
import { deliverKeys, type EditorClient, type EditorHost } from './client';

/** Typing in the empty slot has no version to be a draft of, so it waits here until it has one. */
const unfiledKey = 'famulus.unfiled.v1';
/** Each page that closed before its last keys were stored leaves them under this prefix. */
const keysPrefix = 'famulus.keys.v1.';
/** For this tab alone: the text that the editor had stayed in. */
const placeKey = 'famulus.place.v1';
/** In characters; localStorage holds about five million. Past this, the browser asks before it leaves. */
const roomForKeys = 1_000_000;

/** Hands the workspace the keys that closed pages left behind. */
async function deliverLeftKeys(host: EditorHost): Promise<void> {
  for (const [key, stored] of Object.entries<string>(localStorage)) {
    if (!key.startsWith(keysPrefix)) continue;
    await deliverKeys(host, JSON.parse(stored) as SyncRequest);
    localStorage.removeItem(key);
  }
}

/**
 * Starts a client where the last page left off, and keeps its keys through a reload: a closing
 * page cannot wait for a write, but it can use localStorage. The result stops the client.
 */
export function startWithUnsavedKeys(client: EditorClient, host: EditorHost): () => void {
  const ownKey = keysPrefix + crypto.randomUUID();
  const listening = new AbortController();
  const { signal } = listening;

  function leaveKeys(): void {
    const place = client.following.elsewhere.get() && client.shown.get().place;
    sessionStorage.setItem(placeKey, JSON.stringify(place));
    const keys = client.unsaved && JSON.stringify(client.unsaved);
    if (keys && keys.length <= roomForKeys) localStorage.setItem(ownKey, keys);
  }
  const askIfNoRoom = (event: Event) => {
    if (JSON.stringify(client.unsaved).length > roomForKeys) event.preventDefault();
  };
  addEventListener('beforeunload', askIfNoRoom, { signal });
  addEventListener('pagehide', leaveKeys, { signal });
  const deliver = () => attempt(deliverLeftKeys(host));
  addEventListener(
    'storage',
    ({ key, newValue }) => {
      if (key?.startsWith(keysPrefix) && newValue) void deliver();
    },
    { signal },
  );

  let wasUnfiled = false;
  const stops = [
    client.shown.subscribe(({ place, text }) => {
      if (!place && text) localStorage.setItem(unfiledKey, text);
      else if (wasUnfiled && !client.unfiled) localStorage.removeItem(unfiledKey);
      wasUnfiled = client.unfiled !== '';
    }),
  ];
  void deliver().then(() => {
    const place = JSON.parse(sessionStorage.getItem(placeKey) ?? 'null') as Place | null;
    const unfiled = localStorage.getItem(unfiledKey) ?? '';
    if (!signal.aborted) stops.push(client.start({ place: place ?? undefined, unfiled }));
  });
  return () => {
    leaveKeys();
    listening.abort();
    for (const stop of stops) stop();
  };
}
