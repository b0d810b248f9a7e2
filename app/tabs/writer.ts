import type { Watched } from '../../shared/contract/cell';
import type { BridgeClient } from '../bridge-client/client';
import type { Live } from '../live/live';
import type { RunUnchecked } from '../services/call';
import type { Context } from '../services/context';

type Bridge = Pick<BridgeClient, 'get' | 'subscribe' | 'choose'>;

/** All that the studio follows. Each value is replaced whole, and never changed in place. */
function listWatched({ live, ...app }: Context, bridge: Bridge) {
  return {
    store: app.store,
    drafts: app.drafts,
    patch: app.patch,
    verdicts: app.verdicts,
    jobs: app.jobs,
    songs: app.songs.state,
    activity: app.activity,
    notices: app.notices,
    bridge,
    ...listLive(live),
  };
}

function listLive(live: Live) {
  const { patch: livePatch, audio, mute, values, notes, meters, levels, load, clock } = live;
  const { midi, recording, recorded, previewing, probeState, probeColumns } = live;
  const sound = { livePatch, audio, mute, values, notes, meters, levels, load, clock };
  const song = { songTransport: live.songTransport, songPosition: live.songPosition };
  return { ...sound, ...song, midi, recording, recorded, previewing, probeState, probeColumns };
}

/** What the studio asks for beside commands. None of it changes the work. */
function listRequests({ texts, sounds, live }: Context, bridge: Bridge) {
  return {
    readText: texts.get.bind(texts),
    readSound: sounds.bytes.bind(sounds),
    decodeSound: sounds.samples.bind(sounds),
    preview: live.preview.bind(live),
    stopPreview: live.stopPreview.bind(live),
    chooseBridge: bridge.choose.bind(bridge),
  };
}

type Sources = ReturnType<typeof listWatched>;

/** Every watched value at one moment. */
export type Snapshot = { [Name in keyof Sources]: ReturnType<Sources[Name]['get']> };
export type WatchedState = { [Name in keyof Snapshot]: Watched<Snapshot[Name]> };
export type Requests = ReturnType<typeof listRequests>;

/** The one tab that writes the workspace and sounds, as a studio sees it: its own, or another. */
export interface Writer {
  isThisTab: boolean;
  /** Aborts when that tab stops writing. Its commands then fail with `webapp_disconnected`. */
  closed: AbortSignal;
  run: RunUnchecked;
  state: WatchedState;
  requests: Requests;
  peekText: (sha1: string) => string | undefined;
  readLatest: Live['latest'];
}

/** This tab as the writer. */
export function createLocalWriter(
  app: Context,
  { bridge, run, closed }: { bridge: Bridge } & Pick<Writer, 'run' | 'closed'>,
): Writer {
  return {
    isThisTab: true,
    closed,
    run,
    state: listWatched(app, bridge),
    requests: listRequests(app, bridge),
    peekText: (sha1) => app.texts.peek(sha1),
    readLatest: (channel, into) => app.live.latest(channel, into),
  };
}

/** An object with the same keys. `Result` says which type the caller gives each. */
export const mapKeys = <Source extends object, Result extends Record<keyof Source, unknown>>(
  source: Source,
  make: (key: keyof Source) => Result[keyof Source],
) =>
  Object.fromEntries(Object.keys(source).map((key) => [key, make(key as keyof Source)])) as Result;
