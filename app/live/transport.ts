import { Cell, until } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { Playable, PlayerSetup } from '../../shared/engine/player/assemble';
import type { Program } from '../../shared/engine/player/program';
import type { Sounds } from '../../shared/engine/player/soundfiles';
import type { InputRouter } from './input';
import type { AudioStatus } from './live';
import { liveRate } from './protocol';
import type { LiveValues } from './values';
import type { WorkletClient } from './worklet-client';

/** What is to sound. It is loaded anew whenever its key changes. */
export interface PlaybackSource {
  key: string;
  program: Program;
  voices: number;
  /** The sounds that its soundfiles name, at the live rate. */
  sounds(): Promise<Sounds>;
}

/** Runs `preparePlayer` in a worker, so that the audio thread has only to copy. */
export type Prepare = (program: Playable, setup: PlayerSetup) => Promise<PlayerSetup>;

/** Turns the sound on and off, and keeps the worklet playing the latest patch while it is on. */
export class Transport {
  readonly audio = new Cell<AudioStatus>('off');
  /** Why the latest patch or the input could not be loaded. */
  readonly failure = new Cell<Failure | null>(null);
  readonly #loading = new Cell<object | null>(null);
  #source: PlaybackSource | null = null;
  #playing: AbortController | null = null;
  #inputConnected: Promise<void> = Promise.resolve();

  constructor(
    private readonly worklet: WorkletClient,
    private readonly values: LiveValues,
    private readonly input: InputRouter,
    private readonly prepare: Prepare,
  ) {}

  /** Whether the audio clock is needed: to play, or to finish fading out. */
  get running(): boolean {
    return this.#playing !== null || this.#loading.get() !== null;
  }

  /** A signal that also ends when audio stops, for whatever waits on the audio clock. */
  whilePlaying(signal?: AbortSignal): AbortSignal {
    const playing = this.#playing?.signal ?? AbortSignal.abort(stopped());
    return signal ? AbortSignal.any([signal, playing]) : playing;
  }

  /** Sets what should play. Call it before the values change, so that the old patch keeps its own. */
  follow(source: PlaybackSource | null): void {
    const changed = source?.key !== this.#source?.key;
    this.#source = source;
    if (changed && this.#playing) void this.#load(source);
  }

  /** Starts the audio clock, or throws `audio_locked`. */
  resumeClock(): void {
    try {
      this.worklet.resume();
      if (this.audio.get() === 'locked') this.audio.set('off');
    } catch (thrown) {
      this.audio.set('locked');
      throw thrown;
    }
  }

  /** Audio is on when this returns, and events can be sent; `loaded` waits for the sound. */
  start(): void {
    this.resumeClock();
    if (this.#playing) return;
    this.#playing = new AbortController();
    this.audio.set('on');
    this.reload();
  }

  /** Gives the worklet the input and the patch from scratch. Audio must be on. */
  reload(): void {
    // A microphone that has been unplugged leaves the input silent; the patch plays all the same.
    this.#inputConnected = this.input.connect().catch(() => undefined);
    void this.#load(this.#source);
  }

  /** Resolves when the latest patch alone sounds, and rejects if it cannot. */
  async loaded(signal?: AbortSignal): Promise<void> {
    await this.#inputConnected;
    await until(this.#loading, (loading) => !loading, this.whilePlaying(signal));
    const failure = this.failure.get();
    if (failure) throw failure;
  }

  /** Resolves when the sound has faded out. */
  async stop(): Promise<void> {
    const playing = this.#playing;
    this.#playing = null;
    this.audio.set('off');
    if (!playing) return;
    playing.abort(stopped());
    await this.#load(null);
    if (this.audio.get() !== 'on') this.input.disconnect();
  }

  async #load(source: PlaybackSource | null): Promise<void> {
    const attempt = {};
    const isLatest = () => this.#loading.get() === attempt;
    this.#loading.set(attempt);
    this.values.attach(null);
    let failure: Failure | null = null;
    try {
      await (source ? this.#swap(source, isLatest) : this.worklet.send(unload));
    } catch (thrown) {
      failure = Failure.from(thrown);
      if (isLatest()) this.worklet.post(unload);
    }
    if (!isLatest()) return;
    this.failure.set(failure);
    this.#loading.set(null);
  }

  async #swap(source: PlaybackSource, isLatest: () => boolean): Promise<void> {
    const { program, voices } = source;
    const sounds = await source.sounds();
    if (!isLatest()) return;
    const setup = await this.prepare(program, { sampleRate: liveRate, voices, sounds });
    if (!isLatest()) return;
    const load = { program, setup, values: this.values.targets };
    const swapped = this.worklet.send({ type: 'load', load }, setup.image && [setup.image.buffer]);
    this.values.attach((params, glideFrames) =>
      this.worklet.post({ type: 'event', event: { type: 'set', params, glideFrames } }),
    );
    await swapped;
  }
}

const unload = { type: 'load', load: null } as const;

const stopped = () =>
  new Failure(
    'cancelled',
    'Audio was turned off before the call had finished.',
    'The person may have pressed Stop. Call again if they should hear it; listen makes no sound.',
  );
