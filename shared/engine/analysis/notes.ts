import { round } from './audio';

const names = ['C', 'C#', 'D', 'D#', 'E', 'F', 'F#', 'G', 'G#', 'A', 'A#', 'B'];

/** A MIDI note number with its fraction: 69 is 440 Hz. */
export const keyOfHz = (hz: number): number => 69 + 12 * Math.log2(hz / 440);

export const hzOfKey = (key: number): number => 440 * 2 ** ((key - 69) / 12);

export const centsBetween = (fromHz: number, toHz: number): number =>
  1200 * Math.log2(toHz / fromHz);

/** Key 60 is C4. */
export const noteName = (key: number): string =>
  `${names[((key % 12) + 12) % 12]!}${Math.floor(key / 12) - 1}`;

/** The nearest note of the tempered scale, and the cents from it to the frequency. */
export function nearestNote(hz: number): { note: string; cents: number } {
  const key = keyOfHz(hz);
  return { note: noteName(Math.round(key)), cents: round(100 * (key - Math.round(key))) };
}

/** The key of a name such as `C4` (60), `f#3` or `Bb2`; null for any other text. */
export function keyNamed(name: string): number | null {
  const [, letter, accidental, octave] = /^([A-Ga-g])([#b]?)(-?\d)$/.exec(name) ?? [];
  if (letter === undefined) return null;
  const shift = accidental === '#' ? 1 : accidental === 'b' ? -1 : 0;
  return 12 * (Number(octave) + 1) + 'C D EF G A B'.indexOf(letter.toUpperCase()) + shift;
}

/** The note in a file's name such as `bell-C5-f.wav`, as sample libraries write it. */
export function keyInName(name: string): number | null {
  const words = name.replace(/^.*[/\\]/, '').split(/[^A-Za-z\d#]+/);
  return words.map(keyNamed).findLast((key) => key !== null && key <= 127) ?? null;
}
