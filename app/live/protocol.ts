import type { FailureData } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { TestSignal } from '../../shared/contract/tools/take';
import type { Playable, PlayerSetup } from '../../shared/engine/player/assemble';

export const processorName = 'famulus';

/** The rate of renders by default, so that live and offline agree. The browser resamples it. */
export const liveRate = 48_000;

/** The frames that Web Audio computes at a time. */
export const quantum = 128;

/** The worklet's inputs. */
export const patchInput = 0;
export const previewInput = 1;

export type NoteEvent =
  | { type: 'noteOn'; note: number; velocity: number }
  | { type: 'noteOff'; note: number }
  | { type: 'midi'; bytes: number[] }
  | { type: 'allNotesOff' };

export type LiveEvent = NoteEvent | { type: 'set'; params: Params; glideFrames?: number };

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

/** The frames from `frame` on, as the patch gave them, and how things stood after them. */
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
