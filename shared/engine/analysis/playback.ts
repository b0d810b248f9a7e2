import type { Issue } from '../../contract/tools/report';
import type { Audio } from './audio';

/** Something that was done to the patch while it played. */
export interface Marker {
  atMs: number;
  /** `on` and `off` begin and end a note, a press or the input; `set` moves a control. */
  kind: 'on' | 'off' | 'set';
  /** The note or the control; null for the input. */
  subject: string | null;
  /** As a sentence would name it: `C4 on`, `gate released`, `cutoff set`. */
  label: string;
}

/** Plays the same again for another length or at another rate, or gives null where it cannot. */
export type Replay = (change: { durationMs: number; sampleRate?: number }) => Audio | null;

/** What is known of how some audio came about. A recording has almost none of it. */
export interface Playback {
  /** A sentence that says how. */
  description?: string;
  /** In time order. */
  marks?: Marker[];
  /** When the last note, press or input ended, if all of them did. */
  releasedAtMs?: number | undefined;
  /** Whether it is an instrument, which must fall silent after that. */
  isInstrument?: boolean;
  /** The key that an instrument was played on, if that was the only one. */
  key?: number | undefined;
  /** What an effect was fed. */
  input?: { loudnessLufs: number; centroidHz: number } | undefined;
  /** Whether it was fed so little, as by an impulse, that a low level is no news. */
  hasQuietInput?: boolean;
  /** For a file: how much each channel counts toward the loudness. */
  channelWeights?: number[];
  /** The likely cause, should it be silent. */
  silenceHint?: string;
  /** The share of real time that all of its voices need, where that is near or past 1. */
  load?: { share: number; voices: number } | undefined;
  replay?: Replay;
  /** For an effect that was fed the test phrase: plays it a sine instead. */
  withSine?: ((hz: number) => Replay) | undefined;
  /** A recording that it was fed, and what the patch makes of a changed copy of that. */
  recording?: { audio: Audio; play: (changed: Audio) => Audio | null } | undefined;
  /** Why it is broken, where that has been found out. It replaces the issues that say so. */
  cause?: Issue | undefined;
  /** What had to be changed for it to play, as one more issue. */
  remark?: Issue | undefined;
}
