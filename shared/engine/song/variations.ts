// Variations of a song's patterns, drawn as those of a patch's controls are.
import type { SongEditName } from '../../contract/tools/song-edits';
import { choiceAxis } from '../search/axes';
import { drawVariations } from '../search/variations';
import { playsIn, type Part, type Song } from './song';
import { stepsOf, stepsPerBeat, withStep } from './steps';
import { beatsPerBar } from './timing';

/** A row of steps, or a rhythm, and where the song has it. */
export interface Pattern {
  track: string;
  section?: string;
  /** Undefined for a rhythm. */
  note?: number;
  steps: string;
}

const chars = '.-oxX';
/** Of a longer pattern, only so many steps are varied. */
const mostSteps = 256;

/** The patterns that are heard, of these tracks or of all. */
export function listPatterns(song: Song, tracks = Object.keys(song.tracks)): Pattern[] {
  const ofPart = ({ steps = {}, rhythm }: Part, owner: Pick<Pattern, 'track' | 'section'>) => [
    ...Object.entries(steps).map(([note, row]) => ({ ...owner, note: Number(note), steps: row })),
    ...(rhythm ? [{ ...owner, steps: rhythm }] : []),
  ];
  return tracks.flatMap((track) => {
    const playing = song.sections.filter((section) => playsIn(section, track));
    const own = playing.filter(({ parts = {} }) => Object.hasOwn(parts, track));
    return [
      ...(own.length < playing.length ? ofPart(song.tracks[track]!, { track }) : []),
      ...own.flatMap(({ name, parts }) => ofPart(parts![track]!, { track, section: name })),
    ];
  });
}

/**
 * Each variation is all the patterns, in their order. With the chance `amount`, a step is drawn
 * anew from those of its own pattern, which keeps that about as busy. A first step stays.
 */
export function varyPatterns(
  song: Song,
  patterns: Pattern[],
  options: Record<'amount' | 'count' | 'seed', number>,
): Pattern[][] {
  const barSteps = beatsPerBar(song) * stepsPerBeat;
  // A pattern that fits a bar several times is varied over the whole bar.
  const rows = patterns.map(({ steps }) => {
    const bare = stepsOf(steps);
    return bare.length < barSteps && barSteps % bare.length === 0
      ? bare.repeat(barSteps / bare.length)
      : steps;
  });
  const cells = rows.flatMap((row, index) => {
    const values = Array.from(stepsOf(row).slice(0, mostSteps), (char) => chars.indexOf(char));
    const choices = [...values, chars.indexOf('o'), chars.indexOf('.')];
    return values.map((value, step) => ({
      index,
      step,
      value,
      axis: choiceAxis(`${index} ${step}`, choices),
    }));
  });
  const free = cells.filter(({ step }) => step > 0);
  const start = Object.fromEntries(free.map(({ axis, value }) => [axis.path, value]));
  const axes = free.map(({ axis }) => axis);
  return drawVariations(axes, start, options).map((drawn) => {
    const varied = [...patterns];
    for (const { index, step, axis, value } of free) {
      if (drawn[axis.path] === value) continue;
      const row = varied[index] === patterns[index] ? rows[index]! : varied[index]!.steps;
      varied[index] = {
        ...patterns[index]!,
        steps: withStep(row, step, chars[drawn[axis.path]!]!, barSteps),
      };
    }
    return varied;
  });
}

/** The edit that sets a pattern. */
export const editForPattern = ({ steps, note, ...owner }: Pattern): [SongEditName, object] =>
  note === undefined
    ? ['set_part', { ...owner, rhythm: steps }]
    : ['set_drum_pattern', { ...owner, note, steps }];

/** `drums 36 in verse` */
export const namePattern = ({ track, note, section }: Pattern): string =>
  [track, note, section && `in ${section}`].filter((it) => it !== undefined).join(' ');
