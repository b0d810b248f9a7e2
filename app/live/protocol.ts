import type { FailureData } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { TestSignal } from '../../shared/contract/tools/take';
import type { Playable, PlayerSetup } from '../../shared/engine/player/assemble';
import { MidiReceiver } from '../../shared/engine/player/midi';
import type { Player } from '../../shared/engine/player/player';

/** The name under which the worklet registers its processor. */
export const processorName = 'famulus';

/** The rate of renders by default, so that live and offline agree. The browser resamples it. */
export const liveRate = 48_000;

/** The frames that Web Audio computes at a time. */
export const quantum = 128;

/** The worklet's inputs. */
export const patchInput = 0;
export const previewInput = 1;
export const songInput = 2;

/** What a keyboard or a MIDI device does. */
export type NoteEvent =
  | { type: 'noteOn'; note: number; velocity: number }
  | { type: 'noteOff'; note: number }
  | { type: 'midi'; bytes: number[] }
  | { type: 'allNotesOff' };

/** A note event, or new values for controls. */
export type LiveEvent = NoteEvent | { type: 'set'; params: Params; glideFrames?: number };

/** A prepared patch, with the values that it starts at. */
export interface PatchToLoad {
  program: Playable;
  setup: Omit<PlayerSetup, 'sampleRate'>;
  values: Params;
}

/** What the page asks of the worklet. */
export type WorkletRequest =
  /** Crossfades to a patch or to nothing, and is done when the fade is. */
  | { type: 'load'; load: PatchToLoad | null }
  /** With `holdFrames`, the note or the buttons are let go exactly that much later. */
  | { type: 'event'; event: LiveEvent; holdFrames?: number }
  /** Null feeds the patch from the node's own input. */
  | { type: 'signal'; signal: TestSignal | null };

/** The patch's output from `frame` on, before the limiter, with its meters, load and fault. */
export interface WorkletReport {
  type: 'report';
  frame: number;
  channels: Float32Array[];
  meters: Params;
  levels: [number, number];
  load: number;
  fault: FailureData | null;
}

/** Sent before any report of the frames from `frame` on. */
export interface WorkletReply {
  type: 'done';
  id: number;
  frame: number;
  failure?: FailureData;
}

/** Voices for a `MidiReceiver` that tracks the keys and plays nothing. */
export const noVoices = { start: () => undefined, release: () => undefined };

/** Plays an event on a player, or on a receiver that only tracks the keys. */
export function playNoteEvent(keys: MidiReceiver | Player, event: NoteEvent): void {
  if (event.type === 'noteOn') keys.noteOn(event.note, event.velocity);
  else if (event.type === 'noteOff') keys.noteOff(event.note);
  else if (event.type === 'allNotesOff') keys.allNotesOff();
  else if (keys instanceof MidiReceiver) keys.receive(event.bytes);
  else keys.midi(event.bytes);
}

/** Names the note or controls of an event. A later event with the same key ends an earlier hold. */
export function holdKey(event: LiveEvent): string {
  if (event.type === 'set') return Object.keys(event.params).join();
  return 'note' in event ? String(event.note) : '';
}

/** The event that releases a held note or held buttons. */
export function releaseEvent(event: LiveEvent): LiveEvent {
  if (event.type !== 'set') return 'note' in event ? { type: 'noteOff', note: event.note } : event;
  return { type: 'set', params: Object.fromEntries(Object.keys(event.params).map((p) => [p, 0])) };
}
