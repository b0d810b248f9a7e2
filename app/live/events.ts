import { MidiReceiver } from '../../shared/engine/player/midi';
import type { Player } from '../../shared/engine/player/player';
import type { LiveEvent, NoteEvent } from './protocol';

/** For a `Midi` that only keeps track. */
export const noVoices = { start: () => undefined, release: () => undefined };

export function playNoteEvent(keys: MidiReceiver | Player, cue: NoteEvent): void {
  if (cue.type === 'noteOn') keys.noteOn(cue.note, cue.velocity);
  else if (cue.type === 'noteOff') keys.noteOff(cue.note);
  else if (cue.type === 'allNotesOff') keys.allNotesOff();
  else if (keys instanceof MidiReceiver) keys.receive(cue.bytes);
  else keys.midi(cue.bytes);
}

/** The note or the controls that a cue acts on. A later cue for the same ends an earlier hold. */
export function holdKey(cue: LiveEvent): string {
  if (cue.type === 'set') return Object.keys(cue.params).join();
  return 'note' in cue ? String(cue.note) : '';
}

/** What ends the hold of a note or of buttons. */
export function releaseEvent(cue: LiveEvent): LiveEvent {
  if (cue.type !== 'set') return 'note' in cue ? { type: 'noteOff', note: cue.note } : cue;
  return { type: 'set', params: Object.fromEntries(Object.keys(cue.params).map((p) => [p, 0])) };
}
