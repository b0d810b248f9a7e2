import { Cell, until, type Watched } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { Live } from '../live/live';
import { liveRate } from '../live/protocol';
import type { Call, RunUnchecked } from '../services/call';
import { changesBetween } from '../workspace/changes';
import { sessionKey, undoableTables, type Session, type Workspace } from '../workspace/state';
import { mapKeys, type Requests, type Snapshot, type WatchedState, type Writer } from './writer';

const interrupted = () =>
  new Failure(
    'webapp_disconnected',
    'The tab that held the workspace closed in the middle of this, so it may have been done already.',
    'Look at the activity, and do it again if it is not there.',
  );

/** The studio's own commands and the tools that only read do no harm when they run twice. */
async function isRepeatable(name: string): Promise<boolean> {
  const { isToolName, tools } = await import('../../shared/contract/tools');
  return !isToolName(name) || tools[name].access === 'reads';
}

const isSameWork = (a: Workspace, b: Workspace) =>
  a.head.step === b.head.step && changesBetween(a, b, undoableTables).length === 0;

/** Whichever tab writes at the moment. The studio stays on screen while that changes. */
export class CurrentWriter {
  readonly #writer: Cell<Writer>;
  /** Makes this tab the writer. */
  readonly takeOver: () => void;

  constructor(first: Writer, takeOver: () => void) {
    this.#writer = new Cell(first);
    this.takeOver = takeOver;
  }

  get(): Writer {
    return this.#writer.get();
  }

  set(writer: Writer): void {
    this.#writer.set(writer);
  }

  /** Runs a command in the writer. One that a change of writer cuts off is not lost, nor done twice. */
  readonly run: RunUnchecked = async (name, args, call) => {
    for (;;) {
      const writer = this.get().closed.aborted ? await this.#next(call.signal) : this.get();
      const before = writer.state.store.get().workspace;
      try {
        return await writer.run(name, args, call);
      } catch (thrown) {
        await this.#recover(writer, Failure.from(thrown), call);
        const { workspace } = this.get().state.store.get();
        if (!isSameWork(before, workspace) && !(await isRepeatable(name))) throw interrupted();
      }
    }
  };

  /** The studio's parts that follow the writer. */
  createParts() {
    const state = mapKeys<WatchedState, WatchedState>(
      this.get().state,
      (name) => this.#watch(name) as WatchedState[typeof name],
    );
    const { store, drafts, patch, verdicts, jobs, songs, activity, notices, bridge, ...sound } =
      state;
    const live: Live = {
      ...sound,
      patch: sound.livePatch,
      sampleRate: liveRate,
      latest: (channel, into) => this.get().readLatest(channel, into),
      preview: (...args) => this.get().requests.preview(...args),
      stopPreview: () => this.get().requests.stopPreview(),
    };
    const choose: Requests['chooseBridge'] = (local) => this.get().requests.chooseBridge(local);
    const readSound: Requests['readSound'] = (...args) => this.#read((it) => it.readSound(...args));
    const decodeSound: Requests['decodeSound'] = (...args) =>
      this.#read((it) => it.decodeSound(...args));
    return {
      patch,
      verdicts,
      songs,
      jobs: { ...jobs, idle: () => until(jobs, (job) => job?.reply.status !== 'running') },
      activity,
      notices,
      live,
      store: {
        ...store,
        get workspace() {
          return store.get().workspace;
        },
      },
      drafts: {
        ...drafts,
        textOf: (session: Session) => drafts.get().get(sessionKey(session))?.text,
      },
      bridge: { ...bridge, choose },
      texts: {
        get: (sha1: string) => this.#read((it) => it.readText(sha1)),
        peek: (sha1: string) => this.get().peekText(sha1),
      },
      sounds: { bytes: readSound, samples: decodeSound },
      writer: this.#writer as Watched<Pick<Writer, 'isThisTab'>>,
      takeOver: this.takeOver,
    };
  }

  /** Waits for the writer that can do what this one could not, or throws the failure. */
  async #recover(writer: Writer, failure: Failure, { signal }: Call): Promise<void> {
    // A browser lets only a tab that was clicked make sound.
    const needsThisTab =
      failure.code === 'audio_locked' &&
      !writer.isThisTab &&
      navigator.userActivation.hasBeenActive &&
      writer.state.jobs.get()?.reply.status !== 'running';
    if (needsThisTab) this.takeOver();
    else if (failure.code !== 'webapp_disconnected' || !writer.closed.aborted) throw failure;
    await this.#next(signal, writer);
  }

  async #read<T>(request: (requests: Requests) => Promise<T>): Promise<T> {
    const { requests, closed } = this.get();
    return request(requests).catch(async (thrown: unknown) => {
      if (!closed.aborted) throw thrown;
      await this.#next();
      return this.#read(request);
    });
  }

  #next(signal?: AbortSignal, old?: Writer): Promise<Writer> {
    return until(this.#writer, (writer) => writer !== old && !writer.closed.aborted, signal);
  }

  #watch<Name extends keyof Snapshot>(name: Name): Watched<Snapshot[Name]> {
    const source = (): Watched<Snapshot[Name]> => this.get().state[name];
    const announced = new Cell(source().get());
    let stop = source().subscribe((value) => announced.set(value));
    this.#writer.subscribe(() => {
      stop();
      stop = source().subscribe((value) => announced.set(value));
      announced.set(source().get());
    });
    return { get: () => source().get(), subscribe: (listener) => announced.subscribe(listener) };
  }
}

/** What the studio gets from the writer. */
export type WriterParts = ReturnType<CurrentWriter['createParts']>;
