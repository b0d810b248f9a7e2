// What each track plays, as notes: patterns repeated, chords voiced, sections laid end to end.
import { Failure } from '../../contract/errors';
import { limits } from '../../contract/limits';
import {
  chordsInBar,
  inOctave,
  parseChord,
  parseKey,
  tonicChord,
  voiceChord,
  type Harmony,
} from './harmony';
import { partIn, playsIn, type Part, type Section, type Song, type SongNote } from './song';
import type { Span } from './song';
import { listHits, stepsPerBeat } from './steps';
import { beatsPerBar, findLastSorted, sectionSpans, songBeats, swingSpan } from './timing';

/** A track through the whole song. Beats count from its start, with the swing in them. */
export interface TrackScore {
  /** In the order of their starts. */
  notes: SongNote[];
  pedal: Span[];
}

const defaultOctaves = { chords: 4, roots: 2, arpeggio: 4 };
const eighths = 'x-';
const endOf = ({ beat, beats }: Span) => beat + beats;

function checkNoteCount(count: number): void {
  if (count <= limits.songNotes) return;
  throw new Failure(
    'too_large',
    `The song plays over ${limits.songNotes.toLocaleString('en')} notes, which is the limit.`,
    'Shorten it, or thin out its parts.',
  );
}

/** The length in bars at which a part's written notes repeat. */
export function loopBars(song: Song, { bars, notes = [] }: Part): number {
  const end = notes.reduce((last, note) => Math.max(last, endOf(note)), 0);
  return bars ?? Math.max(1, Math.ceil(end / beatsPerBar(song) - 1e-6));
}

function repeat<T extends Span>(spans: T[], period: number, length: number): T[] {
  const inLoop = spans.filter(({ beat }) => beat < Math.min(period, length));
  checkNoteCount(inLoop.length * Math.floor(length / period));
  return Array.from({ length: Math.ceil(length / period) }, (_, turn) =>
    inLoop.map((span) => ({ ...span, beat: span.beat + turn * period })),
  )
    .flat()
    .filter(({ beat }) => beat < length);
}

const hitSpans = (pattern: string, length: number) =>
  listHits(pattern, length * stepsPerBeat).map(({ step, steps, velocity }) => ({
    beat: step / stepsPerBeat,
    beats: steps / stepsPerBeat,
    velocity,
  }));

/** The chords of a section. The progression starts anew in each. */
function chordSpans(song: Song, section: Section): (Span & { chord: Harmony })[] {
  const [key, barBeats] = [parseKey(song.key)!, beatsPerBar(song)];
  const bars = (section.progression ?? song.progression)
    .slice(0, section.bars)
    .map((bar) => chordsInBar(bar).map((symbol) => parseChord(symbol, key)!));
  return Array.from({ length: section.bars }, (_, bar) => {
    const chords = bars[bar % bars.length] ?? [tonicChord(key)];
    const beats = barBeats / chords.length;
    return chords.map((chord, i) => ({ chord, beat: bar * barBeats + i * beats, beats }));
  }).flat();
}

function followChords(song: Song, section: Section, { play, rhythm, ...part }: Part): SongNote[] {
  if (!play) return [];
  const octave = part.octave ?? defaultOctaves[play];
  let voicing: number[] | undefined;
  const chords = chordSpans(song, section).map(({ chord, ...span }) => {
    voicing = voiceChord(chord, octave, voicing);
    const notes = play === 'roots' ? [inOctave(chord.bass, octave)] : voicing;
    return { ...span, notes: play === 'arpeggio' ? [...notes, notes[0]! + 12] : notes, turn: 0 };
  });
  const pattern = rhythm ?? (play === 'arpeggio' ? eighths : undefined);
  const hits =
    pattern === undefined
      ? chords.map(({ beat, beats }) => ({ beat, beats, velocity: 0.8 }))
      : hitSpans(pattern, section.bars * beatsPerBar(song));

  const notes: SongNote[] = [];
  for (const { velocity, ...hit } of hits) {
    // A hit that is held into the next chord is struck again there.
    const first = findLastSorted(chords, ({ beat }) => beat <= hit.beat + 1e-9);
    for (let at = first; at < chords.length && chords[at]!.beat < endOf(hit) - 1e-9; at++) {
      const chord = chords[at]!;
      const beat = Math.max(hit.beat, chord.beat);
      const beats = Math.min(endOf(hit), endOf(chord)) - beat;
      const struck =
        play === 'arpeggio' ? [chord.notes[chord.turn++ % chord.notes.length]!] : chord.notes;
      for (const note of struck) if (note <= 127) notes.push({ beat, note, beats, velocity });
    }
  }
  return notes;
}

/** What a part plays through a section, without swing. Beats count from the section's start. */
export function partNotes(song: Song, section: Section, part: Part): SongNote[] {
  const length = section.bars * beatsPerBar(song);
  const steps = Object.entries(part.steps ?? {}).flatMap(([note, pattern]) =>
    hitSpans(pattern, length).map((hit) => ({ ...hit, note: Number(note) })),
  );
  const written = repeat(part.notes ?? [], loopBars(song, part) * beatsPerBar(song), length);
  return [...steps, ...written, ...followChords(song, section, part)]
    .filter(({ velocity }) => velocity > 0)
    .sort((a, b) => a.beat - b.beat || a.note - b.note);
}

/** Every track's notes, muted or not. A written note rings on past its section, but not past the song. */
export function scoreSong(song: Song): Map<string, TrackScore> {
  const [barBeats, end] = [beatsPerBar(song), songBeats(song)];
  const place = <T extends Span>(span: T, start: number): T => {
    const swung = swingSpan(span, song.swing, barBeats);
    const beat = start + swung.beat;
    return { ...swung, beat, beats: Math.min(swung.beats, end - beat) };
  };
  let count = 0;
  const scoreTrack = (name: string): TrackScore => {
    const score: TrackScore = { notes: [], pedal: [] };
    for (const { section, beat, beats } of sectionSpans(song)) {
      if (!playsIn(section, name)) continue;
      const part = partIn(song, section, name);
      const notes = partNotes(song, section, part);
      const pedal = repeat(part.pedal ?? [], loopBars(song, part) * barBeats, beats);
      checkNoteCount((count += notes.length + pedal.length));
      for (const note of notes) score.notes.push(place(note, beat));
      for (const span of pedal) score.pedal.push(place(span, beat));
    }
    score.notes.sort((a, b) => a.beat - b.beat);
    return score;
  };
  return new Map(Object.keys(song.tracks).map((name) => [name, scoreTrack(name)]));
}
