import { Cell } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { Audio } from '../../shared/engine/analysis/audio';
import { HeldKeys } from './held-keys';
import { InputRouter } from './input';
import type { Live, LivePatch, SongPosition, SongTransport } from './live';
import { MidiDevices } from './midi-devices';
import { OutputHistory } from './output-history';
import { PreviewPlayer } from './preview';
import {
  holdKey,
  liveRate,
  releaseEvent,
  type LiveEvent,
  type NoteEvent,
  type WorkletReport,
} from './protocol';
import { LiveProbes } from './probes';
import { Recorder } from './recorder';
import { delay } from './timer';
import { Transport, type PlaybackSource, type Prepare } from './transport';
import { LiveValues, sameParams } from './values';
import { WorkletClient, type Graph } from './worklet-client';

const silent = [0, 0] as const;

/** This many crashes in a row, each within `stableFrames` of the last, turn the audio off. */
const mostCrashes = 3;
const stableFrames = 5 * liveRate;

const keepsCrashing = new Failure(
  'internal',
  'The audio engine kept crashing, so the sound was turned off.',
  'Start it again with fewer voices or another patch. If that fails too, reload the tab.',
);

const startsNote = (event: NoteEvent) =>
  event.type === 'noteOn' ||
  (event.type === 'midi' && event.bytes[0]! >> 4 === 9 && event.bytes[2]! > 0);

/** The live sound. It knows nothing of the workspace, and touches no device until it is started. */
export class LiveEngine implements Live {
  readonly sampleRate = liveRate;
  readonly patch = new Cell<LivePatch | null>(null);
  readonly mute = new Cell<Failure | null>(null);
  readonly meters = new Cell<Params>({});
  readonly levels = new Cell<readonly [number, number]>(silent);
  readonly load = new Cell(0);
  readonly songTransport = new Cell<SongTransport>({
    playing: false,
    loop: true,
    section: null,
    startBar: 0,
  });
  readonly songPosition = new Cell<SongPosition | null>(null);
  readonly history = new OutputHistory();
  readonly recorder = new Recorder();
  readonly probes = new LiveProbes();
  readonly probeState = this.probes.state;
  readonly probeColumns = this.probes.columns;
  readonly #worklet = new WorkletClient({
    report: (report) => this.#onReport(report),
    crashed: () => void this.#recover(),
  });
  readonly input = new InputRouter(this.#worklet);
  readonly midi = new MidiDevices({
    message: (bytes) => this.#playFromDevice(bytes),
    lost: () => this.allNotesOff(),
  });
  readonly #preview = new PreviewPlayer(this.#worklet);
  readonly #holds = new Map<string, LiveEvent>();
  readonly #keys: HeldKeys;
  #crashes = { count: 0, frame: 0 };
  readonly values: LiveValues;
  readonly transport: Transport;
  readonly audio: Live['audio'];
  readonly notes: Live['notes'];
  readonly clock = this.history.clock;
  readonly recording = this.recorder.seconds;
  readonly recorded = this.recorder.recorded;
  readonly previewing = this.#preview.playing;

  constructor(
    prepare: Prepare,
    /** Keeps time in a hidden tab too. */
    readonly wait = delay,
  ) {
    this.values = new LiveValues(wait);
    this.#keys = new HeldKeys(this.values);
    this.transport = new Transport(this.#worklet, this.values, this.input, prepare);
    this.audio = this.transport.audio;
    this.notes = this.#keys.notes;
    // While audio is off the worklet hears nothing: no pedal going down, and no key coming up.
    this.audio.subscribe((audio) => {
      if (audio === 'on')
        for (const event of this.#keys.events) this.#worklet.post({ type: 'event', event });
    });
    this.songPosition.subscribe((position) => position ?? this.#sleepIfIdle());
    this.transport.failure.subscribe((failure) => this.mute.set(failure));
  }

  /** Makes this the patch that plays, at its stored values. Controls that are being moved stay. */
  follow(next: { patch: LivePatch; source: PlaybackSource; stored: Params } | null): void {
    const patch = next?.patch ?? null;
    this.transport.follow(next?.source ?? null);
    this.values.follow(patch?.controls ?? [], next?.stored ?? {});
    if (patch === this.patch.get()) return;
    this.#keys.bind(patch?.controls ?? []);
    this.#resetMeters(patch);
    this.patch.set(patch);
  }

  async stop(): Promise<void> {
    this.recorder.stop({ cutOff: true });
    await this.transport.stop();
    if (this.audio.get() === 'on') return;
    this.allNotesOff();
    this.#sleepIfIdle();
  }

  /** Starting a note starts audio. Gives the frame at which it took effect, or null while off. */
  async play(event: NoteEvent): Promise<number | null> {
    if (startsNote(event)) this.transport.start();
    this.#holds.delete(holdKey(event));
    this.#keys.play(event);
    return this.audio.get() === 'on' ? this.#worklet.send({ type: 'event', event }) : null;
  }

  /**
   * Holds a note or buttons for an exact time, which the worklet keeps: they are let go even if the
   * caller gives up. Audio must be on. Gives the first frame, and the wait for the last.
   */
  async hold(event: LiveEvent, frames: number): Promise<{ frame: number; ended: Promise<void> }> {
    const signal = this.transport.whilePlaying();
    const key = holdKey(event);
    this.#holds.set(key, event);
    this.#show(event, { alreadySent: true });
    const frame = await this.#worklet.send({ type: 'event', event, holdFrames: frames });
    const end = () => {
      if (this.#holds.get(key) === event) this.#show(releaseEvent(event));
    };
    return { frame, ended: this.history.waitForFrame(frame + frames, signal).then(end, end) };
  }

  /** The frame by which all that was asked so far has taken effect. Audio must be on. */
  now(): Promise<number> {
    return this.#worklet.send({ type: 'event', event: { type: 'set', params: {} } });
  }

  allNotesOff(): void {
    this.values.releaseButtons();
    this.#keys.play({ type: 'allNotesOff' });
    this.#worklet.post({ type: 'event', event: { type: 'allNotesOff' } });
  }

  latest(channel: number, into: Float32Array): void {
    this.history.read(channel, this.clock.get() - into.length, into);
  }

  async preview(audio: Audio, id: string): Promise<void> {
    this.transport.resumeClock();
    await this.#preview.play(audio, id).finally(() => this.#sleepIfIdle());
  }

  stopPreview(): void {
    this.#preview.stop();
  }

  /** The context and the node into which a song plays. The audio clock must have been started. */
  graph(): Promise<Graph> {
    return this.#worklet.graph();
  }

  /** Lets go of the speakers, the microphone and MIDI, for good. */
  close(): void {
    this.songTransport.set({ ...this.songTransport.get(), playing: false });
    void this.stop();
    void this.midi.select(null);
    this.input.disconnect();
    this.#worklet.close();
  }

  #show(event: LiveEvent, how: { alreadySent?: true } = {}): void {
    if (event.type === 'set') this.values.move(event.params, how);
    else this.#keys.play(event);
  }

  /** Where the browser wants a click first, the page shows that audio is locked. */
  #playFromDevice(bytes: number[]): void {
    this.play({ type: 'midi', bytes }).catch(() => undefined);
  }

  #onReport(report: WorkletReport): void {
    const { channels, meters, levels, load, fault } = report;
    this.values.advance(channels[0]!.length);
    this.recorder.write(report);
    if (this.audio.get() === 'on') {
      const known = this.meters.get();
      const fresh = Object.keys(known).map((path) => [path, meters[path] ?? known[path]!] as const);
      if (!sameParams(Object.fromEntries(fresh), known)) this.meters.set(Object.fromEntries(fresh));
      this.probes.read(meters);
      this.load.set(load);
      if (!this.transport.failure.get() && fault?.message !== this.mute.get()?.message) {
        this.mute.set(fault && Failure.fromData(fault));
      }
    }
    const heard = this.audio.get() === 'on' || this.#playsSamples();
    this.levels.set(heard && levels[0] + levels[1] > 0 ? levels : silent);
    this.history.write(report);
  }

  /** The patch, its values and the input come back; notes and buttons are let go. */
  async #recover(): Promise<void> {
    const frame = this.clock.get();
    const count = frame - this.#crashes.frame < stableFrames ? this.#crashes.count + 1 : 1;
    this.#crashes = { count: count % mostCrashes, frame };
    this.stopPreview();
    if (this.audio.get() !== 'on') return;
    if (count < mostCrashes) {
      this.allNotesOff();
      this.transport.reload();
      return;
    }
    await this.stop();
    this.mute.set(keepsCrashing);
  }

  #resetMeters(patch: LivePatch | null): void {
    this.meters.set(Object.fromEntries(patch?.meters.map(({ path, min }) => [path, min]) ?? []));
  }

  #playsSamples(): boolean {
    const playsSong = this.songTransport.get().playing || this.songPosition.get() !== null;
    return playsSong || this.previewing.get() !== null;
  }

  #sleepIfIdle(): void {
    if (this.transport.running || this.#playsSamples()) return;
    this.#worklet.suspend();
    this.history.clear();
    this.#resetMeters(this.patch.get());
    this.levels.set(silent);
    this.load.set(0);
    this.mute.set(null);
  }
}
