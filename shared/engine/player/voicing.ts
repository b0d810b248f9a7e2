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
