import { isSwitch, type Control } from './controls';
import { sustainPedal, type MidiBinding } from './metadata';
import { fromPosition, snap } from './scale';
import type { Voicing } from './voicing';

const allSoundOff = 120;
const resetControllers = 121;
const allNotesOff = 123;
const wheelCentre = 8192;

/** The status bytes of the system messages that `[midi:clock]`, `start` and `stop` follow. */
export const realTime = { clock: 0xf8, start: 0xfa, continue: 0xfb, stop: 0xfc };

/** A note that comes from no MIDI channel matches the bindings of all of them. */
const anyChannel = 0;

type Message = MidiBinding['type'];
type Voices = Pick<Voicing, 'start' | 'release'>;

/** What a player's notes and MIDI messages do: keys, the pedal, and the `[midi:…]` bindings. */
export class MidiReceiver {
  readonly #voicing: Voices;
  readonly #move: (control: Control, value: number) => void;
  /** Notes, with their velocities. */
  readonly #down = new Map<number, number>();
  readonly #sustained = new Map<number, number>();
  #bound: { control: Control; binding: MidiBinding }[] = [];
  #pedal = false;
  #clockIsHigh = false;

  constructor(
    voicing: Voices,
    controls: Control[],
    move: (control: Control, value: number) => void,
  ) {
    this.#voicing = voicing;
    this.#move = move;
    this.bind(controls);
  }

  /** The keys that are down, oldest first, with their velocities. */
  get down(): ReadonlyMap<number, number> {
    return this.#down;
  }

  bind(controls: Control[]): void {
    this.#bound = controls.flatMap((control) =>
      control.midi.map((binding) => ({ control, binding })),
    );
  }

  /** Puts another's pedal and keys where these are. */
  replay(other: Pick<MidiReceiver, 'noteOn' | 'noteOff' | 'setPedal'>): void {
    other.setPedal(this.#pedal);
    for (const [note, velocity] of this.#sustained) {
      other.noteOn(note, velocity);
      other.noteOff(note);
    }
    for (const [note, velocity] of this.#down) other.noteOn(note, velocity);
  }

  noteOn(note: number, velocity: number, channel = anyChannel): void {
    if (!(velocity > 0)) {
      this.noteOff(note, 0, channel);
      return;
    }
    this.#down.delete(note);
    this.#down.set(note, velocity);
    this.#sustained.delete(note);
    this.#voicing.start(note, velocity);
    this.#apply('keyon', note, channel, velocity);
    this.#apply('key', note, channel, velocity);
  }

  noteOff(note: number, velocity = 0, channel = anyChannel): void {
    const struck = this.#down.get(note);
    if (struck !== undefined) {
      this.#down.delete(note);
      if (this.#pedal) this.#sustained.set(note, struck);
      else this.#voicing.release(note);
    }
    this.#apply('keyoff', note, channel, velocity);
    this.#apply('key', note, channel, 0);
  }

  setPedal(down: boolean): void {
    this.#pedal = down;
    if (down) return;
    for (const note of this.#sustained.keys()) this.#voicing.release(note);
    this.#sustained.clear();
  }

  allNotesOff(): void {
    this.setPedal(false);
    for (const note of this.#down.keys()) this.noteOff(note);
  }

  /** Takes one whole message. Those that Faust has no use for are ignored. */
  receive(bytes: ArrayLike<number>): void {
    const status = bytes[0] ?? 0;
    const first = (bytes[1] ?? 0) & 0x7f;
    const second = (bytes[2] ?? 0) & 0x7f;
    const channel = (status & 0x0f) + 1;
    switch (status & 0xf0) {
      case 0x80:
        this.noteOff(first, second / 127, channel);
        break;
      case 0x90:
        this.noteOn(first, second / 127, channel);
        break;
      case 0xa0:
        this.#apply('keypress', first, channel, second / 127);
        break;
      case 0xb0:
        if (first === sustainPedal) this.setPedal(second >= 64);
        if (first === resetControllers) this.setPedal(false);
        if (first === allSoundOff || first === allNotesOff) this.allNotesOff();
        this.#apply('ctrl', first, channel, second / 127);
        break;
      case 0xc0:
        this.#apply('pgm', null, channel, first);
        break;
      case 0xd0:
        this.#apply('chanpress', null, channel, first / 127);
        break;
      case 0xe0: {
        // The wheel has one step fewer above its centre than below, and must rest at exactly half.
        const bend = ((second << 7) | first) - wheelCentre;
        const span = bend > 0 ? wheelCentre - 1 : wheelCentre;
        this.#apply('pitchwheel', null, channel, 0.5 + bend / span / 2);
        break;
      }
      case 0xf0:
        this.#followSequencer(status);
        break;
    }
  }

  reset(): void {
    this.#down.clear();
    this.#sustained.clear();
    this.#pedal = this.#clockIsHigh = false;
  }

  /** As in Faust's own hosts, start sets 1, stop sets 0, and each clock flips between them. */
  #followSequencer(status: number): void {
    if (status === realTime.clock) {
      this.#clockIsHigh = !this.#clockIsHigh;
      this.#apply('clock', null, anyChannel, Number(this.#clockIsHigh));
    } else if (status === realTime.start || status === realTime.continue) {
      this.#apply('start', null, anyChannel, 1);
    } else if (status === realTime.stop) {
      this.#apply('stop', null, anyChannel, 0);
    }
  }

  #apply(type: Message, number: number | null, channel: number, amount: number): void {
    for (const { control, binding } of this.#bound) {
      if (binding.type !== type || binding.number !== number) continue;
      if (binding.channel && channel && binding.channel !== channel) continue;
      this.#move(control, valueFor(control, type, amount));
    }
  }
}

/** A program change gives its own number; every other message, a position from 0 to 1. */
function valueFor(control: Control, type: Message, amount: number): number {
  if (type === 'pgm') return snap(control, amount);
  // The softest touch presses a button.
  if (isSwitch(control) && type.startsWith('key')) return amount > 0 ? 1 : 0;
  return snap(control, fromPosition(control, amount));
}
