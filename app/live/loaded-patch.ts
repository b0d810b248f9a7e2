import { Failure, type FailureData } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { Control } from '../../shared/engine/player/controls';
import type { MidiReceiver } from '../../shared/engine/player/midi';
import { Player } from '../../shared/engine/player/player';
import { Glide } from './glide';
import { playNoteEvent, quantum, type NoteEvent, type PatchToLoad } from './protocol';

/** After a fault: when the patch restarts, when it is unmuted, and when the message is cleared. */
const restartSeconds = 0.25;
const unmuteSeconds = 0.4;
const recoveredSeconds = 1;

const notFinite = new Failure(
  'dsp_trap',
  'The patch gave NaN or infinity, so it is muted.',
  'Look for a division by 0, log or sqrt of a negative value, or feedback that grows. The sound returns by itself once its samples are finite.',
);

/** One patch on the audio thread. A fault mutes it, and it restarts by itself. */
export class LoadedPatch {
  readonly player: Player;
  readonly outputs: Float32Array[];
  fault: FailureData | null = null;
  readonly #keys: MidiReceiver;
  readonly #controls: Map<string, Control>;
  readonly #values: Map<string, number>;
  readonly #glides = new Map<string, Glide>();
  #running = false;
  #sinceFault = Infinity;

  /** `keys` knows the notes that are held. The patch is silent until it is started. */
  constructor({ program, setup, values }: PatchToLoad, sampleRate: number, keys: MidiReceiver) {
    this.player = new Player(program, { ...setup, sampleRate });
    this.outputs = Array.from({ length: this.player.outputs }, () => new Float32Array(quantum));
    this.#keys = keys;
    this.#controls = new Map(this.player.controls.map((control) => [control.path, control]));
    this.#values = new Map(Object.entries(values).filter(([path]) => this.#controls.has(path)));
  }

  start(): void {
    this.#running = true;
    this.#attempt(() => {
      for (const [path, value] of this.#values) this.player.set(path, value);
      this.#keys.replay(this.player);
    });
  }

  set(params: Params, glideFrames = 0): void {
    for (const [path, value] of Object.entries(params)) {
      const control = this.#controls.get(path);
      if (!control) continue;
      const from = this.#values.get(path) ?? control.init;
      this.#glides.delete(path);
      if (glideFrames > 0) this.#glides.set(path, new Glide(control, from, value, glideFrames));
      else this.#write(path, value);
      if (control.role === 'gate' && value > 0) this.#restoreNoteControls();
    }
  }

  play(event: NoteEvent): void {
    this.#attempt(() => playNoteEvent(this.player, event));
  }

  /** Computes a part of the quantum into `outputs`. */
  run(inputs: readonly Float32Array[], offset: number, frames: number): void {
    if (this.#glides.size > 0) this.#glide(frames);
    const { sampleRate } = this.player;
    this.#sinceFault += frames;
    if (!this.#running && this.#sinceFault >= restartSeconds * sampleRate) {
      this.player.reset();
      this.start();
    }
    try {
      if (this.#running && !this.player.process(inputs, this.outputs, frames, offset)) {
        this.#fail(notFinite);
      }
    } catch (thrown) {
      this.#fail(thrown);
    }
    if (this.#sinceFault >= recoveredSeconds * sampleRate) this.fault = null;
    if (this.#sinceFault >= unmuteSeconds * sampleRate) return;
    for (const samples of this.outputs) samples.fill(0, offset, offset + frames);
  }

  #glide(frames: number): void {
    for (const [path, glide] of this.#glides) {
      glide.advance(frames);
      this.#write(path, glide.value);
      if (glide.arrived) this.#glides.delete(path);
    }
  }

  #write(path: string, value: number): void {
    this.#values.set(path, value);
    this.#attempt(() => this.player.set(path, value));
  }

  /** A note overwrites `freq` and `gain` in mono. A gate pressed by hand plays the sliders' values. */
  #restoreNoteControls(): void {
    if (this.#keys.down.size > 0) return;
    for (const { path, role, init } of this.#controls.values()) {
      if (role && role !== 'gate') this.#write(path, this.#values.get(path) ?? init);
    }
  }

  #attempt(action: () => void): void {
    try {
      if (this.#running) action();
    } catch (thrown) {
      this.#fail(thrown);
    }
  }

  #fail(thrown: unknown): void {
    // The first message stays while the fault keeps coming back, so that it can be read.
    this.fault ??= Failure.from(thrown).toJSON();
    this.#running = false;
    this.#sinceFault = 0;
  }
}
