// A song as data. It mirrors the file, with the defaults filled in, and is never changed in place.
import type { Params } from '../../contract/tools/fields';

/** The version of the file's format that this build writes, and the newest that it reads. */
export const songFormat = 1;

/** A written note. Beats are quarter notes, from 0 at the start of the part. */
export interface SongNote {
  beat: number;
  note: number;
  beats: number;
  velocity: number;
}

/** A stretch of beats, such as one in which the sustain pedal is down. */
export interface Span {
  beat: number;
  beats: number;
}

/** What a track plays. Whichever of `steps`, `notes` and `play` it has sound together. */
export interface Part {
  /** A pattern for each MIDI note. */
  steps?: Record<string, string>;
  notes?: SongNote[];
  pedal?: Span[];
  /** The length at which `notes` and `pedal` repeat. By default, the whole bars that they fill. */
  bars?: number;
  play?: 'chords' | 'roots' | 'arpeggio';
  octave?: number;
  rhythm?: string;
}

/** The values of a patch's controls: its live ones, then the preset's, then `params`. */
export interface PatchSettings {
  preset?: string;
  params?: Params;
}

/** An effect patch, by its name alone or with settings. */
export type Effect = string | ({ patch: string } & PatchSettings);

export interface Fader {
  /** In dB. */
  level: number;
  pan: number;
  mute: boolean;
}

export interface TrackMix extends Fader {
  solo: boolean;
  duck: number;
  /** In dB after the fader, by the bus's patch. */
  sends: Record<string, number>;
}

/** A point of automation. Bars count from 0 at the start of the song. */
interface Point {
  bar: number;
  value: number;
}

/** It has either a `patch` or a `sound`. */
export interface Track extends Part, PatchSettings {
  patch?: string;
  sound?: string;
  /** The note at which the sound plays at its own pitch. */
  root?: number;
  voices?: number;
  effects: Effect[];
  /** By control. */
  automation?: Record<string, Point[]>;
  mix: TrackMix;
}

/** The settings of a bus, which exists as soon as a track sends to it. */
export interface Bus extends PatchSettings {
  effects: Effect[];
  mix: Fader;
}

export interface Section {
  name: string;
  bars: number;
  /** The tracks that play; all of them if it is left out. */
  layers?: string[];
  progression?: string[];
  /** By track: what it plays here instead of its own part. */
  parts?: Record<string, Part>;
}

export interface Song {
  format: number;
  tempo: number;
  /** In the order of their beats, which count from the start of the song. */
  tempoChanges: { beat: number; bpm: number }[];
  /** The beats in a bar, or a time signature such as `6/8`. */
  meter: number | string;
  key: string;
  swing: number;
  progression: string[];
  tracks: Record<string, Track>;
  /** By patch. */
  buses: Record<string, Bus>;
  master: { level: number; effects: Effect[]; loudness?: number };
  sections: Section[];
}

export const defaultFader: Fader = { level: 0, pan: 0, mute: false };
export const defaultMix: TrackMix = { ...defaultFader, solo: false, duck: 0, sends: {} };
const defaultBus: Bus = { effects: [], mix: defaultFader };

/** The fields of a track that make up its part. */
export const partFields = ['steps', 'notes', 'pedal', 'bars', 'play', 'octave', 'rhythm'] as const;

/** A record's own entry. Names come from users, and `constructor` is one. */
export const entryOf = <T>(record: Record<string, T> | undefined, name: string): T | undefined =>
  record && Object.hasOwn(record, name) ? record[name] : undefined;

/** An effect in its long form. */
export const expandEffect = (effect: Effect): { patch: string } & PatchSettings =>
  typeof effect === 'string' ? { patch: effect } : effect;

/** The buses that some track sends to, in the order in which they are first named. */
export const listBuses = ({ tracks }: Song): string[] => [
  ...new Set(Object.values(tracks).flatMap(({ mix }) => Object.keys(mix.sends))),
];

export const busOf = (song: Song, name: string): Bus => entryOf(song.buses, name) ?? defaultBus;

export const playsIn = ({ layers }: Section, track: string): boolean =>
  layers?.includes(track) ?? true;

/** What a track would play in a section, whether or not it is one of its layers. */
export const partIn = (song: Song, section: Section, track: string): Part =>
  entryOf(section.parts, track) ?? entryOf(song.tracks, track) ?? {};

/** Whether two pieces of plain data are equal, whatever the order of their keys. */
export function isSameData(a: unknown, b: unknown): boolean {
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return false;
  const [first, second] = [a, b] as [Record<string, unknown>, Record<string, unknown>];
  if (Array.isArray(a) !== Array.isArray(b)) return false;
  const keys = Object.keys(first);
  return (
    keys.length === Object.keys(second).length &&
    keys.every((key) => Object.hasOwn(second, key) && isSameData(first[key], second[key]))
  );
}
