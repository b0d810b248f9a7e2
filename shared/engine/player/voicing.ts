import type { Control, VoiceRole } from './controls';
import type { Dsp } from './dsp';
import { sustainPedal } from './metadata';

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

/**
 * The controls that notes set. They are not clamped: a note keeps its pitch past a slider's end.
 * Many instruments also add a control for the sustain pedal to their gate. That control rises only
 * in a voice whose gate is open, or it would start notes that have ended.
 */
export class NoteControls {
  readonly #dsp: Dsp;
  readonly #all: Control[];
  readonly #gates: Control[];
  readonly #pedals = new Map<Control, number>();

  constructor(dsp: Dsp, controls: Control[]) {
    this.#dsp = dsp;
    this.#all = controls.filter(({ role }) => role !== null);
    this.#gates = controls.filter(({ role }) => role === 'gate');
    if (this.#gates.length === 0) return;
    for (const pedal of controls.filter(isPedal)) this.#pedals.set(pedal, pedal.init);
  }

  play(state: number, note: number, velocity: number): void {
    for (const control of this.#all) {
      this.set(state, control, noteValue(control.role!, note, velocity));
    }
  }

  setGates(state: number, value: number): void {
    for (const gate of this.#gates) this.set(state, gate, value);
  }

  /** Sets any control of one voice. */
  set(state: number, control: Control, value: number): void {
    const dsp = this.#dsp;
    if (this.#pedals.has(control)) {
      this.#pedals.set(control, value);
      const isOpen = this.#gates.some((gate) => dsp.read(state, gate) > 0);
      if (!isOpen && value > dsp.read(state, control)) return;
    } else if (control.role === 'gate' && value > 0) {
      for (const [pedal, setting] of this.#pedals) dsp.write(state, pedal, setting);
    }
    dsp.write(state, control, value);
  }

  reset(): void {
    for (const pedal of this.#pedals.keys()) this.#pedals.set(pedal, pedal.init);
  }
}

/** Whether the sustain pedal moves it, and no note does. */
export const isPedal = ({ part, role, midi }: Control) =>
  part === 'process' &&
  role === null &&
  midi.some(({ type, number }) => type === 'ctrl' && number === sustainPedal);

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
    this.#notes.set(this.#state, control, value);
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
    this.#notes.reset();
    this.#held = [];
    this.#wasOpen = this.#closed = false;
  }
}
