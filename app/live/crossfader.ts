import { KiB } from '../../shared/contract/limits';
import { MidiReceiver } from '../../shared/engine/player/midi';
import { noVoices, playNoteEvent, releaseEvent, holdKey } from './events';
import { LoadedPatch } from './loaded-patch';
import { quantum, type LiveEvent, type PatchToLoad } from './protocol';

const fadeSeconds = 0.04;

/** As much of a new patch's memory as can be copied, page faults included, within a quantum. */
const bytesPerQuantum = 256 * KiB;

interface Swap {
  deck: LoadedPatch | null;
  done: () => void;
}

/** What sounds on the audio thread: a patch, the one that it is replacing, and the held notes. */
export class Crossfader {
  /** The frames that have been computed. */
  frame = 0;
  #deck: LoadedPatch | null = null;
  #coming: Swap | null = null;
  #going: (Swap & { since: number }) | null = null;
  #mix: Float32Array[] = [];
  readonly #silence = [new Float32Array(quantum)];
  readonly #keys = new MidiReceiver(noVoices, [], () => undefined);
  readonly #holds = new Map<string, { until: number; release: LiveEvent }>();

  constructor(readonly sampleRate: number) {}

  get patch(): LoadedPatch | null {
    return this.#deck;
  }

  /** Calls `done` once this patch alone sounds, or a later one has taken its place. */
  load(load: PatchToLoad | null, done: () => void): void {
    const deck = load && new LoadedPatch(load, this.sampleRate, this.#keys);
    this.#coming?.deck?.player.dispose();
    this.#coming?.done();
    this.#coming = { deck, done };
    if (!this.#deck) this.#bringIn(Infinity);
  }

  apply(cue: LiveEvent, holdFrames?: number): void {
    if (cue.type === 'set') {
      (this.#coming ? this.#coming.deck : this.#deck)?.set(cue.params, cue.glideFrames);
    } else {
      playNoteEvent(this.#keys, cue);
      this.#deck?.play(cue);
      this.#going?.deck?.play(cue);
    }
    const subject = holdKey(cue);
    if (holdFrames === undefined) this.#holds.delete(subject);
    else this.#holds.set(subject, { until: this.frame + holdFrames, release: releaseEvent(cue) });
  }

  /** Computes one quantum. The channels are reused by the next call. */
  process(inputs: readonly Float32Array[]): readonly Float32Array[] {
    this.#bringIn(bytesPerQuantum);
    for (let offset = 0; offset < quantum;) {
      const frames = Math.min(quantum - offset, this.#endHolds());
      this.#deck?.run(inputs, offset, frames);
      this.#going?.deck?.run(inputs, offset, frames);
      offset += frames;
      this.frame += frames;
    }
    const outputs = this.#deck?.outputs ?? this.#silence;
    return this.#going ? this.#crossfade(this.#going, outputs) : outputs;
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

  #bringIn(bytes: number): void {
    if (!this.#coming || this.#going) return;
    const { deck, done } = this.#coming;
    if (deck && !deck.player.fill(bytes)) return;
    const old = this.#deck;
    this.#coming = null;
    this.#deck = deck;
    deck?.start();
    if (!old) {
      done();
      return;
    }
    this.#going = { deck: old, done, since: this.frame };
    const length = Math.max(old.outputs.length, deck?.outputs.length ?? 0);
    this.#mix = Array.from({ length }, () => new Float32Array(quantum));
  }

  /** Mono stands for left and right. More copies would add up in the speakers. */
  #channelOf(channels: Float32Array[], channel: number): Float32Array {
    return channels[channel] ?? (channel === 1 ? channels : this.#silence)[0]!;
  }

  /** The gains sum to 1, so a signal that both patches pass keeps its level. */
  #crossfade({ deck, done, since }: Swap & { since: number }, to: Float32Array[]): Float32Array[] {
    const from = deck?.outputs ?? this.#silence;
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
      deck?.player.dispose();
      this.#going = null;
      done();
    }
    return this.#mix;
  }
}
