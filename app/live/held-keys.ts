import { Cell } from '../../shared/contract/cell';
import type { Control } from '../../shared/engine/player/controls';
import { MidiReceiver } from '../../shared/engine/player/midi';
import { noVoices, playNoteEvent, type NoteEvent } from './protocol';
import type { LiveValues } from './values';

const pedalDown = [0xb0, 64, 127];

/**
 * Tracks notes and MIDI messages on the page, as the worklet does on its thread, so that keys light
 * up and bound controls move at once, also with audio off.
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
    // The clock flips its control many times a second, which is nothing to show or to store.
    this.#midi.bind(controls.filter(({ midi }) => !midi.some(({ type }) => type === 'clock')));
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
