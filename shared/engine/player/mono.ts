import type { Control } from './controls';
import type { Dsp } from './dsp';
import { NoteControls } from './voicing';
import type { Voicing } from './voicing';

/** One instance that always runs. Of the notes that are held, the last one sounds, legato. */
export class Mono implements Voicing {
  readonly outputs: number[];
  readonly #dsp: Dsp;
  readonly #state: number;
  readonly #notes: NoteControls;
  #held: { note: number; velocity: number }[] = [];
  /** Whether a note held the gate open in the last frame that was computed. */
  #wasOpen = false;
  /** Whether the gate has closed since then. */
  #closed = false;

  constructor(dsp: Dsp, controls: Control[]) {
    this.#dsp = dsp;
    this.#state = dsp.states[0]!;
    this.#notes = new NoteControls(dsp, controls);
    this.outputs = dsp.outputs;
  }

  set(control: Control, value: number): void {
    this.#dsp.write(this.#state, control, value);
  }

  read(meter: Control): number {
    return this.#dsp.read(this.#state, meter);
  }

  start(note: number, velocity: number): void {
    this.release(note);
    this.#held.push({ note, velocity });
    this.#notes.play(this.#state, note, velocity);
  }

  release(note: number): void {
    const index = this.#held.findIndex((held) => held.note === note);
    if (index < 0) return;
    this.#held.splice(index, 1);
    const last = this.#held.at(-1);
    if (!last) {
      this.#notes.setGates(this.#state, 0);
      this.#closed = true;
    } else if (index === this.#held.length) {
      this.#notes.play(this.#state, last.note, last.velocity);
    }
  }

  compute(frames: number): number {
    const open = this.#held.length > 0;
    // A gate that closed and opened between two frames stays closed for one, or no envelope sees it.
    const restruck = open && this.#wasOpen && this.#closed;
    this.#wasOpen = open && !restruck;
    this.#closed = false;
    if (!restruck) {
      this.#dsp.compute(this.#state, frames);
      return frames;
    }
    this.#notes.setGates(this.#state, 0);
    this.#dsp.compute(this.#state, 1);
    this.#notes.setGates(this.#state, 1);
    return 1;
  }

  reset(): void {
    this.#dsp.reset();
    this.#held = [];
    this.#wasOpen = this.#closed = false;
  }
}
