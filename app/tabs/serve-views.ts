import { Failure } from '../../shared/contract/errors';
import { connect, serve } from '../../shared/engine/workers/port';
import { keptFrames } from '../live/output-history';
import type { Files } from '../services/call';
import { person } from '../workspace/state';
import { findDelta } from './delta';
import { announcePresence, openChannel, openLobby, watchPresence } from './protocol';
import type { FileMethod, LobbyMessage, Update, ViewApi, WriterApi } from './protocol';
import { mapKeys, type Snapshot, type WatchedState, type Writer } from './writer';

/** Gives what has changed since it was last called; at first, everything. */
function trackUpdates({ state, readLatest }: Writer): () => Update {
  let sent: Snapshot | undefined;
  return () => {
    const before = sent;
    const now = (sent = mapKeys<WatchedState, Snapshot>(state, (name) => state[name].get()));
    const delta = findDelta(before, now);
    const frames = Math.min(keptFrames, now.clock - (before?.clock ?? 0));
    if (frames <= 0) return { delta };
    const channels = Array.from({ length: now.livePatch?.outputs || 1 }, (_, channel) => {
      const samples = new Float32Array(frames);
      readLatest(channel, samples);
      return samples;
    });
    return { delta, played: { frame: now.clock - frames, channels } };
  };
}

/** Keeps one view up to date and runs its commands, until either tab leaves. */
function serveView(writer: Writer, writerId: string, viewId: string): void {
  const gone = AbortSignal.any([writer.closed, watchPresence(viewId)]);
  const channel = openChannel(viewId);
  // A command may end after its view has left, and posting on a closed channel would throw.
  const endpoint = {
    addEventListener: channel.addEventListener.bind(channel),
    removeEventListener: channel.removeEventListener.bind(channel),
    postMessage: (message: unknown) => (gone.aborted ? undefined : channel.postMessage(message)),
  };
  const view = connect<ViewApi>(endpoint);
  const viewGone = new Promise<never>((_, reject) => {
    const failure = new Failure(
      'not_found',
      'The tab that had the files has closed.',
      'Try again.',
    );
    gone.addEventListener('abort', () => reject(failure));
  });
  viewGone.catch(() => undefined);

  const takeUpdate = trackUpdates(writer);
  let isDue = false;
  const flush = () => {
    if (isDue) void view.update(takeUpdate());
    isDue = false;
  };
  // What changes in one tick, such as a commit and the draft that it ends, arrives together.
  const stops = Object.values(writer.state).map((watched) =>
    watched.subscribe(() => {
      if (!isDue) queueMicrotask(flush);
      isDue = true;
    }),
  );
  gone.addEventListener('abort', () => {
    for (const stop of stops) stop();
    channel.close();
  });

  const forwardFiles = (id: number): Files => {
    const forward =
      (method: FileMethod) =>
      (...args: unknown[]) =>
        Promise.race([view.useFiles(id, method, args), viewGone]) as Promise<never>;
    return {
      list: forward('list'),
      read: forward('read'),
      write: forward('write'),
      remove: forward('remove'),
      hold: () => () => undefined,
    };
  };

  const calls = new Map<number, AbortController>();
  const api: WriterApi = {
    ...writer.requests,
    abort: (id) => calls.get(id)?.abort(),
    async run(id, name, args, hasFiles) {
      const controller = new AbortController();
      calls.set(id, controller);
      try {
        return await writer.run(name, args, {
          actor: person,
          signal: controller.signal,
          files: hasFiles ? forwardFiles(id) : null,
          attachPicture: (png) => void view.attachPicture(id, png),
          reportProgress: (progress) => void view.reportProgress(id, progress),
        });
      } finally {
        calls.delete(id);
        // The view sees a command's effect before its reply, as the writer's own studio does.
        flush();
      }
    },
  };
  serve(api, endpoint);
  void view.welcome(writerId, takeUpdate());
}

/** Lets every other tab of this build follow the writer, for as long as it writes. */
export async function serveViews(writer: Writer, build: string): Promise<void> {
  const writerId = await announcePresence(writer.closed);
  if (writer.closed.aborted) return;
  const served = new Set<string>();
  const lobby = openLobby(build);
  lobby.onmessage = ({ data: viewId }: MessageEvent<LobbyMessage>) => {
    if (viewId === null || served.has(viewId)) return;
    served.add(viewId);
    serveView(writer, writerId, viewId);
  };
  writer.closed.addEventListener('abort', () => lobby.close());
  lobby.postMessage(null satisfies LobbyMessage);
}
