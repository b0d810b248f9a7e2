import type { Note, Take } from '../../contract/tools/take';
import { declaredVoices, type DescribedProgram } from './controls';

/** The start or the end of a note, on a frame. */
export type TimedNote = { frame: number; note: number } & (
  { type: 'noteOn'; velocity: number } | { type: 'noteOff' }
);

/** That of a note which gives none. */
export const defaultVelocity = 0.8;
const defaultVoices = 8;

/** Each note's start and end, in the order of their starts. */
function findNoteSpans(notes: Note[], timeOf: (ms: number) => number) {
  return notes
    .filter(({ velocity }) => velocity !== 0)
    .map(({ atMs = 0, holdMs = Infinity, note, velocity = defaultVelocity }) => ({
      note,
      velocity,
      start: timeOf(atMs),
      end: timeOf(atMs + holdMs),
    }))
    .sort((a, b) => a.start - b.start);
}

/** Note-offs, then note-ons, so that a stable sort by frame frees a voice before it is needed. */
export function noteEvents(notes: Note[], frameAt: (ms: number) => number): TimedNote[] {
  const ons: TimedNote[] = [];
  const offs: TimedNote[] = [];
  const lastOff = new Map<number, TimedNote>();
  for (const { note, velocity, start, end } of findNoteSpans(notes, frameAt)) {
    // A key that is struck again while it is held ends there, so that its end cuts nothing short.
    const earlier = lastOff.get(note);
    if (earlier) earlier.frame = Math.min(earlier.frame, start);
    const off: TimedNote = { frame: Math.max(end, start + 1), type: 'noteOff', note };
    lastOff.set(note, off);
    offs.push(off);
    ons.push({ frame: start, type: 'noteOn', note, velocity });
  }
  return [...offs, ...ons];
}

/**
 * The voices that a take is played with. `live` is the patch's own count, or null for a render
 * that starts afresh, which is mono unless it has notes.
 */
export function chooseVoices(program: DescribedProgram, take: Take, live: number | null): number {
  if (take.polyVoices !== undefined) return take.polyVoices;
  const spans = findNoteSpans(take.notes ?? [], (ms) => ms);
  if (live === null) return spans.length > 0 ? declaredVoices(program) || defaultVoices : 0;
  const hasChord = spans.some(({ start }, i) => i > 0 && start < spans[i - 1]!.end);
  return live === 0 && hasChord ? defaultVoices : live;
}
