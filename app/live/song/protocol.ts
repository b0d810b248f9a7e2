// What the page and the song's worklet say to each other. Frames are the AudioContext's own.

import type { Stereo } from '../../../shared/engine/song/render/audio';

export const songProcessorName = 'famulus-song';

/** The left and right gain of each track and bus. */
type Gains = ReadonlyMap<string, readonly [number, number]>;

/** The faders of a song. `master` is the gain after their sum. */
export interface Faders {
  strips: Gains;
  master: number;
  /** How strongly each bus is fed by its sends. */
  feeds: ReadonlyMap<string, number>;
}

export type { Stereo };

/** A short stretch of a render, to be played from frame `at`. Clips that overlap are added. */
export interface Clip {
  at: number;
  frames: number;
  /** Tells the clips of one render from those of the next. */
  render: number;
  /** The faders with which it was rendered, and the gain by which its master was levelled. */
  rendered: Faders;
  levelling: number;
  master: Stereo;
  /** Each track and bus before its fader. A silent one is left out. */
  strips: Map<string, Stereo>;
}

export type SongRequest =
  /** Replaces all that was to be played from a frame on. */
  | { type: 'play'; from: number; clips: Clip[] }
  /** Where the faders stand now. A strip that they lack stays as it was rendered. */
  | { type: 'faders'; faders: Faders }
  /** Fades out, and forgets the clips. */
  | { type: 'stop' };

/** The peak of each track and bus after its fader, and of `master`, since the last report. */
export type SongPeaks = Record<string, number>;
