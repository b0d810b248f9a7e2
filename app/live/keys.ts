import { Cell } from '../../shared/cell';
import type { Control } from '../player/controls';
import { Midi } from '../player/midi';
import { noVoices, playCue } from './cues';
import type { NoteCue } from './protocol';
import type { Values } from './values';

const pedalDown = [0xb0, 64, 127];

/**
 * The page's own reading of each note and MIDI message, beside the worklet's. So keys light up and
 * bound controls move at once, and with audio off too.
 */
export class Keys {
  readonly notes = new Cell<ReadonlySet<number>>(new Set());
  readonly #midi: Midi;

  constructor(values: Values) {
    this.#midi = new Midi(noVoices, [], ({ path }, value) =>
      values.move({ [path]: value }, { gesture: 'nudge' }),
    );
  }

  bind(controls: Control[]): void {
    this.#midi.bind(controls);
  }

  /** What puts the worklet's pedal and keys where these are, whatever it has missed. */
  get cues(): NoteCue[] {
    const cues: NoteCue[] = [{ type: 'allNotesOff' }];
    this.#midi.replay({
      setPedal: (down) => down && cues.push({ type: 'midi', bytes: pedalDown }),
      noteOn: (note, velocity) => cues.push({ type: 'noteOn', note, velocity }),
      noteOff: (note) => cues.push({ type: 'noteOff', note }),
    });
    return cues;
  }

  play(cue: NoteCue): void {
    playCue(this.#midi, cue);
    const { down } = this.#midi;
    const shown = this.notes.get();
    if (down.size === shown.size && [...shown].every((note) => down.has(note))) return;
    this.notes.set(new Set(down.keys()));
  }
}
