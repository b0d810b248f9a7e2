import { KiB } from '../../shared/contract/limits';
import { MidiReceiver } from '../../shared/engine/player/midi';
import { LoadedPatch } from './loaded-patch';
import {
  holdKey,
  noVoices,
  playNoteEvent,
  quantum,
  releaseEvent,
  type LiveEvent,
  type PatchToLoad,
} from './protocol';

const fadeSeconds = 0.04;

/** As much of a new patch's memory as can be copied, page faults included, within a quantum. */
const bytesPerQuantum = 256 * KiB;

interface Swap {
  patch: LoadedPatch | null;
  done: () => void;
}

/** What sounds on the audio thread: a patch, the one that it is replacing, and the held notes. */
export class Crossfader {
  /** The frames that have been computed. */
  frame = 0;
  #patch: LoadedPatch | null = null;
  #incoming: Swap | null = null;
  #outgoing: (Swap & { since: number }) | null = null;
  #mix: Float32Array[] = [];
  readonly #silence = [new Float32Array(quantum)];
  readonly #keys = new MidiReceiver(noVoices, [], () => undefined);
  readonly #holds = new Map<string, { until: number; release: LiveEvent }>();

  constructor(readonly sampleRate: number) {}

  get patch(): LoadedPatch | null {
    return this.#patch;
  }

  /** Calls `done` once this patch alone sounds, or a later one has taken its place. */
  load(load: PatchToLoad | null, done: () => void): void {
    const patch = load && new LoadedPatch(load, this.sampleRate, this.#keys);
    this.#incoming?.patch?.player.dispose();
    this.#incoming?.done();
    this.#incoming = { patch, done };
    if (!this.#patch) this.#startFade(Infinity);
  }

  apply(event: LiveEvent, holdFrames?: number): void {
    if (event.type === 'set') {
      (this.#incoming ? this.#incoming.patch : this.#patch)?.set(event.params, event.glideFrames);
    } else {
      playNoteEvent(this.#keys, event);
      this.#patch?.play(event);
      this.#outgoing?.patch?.play(event);
    }
    const key = holdKey(event);
    if (holdFrames === undefined) this.#holds.delete(key);
    else this.#holds.set(key, { until: this.frame + holdFrames, release: releaseEvent(event) });
  }

  /** Computes one quantum. The channels are reused by the next call. */
  process(inputs: readonly Float32Array[]): readonly Float32Array[] {
    this.#startFade(bytesPerQuantum);
    for (let offset = 0; offset < quantum;) {
      const frames = Math.min(quantum - offset, this.#endHolds());
      this.#patch?.run(inputs, offset, frames);
      this.#outgoing?.patch?.run(inputs, offset, frames);
      offset += frames;
      this.frame += frames;
    }
    const outputs = this.#patch?.outputs ?? this.#silence;
    return this.#outgoing ? this.#crossfade(this.#outgoing, outputs) : outputs;
  }

  /** Lets go what is due, and gives the frames until the next. */
  #endHolds(): number {
    let next = Infinity;
    if (this.#holds.size === 0) return next;
    for (const { until, release } of this.#holds.values()) {
      if (until <= this.frame) this.apply(release);
      else next = Math.min(next, until - this.frame);
    }
    return next;
  }

  #startFade(bytes: number): void {
    if (!this.#incoming || this.#outgoing) return;
    const { patch, done } = this.#incoming;
    if (patch && !patch.player.fill(bytes)) return;
    const old = this.#patch;
    this.#incoming = null;
    this.#patch = patch;
    patch?.start();
    if (!old) {
      done();
      return;
    }
    this.#outgoing = { patch: old, done, since: this.frame };
    const length = Math.max(old.outputs.length, patch?.outputs.length ?? 0);
    this.#mix = Array.from({ length }, () => new Float32Array(quantum));
  }

  /** Mono stands for left and right. More copies would add up in the speakers. */
  #channelOf(channels: Float32Array[], channel: number): Float32Array {
    return channels[channel] ?? (channel === 1 ? channels : this.#silence)[0]!;
  }

  /** The gains sum to 1, so a signal that both patches pass keeps its level. */
  #crossfade({ patch, done, since }: Swap & { since: number }, to: Float32Array[]): Float32Array[] {
    const from = patch?.outputs ?? this.#silence;
    const frames = fadeSeconds * this.sampleRate;
    const elapsed = this.frame - quantum - since;
    this.#mix.forEach((mixed, channel) => {
      const old = this.#channelOf(from, channel);
      const fresh = this.#channelOf(to, channel);
      for (let i = 0; i < quantum; i++) {
        const t = Math.min(1, (elapsed + i) / frames);
        mixed[i] = old[i]! + (fresh[i]! - old[i]!) * t * t * (3 - 2 * t);
      }
    });
    if (elapsed + quantum >= frames) {
      patch?.player.dispose();
      this.#outgoing = null;
      done();
    }
    return this.#mix;
  }
}
