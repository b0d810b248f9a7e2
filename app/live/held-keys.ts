import { Cell } from '../../shared/contract/cell';
import type { Control } from '../../shared/engine/player/controls';
import { MidiReceiver } from '../../shared/engine/player/midi';
import { noVoices, playNoteEvent, type NoteEvent } from './protocol';
import type { LiveValues } from './values';

const pedalDown = [0xb0, 64, 127];

/**
 * The page's own reading of each note and MIDI message, beside the worklet's. So keys light up and
 * bound controls move at once, and with audio off too.
 */
export class HeldKeys {
  readonly notes = new Cell<ReadonlySet<number>>(new Set());
  readonly #midi: MidiReceiver;

  constructor(values: LiveValues) {
    this.#midi = new MidiReceiver(noVoices, [], ({ path }, value) =>
      values.move({ [path]: value }, { gesture: 'nudge' }),
    );
  }

  bind(controls: Control[]): void {
    this.#midi.bind(controls);
  }

  /** What puts the worklet's pedal and keys where these are, whatever it has missed. */
  get events(): NoteEvent[] {
    const events: NoteEvent[] = [{ type: 'allNotesOff' }];
    this.#midi.replay({
      setPedal: (down) => down && events.push({ type: 'midi', bytes: pedalDown }),
      noteOn: (note, velocity) => events.push({ type: 'noteOn', note, velocity }),
      noteOff: (note) => events.push({ type: 'noteOff', note }),
    });
    return events;
  }

  play(event: NoteEvent): void {
    playNoteEvent(this.#midi, event);
    const { down } = this.#midi;
    const shown = this.notes.get();
    if (down.size === shown.size && [...shown].every((note) => down.has(note))) return;
    this.notes.set(new Set(down.keys()));
  }
}
