import type { Watched } from '../../shared/contract/cell';
import type { Failure } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { Audio } from '../../shared/engine/analysis/audio';
import type { Control } from '../../shared/engine/player/controls';
import type { Program, UiItem } from '../../shared/engine/player/program';
import type { ProbeColumns, ProbeState } from './probes';

/** `locked`: sound was asked for, and the browser wants a click first. Any click on Play will do. */
export type AudioStatus = 'off' | 'on' | 'locked';

/** The patch that plays, or would if audio were on. It is replaced only when one of these changes. */
export interface LivePatch {
  filename: string;
  sha1: string;
  program: Program;
  controls: Control[];
  meters: Control[];
  ui: UiItem[];
  /** 0 is mono. */
  voices: number;
  inputs: number;
  outputs: number;
}

/** The MIDI devices that the browser has shown, and which one is listened to. */
export interface MidiState {
  access: 'unasked' | 'granted' | 'denied' | 'unsupported';
  devices: { id: string; name: string }[];
  /** A device's id, `all`, or null for none. */
  selected: string | null;
}

/** A finished recording. */
export interface Recorded {
  /** Float32, as the patch gave it. */
  wav: Blob;
  durationMs: number;
  /** In milliseconds since 1970. It also identifies the recording. */
  startedAt: number;
  /** It ended without being asked to: audio stopped, the page went, or it reached the limit. */
  cutOff: boolean;
}

/** How the song last used is played. */
export interface SongTransport {
  /** It is also true while the first render is awaited. */
  playing: boolean;
  loop: boolean;
  /** The one section that loops, or null for the whole song. */
  section: string | null;
  /** Where Play starts, from 0. */
  startBar: number;
}

/** Where a song is, and the peaks of its tracks, its buses and its `master`. */
export interface SongPosition {
  /** From 0, with its fraction. */
  bar: number;
  peaks: Record<string, number>;
}

/** The live engine as a view sees it. Views change it through commands. */
export interface Live {
  readonly sampleRate: number;
  readonly audio: Watched<AudioStatus>;
  /** Why the patch is silenced: NaN, a trap, a missing sound. It clears by itself. */
  readonly mute: Watched<Failure | null>;
  /** The last version that compiled. */
  readonly patch: Watched<LivePatch | null>;
  /** Every control's value: stored, dragged, gliding or moved by MIDI. A pressed button is 1. */
  readonly values: Watched<Params>;
  /** The keys that are down, whoever holds them. */
  readonly notes: Watched<ReadonlySet<number>>;
  /** The bargraphs, by path, some 47 times a second. */
  readonly meters: Watched<Params>;
  readonly probeState: Watched<ProbeState>;
  /** What the probes read, as often as `meters`. */
  readonly probeColumns: Watched<ProbeColumns>;
  /** The left and right peaks of the last 21 ms, before the limiter. 1 is full scale. */
  readonly levels: Watched<readonly [number, number]>;
  /** The share of real time that the audio thread needs. Past 1 the sound breaks up. */
  readonly load: Watched<number>;
  /** The frames that have been played: the audio clock. `latest` ends at this frame. */
  readonly clock: Watched<number>;
  readonly midi: Watched<MidiState>;
  /** The whole seconds recorded so far, or null when not recording. */
  readonly recording: Watched<number | null>;
  /** The last finished recording. One also ends when audio stops, or at the limit for a sound. */
  readonly recorded: Watched<Recorded | null>;
  /** The id of the preview that is playing. */
  readonly previewing: Watched<string | null>;
  readonly songTransport: Watched<SongTransport>;
  /** Some 30 times a second while a song sounds, and otherwise null. */
  readonly songPosition: Watched<SongPosition | null>;

  /** Fills `into`, of up to 65,536 frames, with one output's latest samples, before the limiter. */
  latest(channel: number, into: Float32Array): void;
  /**
   * Plays samples through the limiter, with the patch silenced, whether audio is on or off. It
   * resolves when they have ended, or were stopped or replaced.
   */
  preview(audio: Audio, id: string): Promise<void>;
  stopPreview(): void;
}
