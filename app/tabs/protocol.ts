// How a view, which is any tab but the writer, talks to the writer. A view asks to join in the
// lobby. The two then call each other on a channel of their own, whose messages keep their order.

import type { Call, Files } from '../services/call';
import type { Delta } from './delta';
import type { Requests } from './writer';

/** Tabs of different builds cannot understand each other, so each build has its own lobby. */
export const openLobby = (build: string) => new BroadcastChannel(`famulus-tabs ${build}`);

/** A view posts its `id`. A new writer posts null, and the views that are waiting post again. */
export type LobbyMessage = string | null;

export const openChannel = (viewId: string) => new BroadcastChannel(`famulus-view ${viewId}`);

/** What has changed in the writer since the last update. */
export interface Update {
  delta: Delta;
  /** What has been played meanwhile, for the scope. */
  played?: { frame: number; channels: Float32Array<ArrayBuffer>[] };
}

export type FileMethod = Exclude<keyof Files, 'hold'>;

/** What a view calls. `id` numbers its commands. */
export interface WriterApi extends Requests {
  run(id: number, name: string, args: unknown, hasFiles: boolean): Promise<object>;
  abort(id: number): void;
}

/** What the writer calls. */
export interface ViewApi {
  welcome(writerId: string, update: Update): void;
  update(update: Update): void;
  useFiles(id: number, method: FileMethod, args: unknown[]): Promise<unknown>;
  attachPicture(id: number, png: Uint8Array): void;
  reportProgress(id: number, progress: Parameters<Call['reportProgress']>[0]): void;
}

const presenceLock = (id: string) => `famulus-present ${id}`;

/** Gives a new id that is present until the signal aborts or the tab closes, even by a crash. */
export function announcePresence(signal: AbortSignal): Promise<string> {
  const id = crypto.randomUUID();
  return new Promise((resolve) => {
    void navigator.locks.request(presenceLock(id), async () => {
      resolve(id);
      if (!signal.aborted) await new Promise((end) => signal.addEventListener('abort', end));
    });
  });
}

/** Aborts once that id is no longer present. */
export function watchPresence(id: string): AbortSignal {
  const absent = new AbortController();
  void navigator.locks.request(presenceLock(id), { mode: 'shared' }, () => absent.abort());
  return absent.signal;
}
