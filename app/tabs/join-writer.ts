import { LRUCache } from 'lru-cache';
import { Cell, type Watched } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import { connect, serve } from '../../shared/engine/workers/port';
import { OutputHistory } from '../live/output-history';
import type { Call } from '../services/call';
import { applyDelta } from './delta';
import { announcePresence, openChannel, openLobby, watchPresence } from './protocol';
import type { LobbyMessage, Update, ViewApi, WriterApi } from './protocol';
import { mapKeys, type Snapshot, type WatchedState, type Writer } from './writer';

const writerGone = () =>
  new Failure('webapp_disconnected', 'The tab that held the workspace has closed.', 'Try again.');

/** One value of the snapshot, which is announced only when it is replaced. */
function watchPart<Name extends keyof Snapshot>(
  snapshot: Watched<Snapshot>,
  name: Name,
): Watched<Snapshot[Name]> {
  const get = () => snapshot.get()[name];
  return {
    get,
    subscribe(listener) {
      let last = get();
      return snapshot.subscribe(() => {
        if (!Object.is(last, get())) listener((last = get()));
      });
    },
  };
}

/** Asks in the lobby until the signal aborts, and again whenever a new writer starts. */
function askToJoin(build: string, viewId: string, signal: AbortSignal): void {
  const lobby = openLobby(build);
  const ask = () => lobby.postMessage(viewId satisfies LobbyMessage);
  lobby.onmessage = ({ data }: MessageEvent<LobbyMessage>) => data === null && ask();
  signal.addEventListener('abort', () => lobby.close());
  ask();
}

/**
 * Follows the tab that writes, until it closes or `leave` aborts. Resolves with null if that happens
 * before any writer has answered.
 */
export async function joinWriter(build: string, leave: AbortSignal): Promise<Writer | null> {
  const writerLeft = new AbortController();
  const closed = AbortSignal.any([leave, writerLeft.signal]);
  const viewId = await announcePresence(closed);
  if (closed.aborted) return null;

  const channel = openChannel(viewId);
  const remote = connect<WriterApi>(channel);
  const snapshot = new Cell({} as Snapshot);
  const history = new OutputHistory();
  const calls = new Map<number, Call>();
  let lastId = 0;

  const unanswered = new Set<(failure: Failure) => void>();
  const ask = <T>(request: () => Promise<T>) =>
    new Promise<T>((resolve, reject) => {
      if (closed.aborted) throw writerGone();
      unanswered.add(reject);
      void request()
        .then(resolve, reject)
        .finally(() => unanswered.delete(reject));
    });
  const texts = new LRUCache<string, string>({
    max: 32,
    fetchMethod: (sha1) => ask(() => remote.readText(sha1)),
    ignoreFetchAbort: true,
  });
  const tell = (request: () => Promise<unknown>) => void ask(request).catch(() => undefined);

  const createWriter = (): Writer => ({
    isThisTab: false,
    closed,
    state: mapKeys<Snapshot, WatchedState>(
      snapshot.get(),
      (name) => watchPart(snapshot, name) as WatchedState[typeof name],
    ),
    async run(name, args, call) {
      const id = ++lastId;
      const abort = () => tell(() => remote.abort(id));
      if (call.signal.aborted) throw Failure.from(call.signal.reason);
      call.signal.addEventListener('abort', abort);
      calls.set(id, call);
      try {
        return await ask(() => remote.run(id, name, args, call.files !== null));
      } finally {
        call.signal.removeEventListener('abort', abort);
        calls.delete(id);
      }
    },
    requests: {
      readText: (sha1) => texts.forceFetch(sha1),
      readSound: (...args) => ask(() => remote.readSound(...args)),
      decodeSound: (...args) => ask(() => remote.decodeSound(...args)),
      preview: (...args) => ask(() => remote.preview(...args)),
      stopPreview: () => tell(() => remote.stopPreview()),
      chooseBridge: (bridge) => tell(() => remote.chooseBridge(bridge)),
    },
    peekText: (sha1) => texts.get(sha1),
    readLatest: (index, into) => history.read(index, history.clock.get() - into.length, into),
  });

  function update({ delta, played }: Update): void {
    if (played) history.write(played);
    snapshot.set(applyDelta(snapshot.get(), delta) as Snapshot);
  }

  return new Promise((resolve) => {
    const welcomed = new AbortController();
    const api: ViewApi = {
      welcome(writerId, first) {
        welcomed.abort();
        update(first);
        watchPresence(writerId).addEventListener('abort', () => writerLeft.abort());
        resolve(createWriter());
      },
      update,
      useFiles(id, method, args) {
        const files = calls.get(id)?.files as Record<
          typeof method,
          (...args: unknown[]) => Promise<unknown>
        >;
        return files[method](...args);
      },
      attachPicture: (id, png) => calls.get(id)?.attachPicture(png),
      reportProgress: (id, progress) => calls.get(id)?.reportProgress(progress),
    };
    serve(api, channel);
    closed.addEventListener('abort', () => {
      channel.close();
      for (const reject of unanswered) reject(writerGone());
      resolve(null);
    });
    askToJoin(build, viewId, AbortSignal.any([closed, welcomed.signal]));
  });
}
