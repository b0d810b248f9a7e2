// From bars and beats to seconds. A beat is a quarter note.
import type { Section, Song, Span } from './song';
import { stepsPerBeat } from './steps';

export function beatsPerBar({ meter }: Pick<Song, 'meter'>): number {
  if (typeof meter === 'number') return meter;
  const [count = 4, unit = 4] = meter.split('/').map(Number);
  return (4 * count) / unit;
}

/** A section with its place in the song. */
export interface SectionSpan extends Span {
  section: Section;
}

export function sectionSpans(song: Song): SectionSpan[] {
  let next = 0;
  return song.sections.map((section) => {
    const [beat, beats] = [next, section.bars * beatsPerBar(song)];
    next += beats;
    return { section, beat, beats };
  });
}

export const songBars = ({ sections }: Song): number =>
  sections.reduce((sum, { bars }) => sum + bars, 0);

export const songBeats = (song: Song): number => songBars(song) * beatsPerBar(song);

/** The index of the last item that passes a test which the items pass up to some point; else -1. */
export function findLastSorted<T>(items: readonly T[], passes: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/** Converts between beats and seconds, through the tempo changes. */
export interface Clock {
  secondsAt(beat: number): number;
  beatAt(seconds: number): number;
}

export function createClock({ tempo, tempoChanges }: Pick<Song, 'tempo' | 'tempoChanges'>): Clock {
  const marks = [{ beat: 0, bpm: tempo, seconds: 0 }];
  const secondsAt = (beat: number) => {
    const mark = marks[findLastSorted(marks, (it) => it.beat <= beat)] ?? marks[0]!;
    return mark.seconds + ((beat - mark.beat) * 60) / mark.bpm;
  };
  for (const change of tempoChanges) marks.push({ ...change, seconds: secondsAt(change.beat) });
  return {
    secondsAt,
    beatAt(seconds) {
      const mark = marks[findLastSorted(marks, (it) => it.seconds <= seconds)] ?? marks[0]!;
      return mark.beat + ((seconds - mark.seconds) * mark.bpm) / 60;
    },
  };
}

/** To the end of the last bar. */
export const songSeconds = (song: Song): number => createClock(song).secondsAt(songBeats(song));

/**
 * A note of a bar, with swing. A start or an end on a second sixteenth is delayed, and one off the
 * grid, such as a triplet's, is not, unless it ends a note whose start was.
 */
export function swingSpan<T extends Span>(span: T, swing: number, barBeats: number): T {
  const delayAt = (beat: number) => {
    const step = (beat % barBeats) * stepsPerBeat;
    const nearest = Math.round(step);
    if (Math.abs(step - nearest) > 1e-6) return null;
    return nearest % 2 === 1 ? swing / stepsPerBeat : 0;
  };
  const early = delayAt(span.beat) ?? 0;
  const late = delayAt(span.beat + span.beats) ?? early;
  return early || late
    ? { ...span, beat: span.beat + early, beats: span.beats + late - early }
    : span;
}
