// Step patterns as the grid shows and changes them.
import type { Part, SongNote } from '../../../shared/engine/song/song';
import { stepChar, stepsOf, stepsPerBeat, withStep } from '../../../shared/engine/song/steps';

/** The whole bars that the longest of some patterns fills. */
export const countBars = (patterns: string[], barBeats: number): number =>
  Math.ceil(Math.max(1, ...patterns.map((it) => stepsOf(it).length)) / (barBeats * stepsPerBeat));

/** A pattern repeated, or cut, to this many steps. */
export const fitPattern = (pattern: string, steps: number): string =>
  ''.padEnd(steps, stepsOf(pattern) || '.');

/** The rhythm of a part that follows the chords and names none. */
export const defaultRhythm = ({ play }: Part, barBeats: number): string =>
  play === 'arpeggio' ? 'x-' : 'x'.padEnd(barBeats * stepsPerBeat, '-');

/**
 * A row of a grid of `steps` with one step changed. A pattern that fits the grid a whole number of
 * times is first spelt out. Any other runs against the bar on purpose, and keeps its length.
 */
export function paintStep(pattern: string, steps: number, step: number, char: string): string {
  const written = stepsOf(pattern).length || 1;
  if (steps % written !== 0) return withStep(pattern, step % written, char, steps);
  return withStep(written === steps ? pattern : fitPattern(pattern, steps), step, char, steps);
}

/** What a click with a brush makes of a step. The usual brush clears any hit, whatever its strength. */
export const afterClick = (old: string, brush: string): string =>
  old === brush || (brush === 'x' && /[Xo]/.test(old)) ? '.' : brush;

/** Notes as a pattern for each pitch, each on its nearest step. */
export function notesAsSteps(notes: SongNote[], beats: number): [note: number, steps: string][] {
  const length = beats * stepsPerBeat;
  const rows = new Map<number, string[]>();
  for (const { beat, beats: held, note, velocity } of notes) {
    const row = rows.get(note) ?? Array<string>(length).fill('.');
    const start = Math.min(length - 1, Math.round(beat * stepsPerBeat));
    rows.set(note, row.fill('-', start, start + Math.round(held * stepsPerBeat)));
    row[start] = stepChar(velocity);
  }
  return [...rows].map(([note, row]) => [note, row.join('')]);
}
