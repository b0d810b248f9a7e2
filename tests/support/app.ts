import { setImmediate, setTimeout } from 'node:timers/promises';
import { asPerson } from '../../app/commands';
import { createRun, type Run } from '../../app/commands/run';
import { LiveEngine } from '../../app/live/engine';
import { Activity } from '../../app/services/activity';
import { CommandMemory } from '../../app/services/command-memory';
import type { Context } from '../../app/services/context';
import { followPatch } from '../../app/services/current-patch';
import { followLive } from '../../app/services/follow-live';
import { JobSlot } from '../../app/services/jobs';
import { keepDisplacedDrafts } from '../../app/services/keep-drafts';
import { Songs } from '../../app/services/songs/songs';
import { Verdicts } from '../../app/services/verdicts';
import type { Bytes, Folder } from '../../app/storage/disk';
import { openStorage } from '../../app/storage/open';
import { SoundStore, type Decode } from '../../app/storage/sounds';
import { Failure } from '../../shared/contract/errors';
import { tools } from '../../shared/contract/tools';
import { decodeSound } from '../../shared/engine/audio-files/decode';
import { undecodable } from '../../shared/engine/audio-files/formats';
import { renderApi } from '../../shared/engine/workers/render-api';
import { compileService } from './faust';
import { libraryService } from './library';

class MemoryFolder implements Folder {
  files = new Map<string, Bytes>();
  reads = 0;
  bytesWritten = 0;
  full = false;

  list = async () => [...this.files.keys()];
  remove = async (name) => void this.files.delete(name);

  async read(name) {
    this.reads++;
    return this.files.get(name) ?? null;
  }

  async write(name, bytes) {
    await Promise.resolve();
    if (this.full) throw new Failure('storage_full', 'The test disk is full.', 'Free it.');
    this.bytesWritten += bytes.length;
    this.files.set(name, bytes);
  }
}

/** Stands in for OPFS in unit tests, and counts what is read and written. */
export const memoryDisk = () => ({
  meta: new MemoryFolder(),
  log: new MemoryFolder(),
  texts: new MemoryFolder(),
  sounds: new MemoryFolder(),
  drafts: new MemoryFolder(),
  recordings: new MemoryFolder(),
  damaged: new MemoryFolder(),
});

/** The render workers' jobs, run in this thread. */
const render = { size: 2, run: async (task) => task(renderApi) };

/** A job's workers, likewise. Each task waits for a turn of the event loop, as a message would. */
const startWorkers = (prepare) => {
  prepare?.(renderApi);
  const run = async (task, { signal }: { signal?: AbortSignal } = {}) => {
    await setImmediate();
    signal?.throwIfAborted();
    return task(renderApi);
  };
  return { size: 2, run, terminate() {} };
};

const decodeInEngine: Decode = async (bytes, sampleRate, name) =>
  (await decodeSound(name, bytes, sampleRate)) ?? Promise.reject(undecodable(name));

/**
 * The commands in Node, on the real compiler and a disk in memory. `call` runs one as an assistant
 * and holds its reply to the contract; `person` runs one as the studio does.
 */
export async function openApp({
  disk = memoryDisk(),
  decode = decodeInEngine,
  ...services
}: Partial<Context> & { disk?: ReturnType<typeof memoryDisk>; decode?: Decode } = {}) {
  const lifetime = new AbortController();
  const { soundFiles, close, ...stored } = await openStorage(disk);
  const compiler = services.compiler ?? compileService;
  const app = {
    ...stored,
    sounds: new SoundStore(soundFiles, decode),
    compiler,
    library: libraryService,
    render,
    startWorkers,
    live: new LiveEngine(async (_program, setup) => setup, setTimeout),
    patch: followPatch({ ...stored, compiler }, lifetime.signal),
    verdicts: new Verdicts(),
    jobs: new JobSlot(stored.store, lifetime.signal),
    songs: new Songs(),
    runScript: async (song, code) =>
      (await import('../../shared/engine/song/script')).runScript(song, code),
    renderFolder: () => null,
    activity: new Activity(stored.store),
    shareBase: () => 'http://localhost:7777/?token=secret',
    memory: new CommandMemory(),
    ...services,
  } as Context;
  followLive(app, lifetime.signal);
  await keepDisplacedDrafts(app);

  const person = asPerson(createRun(app));
  const call: Run = async (name, args, options) => {
    const actor = { kind: 'assistant', name: 'Test client' } as const;
    const reply = await person(name, args, { actor, ...options });
    tools[name].output.parse(reply);
    return reply;
  };
  return {
    ...app,
    app,
    disk,
    lifetime: lifetime.signal,
    call,
    person,
    close: () => close().then(() => lifetime.abort()),
  };
}
