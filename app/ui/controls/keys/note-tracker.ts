import { within } from '../../../../shared/engine/player/scale';
import { preference } from '../../kit/preference';

/** What plays the notes. A velocity runs from 0 to 1. */
export interface Instrument {
  noteOn: (note: number, velocity: number) => void;
  noteOff: (note: number) => void;
  allNotesOff: () => void;
}

const [octave, setOctave] = preference('octave', 4);
const [tenths, setTenths] = preference('velocity-tenths', 8);

/** The octave and the velocity that the computer's keys and the on-screen keys share. */
export const keyboardSettings = {
  octave,
  /** The note of the A key. */
  firstNote: () => 12 * (octave() + 1),
  velocity: () => tenths() / 10,
  shiftOctave: (by: number) => setOctave(within(octave() + by, 0, 8)),
  shiftVelocity: (by: number) => setTenths(within(tenths() + by, 1, 10)),
};

/** A pointer by its id, or a key by its code. */
type Holder = number | string;

/** Counts who holds each note, so that it sounds from the first press to the last release. */
export function createNoteTracker(instrument: () => Instrument) {
  const notes = new Map<Holder, number>();
  const isHeld = (note: number) => [...notes.values()].includes(note);

  /** Moves a finger or a key to a note; null lifts it. */
  function place(holder: Holder, note: number | null): void {
    const before = notes.get(holder) ?? null;
    if (note === before) return;
    notes.delete(holder);
    // The new note starts first, so that a slide over a mono patch is legato.
    if (note !== null && !isHeld(note)) instrument().noteOn(note, keyboardSettings.velocity());
    if (note !== null) notes.set(holder, note);
    if (before !== null && !isHeld(before)) instrument().noteOff(before);
  }

  return { place, liftAll: () => [...notes.keys()].forEach((holder) => place(holder, null)) };
}
