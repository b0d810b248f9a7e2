import type { PlayerSetup } from './assemble';
import type { Control } from './controls';
import { blockFrames, type Dsp } from './dsp';
import { StolenVoiceFades } from './voice-fades';
import { NoteControls, type Voicing } from './voicing';

/** A released voice stops costing time once it has stayed under −120 dB for this long. */
const silence = 1e-6;
const quietSeconds = 2;
const earlyQuietSeconds = 0.2;

/** After this much silence a voice takes a new note without being cleared. */
const restSeconds = 0.02;

/** The note of the voice that the `gate` control itself plays. */
const manualNote = -1;

/** In the order in which a new note takes them. */
const asleep = 0;
const released = 1;
const held = 2;

class Voice {
  phase: typeof asleep | typeof released | typeof held = asleep;
  note = manualNote;
  /** Counts up with each note, so that the lowest is the oldest. */
  serial = 0;
  startedAt = 0;
  soundedUntil = 0;

  constructor(readonly state: number) {}
}

/**
 * Many voices, mixed. Blocks never cross a multiple of `blockFrames`, and voices fall asleep only
 * there, so the samples do not depend on how the caller cuts time.
 */
export class Poly implements Voicing {
  readonly outputs: number[];
  readonly #dsp: Dsp;
  readonly #notes: NoteControls;
  readonly #fades: StolenVoiceFades;
  /** Null unless voices sleep early. */
  readonly #earlyQuietFrames: number | null;
  readonly #restFrames: number;
  /** What `freq`, `gain` and the like were set to, for the voice that is played by hand. */
  readonly #manualValues = new Map<Control, number>();
  #voices: Voice[] = [];
  /** With a single voice, the keys that are down, oldest first. */
  #down: { note: number; velocity: number }[] = [];
  #newest!: Voice;
  #quietFrames: number;
  #position = 0;
  #lastFrames = 1;

  constructor(dsp: Dsp, controls: Control[], { sampleRate, sleepsEarly }: PlayerSetup) {
    this.#dsp = dsp;
    this.#notes = new NoteControls(dsp, controls);
    this.#fades = new StolenVoiceFades(dsp, sampleRate);
    this.outputs = dsp.heap.allocateBuffers(dsp.outputs.length, blockFrames).starts;
    this.#restFrames = restSeconds * sampleRate;
    // An echo may still be on its way for as many frames as the state has room for.
    this.#quietFrames = Math.max(quietSeconds * sampleRate, dsp.stateBytes / dsp.heap.realBytes);
    this.#earlyQuietFrames = sleepsEarly ? earlyQuietSeconds * sampleRate : null;
    for (const control of controls) {
      if (control.role && control.role !== 'gate') this.#manualValues.set(control, control.init);
    }
  }

  /** A value goes to every voice. A gate plays just one, since all in unison would only be louder. */
  set(control: Control, value: number): void {
    if (control.role !== 'gate') {
      if (control.role) this.#manualValues.set(control, value);
      for (const { state } of this.#voices) this.#notes.set(state, control, value);
    } else if (value > 0) {
      const { state } = this.#holding(manualNote) ?? this.#take(manualNote);
      for (const [other, setting] of this.#manualValues) this.#dsp.write(state, other, setting);
      this.#notes.set(state, control, value);
    } else {
      this.release(manualNote);
    }
  }

  read(meter: Control): number {
    return this.#dsp.read(this.#newest.state, meter);
  }

  start(note: number, velocity: number): void {
    this.release(note);
    if (this.#voices.length === 1) this.#down.push({ note, velocity });
    this.#notes.play(this.#take(note).state, note, velocity);
  }

  release(note: number): void {
    this.#down = this.#down.filter((key) => key.note !== note);
    const voice = this.#holding(note);
    if (!voice) return;
    voice.phase = released;
    voice.soundedUntil = this.#position;
    this.#notes.setGates(voice.state, 0);
  }

  compute(frames: number): number {
    // A single voice returns to a key that is still down, once all of this frame's events are in.
    const last = this.#down.at(-1);
    if (last && this.#newest.phase !== held) this.start(last.note, last.velocity);
    const blockEnd = this.#position + blockFrames - (this.#position % blockFrames);
    this.#fades.drain(this.outputs, this.#position, frames);
    this.#position += frames;
    this.#lastFrames = frames;
    for (let i = 0; i < this.#voices.length; i++) {
      const voice = this.#voices[i]!;
      if (voice.phase === asleep) continue;
      this.#dsp.compute(voice.state, frames);
      this.#mix(frames);
      if (voice.phase === held) continue;
      if (this.#isAudible(frames)) voice.soundedUntil = blockEnd;
      else if (this.#position === blockEnd && blockEnd - voice.soundedUntil > this.#quietFrames) {
        voice.phase = asleep;
      }
    }
    return frames;
  }

  reset(): void {
    this.#dsp.reset();
    if (this.#earlyQuietFrames)
      this.#quietFrames = Math.max(this.#earlyQuietFrames, this.#countEmptyCells());
    this.#notes.reset();
    this.#down = [];
    this.#fades.reset();
    this.#voices = this.#dsp.states.map((state) => new Voice(state));
    this.#newest = this.#voices[0]!;
    this.#position = 0;
    for (const control of this.#manualValues.keys()) this.#manualValues.set(control, control.init);
  }

  /** In a fresh voice, delay lines are empty and tables are not. So no echo takes longer than this. */
  #countEmptyCells(): number {
    const { heap, states, stateBytes } = this.#dsp;
    const first = states[0]! / heap.realBytes;
    let count = 0;
    for (let at = first; at < first + stateBytes / heap.realBytes; at++)
      if (heap.reals[at] === 0) count++;
    return count;
  }

  #holding(note: number): Voice | undefined {
    return this.#voices.find((voice) => voice.phase === held && voice.note === note);
  }

  /** A sleeping voice; else the oldest that is released; else the oldest. */
  #take(note: number): Voice {
    const voice = this.#voices.reduce((best, other) =>
      (other.phase - best.phase || other.serial - best.serial) < 0 ? other : best,
    );
    const resting = this.#position - voice.soundedUntil > this.#restFrames;
    if (voice.phase === held || (voice.phase === released && !resting)) this.#steal(voice);
    voice.phase = held;
    voice.note = note;
    voice.serial = this.#newest.serial + 1;
    voice.startedAt = this.#position;
    this.#newest = voice;
    return voice;
  }

  #steal({ state, startedAt }: Voice): void {
    if (startedAt < this.#position) {
      // The input to come is not known yet. Holding its last sample makes no step.
      const { reals } = this.#dsp.heap;
      for (const start of this.#dsp.inputs) {
        reals.fill(reals[start + this.#lastFrames - 1]!, start, start + blockFrames);
      }
      this.#fades.capture(state, this.#position);
    }
    this.#dsp.clear(state);
  }

  #mix(frames: number): void {
    const { heap, outputs } = this.#dsp;
    const { reals } = heap;
    for (let channel = 0; channel < outputs.length; channel++) {
      const from = outputs[channel]!;
      const to = this.outputs[channel]!;
      for (let i = 0; i < frames; i++) reals[to + i]! += reals[from + i]!;
    }
  }

  #isAudible(frames: number): boolean {
    const { heap, outputs } = this.#dsp;
    const { reals } = heap;
    for (let channel = 0; channel < outputs.length; channel++) {
      const from = outputs[channel]!;
      for (let i = 0; i < frames; i++) if (Math.abs(reals[from + i]!) > silence) return true;
    }
    return false;
  }
}
