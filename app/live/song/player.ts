import { Failure } from '../../../shared/contract/errors';
import type { LiveEngine } from '../engine';
import type { SongTransport } from '../live';
import { liveRate, songInput } from '../protocol';
import { songProcessorName, type Faders, type SongPeaks, type SongRequest } from './protocol';
import { Schedule, type Looping, type PlayableSong } from './schedule';
import workletUrl from './worklet.ts?worker&url';

/** The worklet holds this much, so that the page may be busy for as long without a gap. */
const aheadFrames = 3 * liveRate;
const sliceFrames = liveRate / 4;
/** The time that a change is given to reach the worklet. */
const marginFrames = 0.08 * liveRate;

/** Plays renders of a song beside the live patch, by handing its worklet a few seconds at a time. */
export class SongPlayer {
  readonly #live: LiveEngine;
  readonly #schedule = new Schedule();
  #creating: Promise<void> | undefined;
  #node: AudioWorkletNode | undefined;
  #output: AudioNode | undefined;
  #hasSource = false;
  #faders: Faders | undefined;
  /** The frame up to which the worklet has its clips. */
  #sent = 0;
  /** After a stop, the frame by which the sound has faded out. */
  #silentAt = 0;

  constructor(live: LiveEngine) {
    this.#live = live;
  }

  /** Starts at the start bar, as soon as there is a render. It throws `audio_locked` at once. */
  async play(): Promise<void> {
    this.#live.transport.resumeClock();
    this.#update({ playing: true });
    try {
      await (this.#creating ??= this.#createNode());
      await this.#connect();
    } catch (thrown) {
      this.#creating = undefined;
      this.#update({ playing: false });
      throw thrown;
    }
    this.#startIfReady();
  }

  stop(): void {
    if (!this.#transport.playing) return;
    this.#update({ playing: false });
    this.#schedule.clear();
    this.#post({ type: 'stop' });
    this.#silentAt = this.#now() + marginFrames;
    // The engine sleeps when the position goes, so there must be one to go.
    this.#live.songPosition.set({ bar: this.#transport.startBar, peaks: {} });
  }

  /** Makes a bar the one at which Play starts, and goes there at once if the song plays. */
  seek(startBar: number): void {
    this.#update({ startBar });
    if (!this.#schedule.isEmpty) this.#jump();
  }

  /** It comes in at the next bar. */
  setLooping(looping: Partial<Looping>): void {
    this.#update(looping);
    this.#schedule.looping = this.#transport;
    this.#reopen();
  }

  /** A render comes in at the next bar. Null, for another song, is silence until its first render. */
  setSource(source: PlayableSong | null): void {
    this.#hasSource = source !== null;
    if (source) {
      this.#schedule.setSource(source);
      this.#reopen();
      this.#startIfReady();
      return;
    }
    this.#schedule.clear();
    this.#post({ type: 'stop' });
    this.#live.songPosition.set(null);
  }

  /** They act at once. */
  setFaders(faders: Faders): void {
    this.#faders = faders;
    this.#post({ type: 'faders', faders });
  }

  get #transport(): SongTransport {
    return this.#live.songTransport.get();
  }

  #update(change: Partial<SongTransport>): void {
    this.#live.songTransport.set({ ...this.#transport, ...change });
  }

  #now(): number {
    return Math.round((this.#node?.context.currentTime ?? 0) * liveRate);
  }

  #post(request: SongRequest, transfer: Transferable[] = []): void {
    this.#node?.port.postMessage(request, transfer);
  }

  async #createNode(): Promise<void> {
    const { context } = await this.#live.graph();
    await context.audioWorklet.addModule(workletUrl).catch(() => {
      const hint = 'Check that Famulus is still being served, and reload the tab.';
      throw new Failure('internal', 'The player of songs could not be loaded.', hint);
    });
    const options = { numberOfInputs: 0, outputChannelCount: [2] };
    this.#node = new AudioWorkletNode(context, songProcessorName, options);
    // The reports keep time in a hidden tab too, which gets no timers.
    this.#node.port.onmessage = ({ data }: MessageEvent<SongPeaks>) => this.#onReport(data);
    if (this.#faders) this.setFaders(this.#faders);
  }

  /** The engine has a new node after a crash, so this is asked again while the song plays. */
  async #connect(): Promise<void> {
    const { node } = await this.#live.graph();
    if (node !== this.#output) this.#output = this.#node?.connect(node, 0, songInput);
  }

  #startIfReady(): void {
    const isReady = this.#transport.playing && this.#node && this.#hasSource;
    if (isReady && this.#schedule.isEmpty) this.#jump();
  }

  #jump(): void {
    this.#sent = this.#now() + marginFrames;
    this.#schedule.jump(this.#transport.startBar, this.#sent);
    this.#send();
  }

  #reopen(): void {
    if (this.#schedule.isEmpty) return;
    this.#sent = Math.min(this.#sent, this.#now() + marginFrames);
    this.#schedule.reopen(this.#sent);
    this.#send();
  }

  /** The first slice goes by itself, so that it is in time however long the others take to cut. */
  #send(): void {
    const now = this.#now();
    this.#sent = Math.max(this.#sent, now);
    for (; this.#sent < now + aheadFrames; this.#sent += sliceFrames) {
      const clips = this.#schedule.clips(this.#sent, this.#sent + sliceFrames);
      const audio = clips.flatMap(({ master, strips }) => [master, ...strips.values()]);
      this.#post(
        { type: 'play', from: this.#sent, clips },
        audio.map(([left]) => left.buffer),
      );
    }
  }

  #onReport(peaks: SongPeaks): void {
    const { songPosition } = this.#live;
    if (this.#schedule.isEmpty) {
      if (this.#now() >= this.#silentAt) songPosition.set(null);
      return;
    }
    this.#connect().catch(() => this.stop());
    this.#send();
    const bar = this.#schedule.barAt(this.#now());
    if (bar === null) this.stop();
    else songPosition.set({ bar, peaks });
  }
}
