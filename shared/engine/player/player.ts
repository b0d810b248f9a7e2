import { Failure } from '../../contract/errors';
import { layOutProgram, type Playable, type PlayerSetup } from './assemble';
import { resolveControl } from './control-paths';
import { listControls, listMeters, type Control } from './controls';
import { blockFrames, type Dsp } from './dsp';
import { connectChannels, Heap, readOutputs, writeInputs } from './heap';
import { MidiReceiver } from './midi';
import { Poly } from './poly';
import { clamp } from './scale';
import { Mono, type Voicing } from './voicing';

/**
 * Runs a compiled patch, in a worker and in the worklet alike. Whatever is called between two
 * `process` calls takes effect on the next frame, and how time is cut into calls changes no sample.
 * A trap is thrown as a `dsp_trap` failure; `reset` makes the player usable again.
 */
export class Player {
  /** In mono the controls of `effect` are listed and keep their values, but do nothing. */
  readonly controls: Control[];
  readonly meters: Control[];
  readonly inputs: number;
  readonly outputs: number;
  readonly sampleRate: number;
  readonly #heap: Heap;
  readonly #process: Dsp;
  readonly #effect: Dsp | null;
  readonly #voicing: Voicing;
  readonly #midi: MidiReceiver;
  readonly #byPath: Map<string, Control>;
  readonly #values = new Map<Control, number>();
  #position = 0;
  #disposed = false;

  constructor(program: Playable, setup: PlayerSetup) {
    this.controls = listControls(program);
    this.meters = listMeters(program);
    this.sampleRate = setup.sampleRate;
    this.#byPath = new Map(this.controls.map((control) => [control.path, control]));
    this.#heap = new Heap(program.precision, setup.image);
    try {
      ({ process: this.#process, effect: this.#effect } = layOutProgram(
        this.#heap,
        program,
        setup,
      ));
      this.#voicing =
        setup.voices > 0
          ? new Poly(this.#process, this.controls, setup)
          : new Mono(this.#process, this.controls);
      this.#midi = new MidiReceiver(this.#voicing, this.controls, ({ path }, value) =>
        this.set(path, value),
      );
      this.reset();
    } catch (thrown) {
      this.dispose();
      throw this.#explain(thrown);
    }
    this.inputs = this.#process.inputs.length;
    this.outputs = (this.#effect ?? this.#voicing).outputs.length;
  }

  get memoryBytes(): number {
    return this.#heap.bytes.length;
  }

  /** A copy of its memory. Taken while it is new, that can start another player: see prepare.ts. */
  image(): Uint8Array<ArrayBuffer> {
    return this.#heap.image();
  }

  /** Copies up to this many bytes of the image that it was given, and says if it is ready. */
  fill(bytes: number): boolean {
    return this.#heap.fill(bytes);
  }

  /** Sets a control, and gives the value that took effect. */
  set(path: string, wanted: number): number {
    const control = this.#find(path);
    const value = clamp(control, wanted);
    this.#values.set(control, value);
    if (control.part === 'process') this.#guard(() => this.#voicing.set(control, value));
    else this.#effect?.write(this.#effect.states[0]!, control, value);
    return value;
  }

  /** The value that was last set. What notes give `freq`, `gain` and `gate` does not show here. */
  get(path: string): number {
    const control = this.#find(path);
    return this.#values.get(control) ?? control.init;
  }

  /** The velocity is from 0 to 1, and 0 ends the note. */
  noteOn(note: number, velocity: number): void {
    this.#guard(() => this.#midi.noteOn(note, velocity));
  }

  noteOff(note: number): void {
    this.#midi.noteOff(note);
  }

  setPedal(down: boolean): void {
    this.#midi.setPedal(down);
  }

  /** Lifts the pedal and releases every note. */
  allNotesOff(): void {
    this.#midi.allNotesOff();
  }

  /** Takes one raw MIDI message. */
  midi(bytes: ArrayLike<number>): void {
    this.#guard(() => this.#midi.receive(bytes));
  }

  /** Writes each meter's value, in the order of `meters`. With voices, the newest note's. */
  readMeters(into: Float32Array | number[]): void {
    for (let i = 0; i < this.meters.length; i++) {
      const meter = this.meters[i]!;
      const value =
        meter.part === 'process'
          ? this.#voicing.read(meter)
          : (this.#effect?.read(this.#effect.states[0]!, meter) ?? meter.min);
      into[i] = Number.isFinite(value) ? value : meter.min;
    }
  }

  /**
   * Where a meter lies in memory, with a cell for each voice, and how to read the newest note's as
   * it is, NaN included. Null for a meter that does not run.
   */
  watchMeter(path: string) {
    const meter = this.meters.find((one) => one.path === path);
    const dsp = meter?.part === 'effect' ? this.#effect : this.#process;
    if (!meter || !dsp) return null;
    const { reals, realBytes } = this.#heap;
    const cells = dsp.states.map((state) => (state + meter.offset) / realBytes);
    const readNewest = () =>
      meter.part === 'effect' ? reals[cells[0]!]! : this.#voicing.read(meter);
    return { reals, cells, readNewest };
  }

  /**
   * Computes `frames` frames, reading and writing the channels from `offset`, and allocates nothing.
   * Too few inputs repeat, and none is silence; outputs that the patch lacks are left alone.
   * It returns false if it wrote a NaN or an infinity.
   */
  process(
    inputs: readonly Float32Array[],
    outputs: readonly Float32Array[],
    frames: number,
    offset = 0,
  ): boolean {
    const heap = this.#heap;
    const effect = this.#effect;
    let finite = true;
    try {
      for (let at = offset, end = offset + frames; at < end;) {
        const most = Math.min(end - at, blockFrames - (this.#position % blockFrames));
        writeInputs(heap, inputs, this.#process.inputs, at, most);
        const count = this.#voicing.compute(most);
        if (effect) {
          connectChannels(heap, this.#voicing.outputs, effect.inputs, count);
          effect.compute(effect.states[0]!, count);
        }
        const computed = effect ? effect.outputs : this.#voicing.outputs;
        if (!readOutputs(heap, computed, outputs, at, count)) finite = false;
        at += count;
        this.#position += count;
      }
    } catch (thrown) {
      throw this.#explain(thrown);
    }
    return finite;
  }

  /** Makes it as it was when new, at the cost of a copy: default values, no notes, no tails. */
  reset(): void {
    this.#position = 0;
    this.#values.clear();
    this.#midi.reset();
    this.#voicing.reset();
    this.#effect?.reset();
  }

  /** Hands its memory on to this thread's next player. It must not be used again. */
  dispose(): void {
    if (!this.#disposed) this.#heap.release();
    this.#disposed = true;
  }

  #find(path: string): Control {
    return this.#byPath.get(path) ?? resolveControl(this.controls, path);
  }

  /** Starting a note may steal a voice, which computes its fade, which may trap. */
  #guard(action: () => void): void {
    try {
      action();
    } catch (thrown) {
      throw this.#explain(thrown);
    }
  }

  #explain(thrown: unknown): unknown {
    if (!(thrown instanceof WebAssembly.RuntimeError)) return thrown;
    const atMs = Math.round((this.#position / this.sampleRate) * 1000);
    return new Failure(
      'dsp_trap',
      `The patch stopped at about ${atMs} ms: ${thrown.message}.`,
      /bounds/.test(thrown.message)
        ? 'Look for a table or a delay whose size is in the hundreds of millions, and make it smaller.'
        : 'Look for % by an integer that can be 0, or int() of a value that can be NaN, infinite or huge, as in a table index or a delay time. Bound it with max and min.',
    );
  }
}
