import type { Control, VoiceRole } from './controls';
import type { Dsp } from './dsp';

/** How `process` is played: as one instance, or as many voices. */
export interface Voicing {
  /** Where each channel of the computed block starts in the heap's `reals`. */
  readonly outputs: number[];
  set(control: Control, value: number): void;
  read(meter: Control): number;
  /** The velocity is from 0 to 1. A note that is already on is struck again. */
  start(note: number, velocity: number): void;
  release(note: number): void;
  /** Computes at least one frame and at most this many, and says how many. */
  compute(frames: number): number;
  reset(): void;
}

const noteToHz = (note: number) => 440 * 2 ** ((note - 69) / 12);

/** What a note gives the control of this role. */
export function noteValue(role: VoiceRole, note: number, velocity: number): number {
  switch (role) {
    case 'freq':
      return noteToHz(note);
    case 'key':
      return note;
    case 'gain':
      return velocity;
    case 'velocity':
      return Math.round(velocity * 127);
    case 'gate':
      return 1;
  }
}

/** The controls that notes set. They are not clamped: a note keeps its pitch past a slider's end. */
export class NoteControls {
  readonly #dsp: Dsp;
  readonly #all: Control[];

  constructor(dsp: Dsp, controls: Control[]) {
    this.#dsp = dsp;
    this.#all = controls.filter(({ role }) => role !== null);
  }

  play(state: number, note: number, velocity: number): void {
    for (const control of this.#all) {
      this.#dsp.write(state, control, noteValue(control.role!, note, velocity));
    }
  }

  setGates(state: number, value: number): void {
    for (const control of this.#all) {
      if (control.role === 'gate') this.#dsp.write(state, control, value);
    }
  }
}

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
