// What the piano roll's gestures do to a list of notes.
import type { Key } from '../../../shared/engine/song/harmony';
import type { SongNote } from '../../../shared/engine/song/song';
import { stepChar, stepsPerBeat } from '../../../shared/engine/song/steps';
import { isInKey, strengths } from './music';
import { afterClick } from './patterns';

export const stepBeats = 1 / stepsPerBeat;

/** A place in the roll. */
export interface Cell {
  step: number;
  note: number;
}

export const clamp = (value: number, least: number, most: number): number =>
  Math.max(least, Math.min(most, value));

/** The pitches that have a row, from the top: a piano's, or only those of a key, and all that are played. */
export function listPitches(notes: SongNote[], key: Key | null): number[] {
  const played = new Set(notes.map(({ note }) => note));
  const isShown = (note: number) =>
    played.has(note) || (note >= 24 && note <= 96 && (!key || isInKey(note, key)));
  return Array.from({ length: 128 }, (_, i) => 127 - i).filter(isShown);
}

/** The note that sounds in a cell, by preference one that starts there. */
export const findNote = (notes: SongNote[], { step, note }: Cell): SongNote | undefined =>
  notes.findLast(
    (it) =>
      it.note === note &&
      it.beat < (step + 1) * stepBeats - 1e-6 &&
      it.beat + it.beats > step * stepBeats + 1e-6,
  );

export const velocityOf = (brush: string): number =>
  strengths.find(({ id }) => id === brush)?.velocity ?? 0.8;

/** What a click makes of a note: nothing, or the same with the brush's strength. */
export function clickNote(note: SongNote, brush: string): SongNote | undefined {
  const usable = brush === '-' ? 'x' : brush;
  return afterClick(stepChar(note.velocity), usable) === '.'
    ? undefined
    : { ...note, velocity: velocityOf(usable) };
}

/** A note moved by steps and by rows, within the loop. One that is off the grid stays so. */
export function moveNote(
  note: SongNote,
  [steps, rows]: [number, number],
  pitches: number[],
  beats: number,
): SongNote {
  const row = clamp(pitches.indexOf(note.note) + rows, 0, pitches.length - 1);
  const last = Math.max(
    note.beat,
    beats - Math.max(stepBeats, Math.min(note.beats, beats - note.beat)),
  );
  return {
    ...note,
    beat: clamp(note.beat + steps * stepBeats, 0, last),
    note: pitches[row] ?? note.note,
  };
}

/** A note made longer or shorter by steps, up to the end of the loop. */
export const resizeNote = (note: SongNote, steps: number, beats: number): SongNote => ({
  ...note,
  beats: clamp(
    note.beats + steps * stepBeats,
    Math.min(stepBeats, note.beats),
    Math.max(note.beats, beats - note.beat),
  ),
});

/** The list with one note taken out, put in, or both, in the order of time. */
export function replaceNote(
  notes: SongNote[],
  old: SongNote | undefined,
  fresh: SongNote | undefined,
): SongNote[] {
  const isAt = (note: SongNote, other?: SongNote) =>
    note.beat === other?.beat && note.note === other.note;
  const kept = notes.filter((note) => !isAt(note, old) && !isAt(note, fresh));
  return [...kept, ...(fresh ? [fresh] : [])].sort((a, b) => a.beat - b.beat);
}
