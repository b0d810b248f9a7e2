import { MidiReceiver } from '../../shared/engine/player/midi';
import type { Player } from '../../shared/engine/player/player';
import type { LiveEvent, NoteEvent } from './protocol';

/** For a `Midi` that only keeps track. */
export const noVoices = { start: () => undefined, release: () => undefined };

export function playNoteEvent(keys: MidiReceiver | Player, event: NoteEvent): void {
  if (event.type === 'noteOn') keys.noteOn(event.note, event.velocity);
  else if (event.type === 'noteOff') keys.noteOff(event.note);
  else if (event.type === 'allNotesOff') keys.allNotesOff();
  else if (keys instanceof MidiReceiver) keys.receive(event.bytes);
  else keys.midi(event.bytes);
}

/** The note or the controls that an event acts on. A later event for the same ends an earlier hold. */
export function holdKey(event: LiveEvent): string {
  if (event.type === 'set') return Object.keys(event.params).join();
  return 'note' in event ? String(event.note) : '';
}

/** What ends the hold of a note or of buttons. */
export function releaseEvent(event: LiveEvent): LiveEvent {
  if (event.type !== 'set') return 'note' in event ? { type: 'noteOff', note: event.note } : event;
  return { type: 'set', params: Object.fromEntries(Object.keys(event.params).map((p) => [p, 0])) };
}
