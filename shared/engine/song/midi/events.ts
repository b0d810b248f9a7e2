// From the bytes of a Standard MIDI File to its events in the order of time, and to whole notes.
import { parseMidi, type MidiEvent } from 'midi-file';
import { Failure } from '../../../contract/errors';
import { formatBytes, limits } from '../../../contract/limits';
import type { SongNote, Span } from '../song';

/** An event with its time in beats, its track in the file, and that track's port. */
export type TimedEvent = MidiEvent & { beat: number; track: number; port: number };

const unreadable = (name: string, why: string) =>
  new Failure(
    'invalid_args',
    `${name} cannot be read as a MIDI file: ${why}.`,
    'Export it again as a Standard MIDI File of type 0 or 1.',
  );

/** The header and the tracks, without a RIFF wrapper or the chunks that some programs add. */
function listChunks(bytes: Uint8Array): { chunks: Uint8Array[]; isCut: boolean } {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const textAt = (at: number, length: number) =>
    String.fromCharCode(...bytes.subarray(at, at + length));
  const chunks: Uint8Array[] = [];
  let isCut = false;
  for (let at = textAt(0, 512).indexOf('MThd'); at >= 0 && at + 8 <= bytes.length;) {
    const end = at + 8 + view.getUint32(at + 4);
    if (chunks.length === 0 || textAt(at, 4) === 'MTrk') {
      chunks.push(bytes.subarray(at, end));
      isCut = end > bytes.length;
    }
    at = end;
  }
  return { chunks, isCut };
}

function parse(name: string, bytes: Uint8Array) {
  if (bytes.length > limits.midiBytes) {
    const message = `${name} is ${formatBytes(bytes.length)}; the limit is ${formatBytes(limits.midiBytes)}.`;
    throw new Failure('too_large', message, 'Export fewer tracks or bars.');
  }
  const { chunks, isCut } = listChunks(bytes);
  if (chunks.length === 0) throw unreadable(name, 'it has no MIDI header');
  const joined = new Uint8Array(chunks.reduce((sum, { length }) => sum + length, 0));
  chunks.reduce((at, chunk) => (joined.set(chunk, at), at + chunk.length), 0);
  try {
    return { ...parseMidi(joined), isCut };
  } catch (thrown) {
    throw unreadable(name, isCut ? 'it is cut short' : String(thrown).slice(0, 100));
  }
}

/** All the events of a file of type 0 or 1. One that is timed in SMPTE frames is taken at 120 bpm. */
export function readEvents(name: string, bytes: Uint8Array) {
  const { header, tracks, isCut } = parse(name, bytes);
  if (header.format === 2 && tracks.length > 1)
    throw unreadable(name, 'it is of type 2, which holds several pieces');
  const { ticksPerBeat, framesPerSecond = 0, ticksPerFrame = 0 } = header;
  const perSecond = (framesPerSecond === 29 ? 30 / 1.001 : framesPerSecond) * ticksPerFrame;
  const division = ticksPerBeat ?? perSecond / 2;
  if (!(division > 0)) throw unreadable(name, 'its header gives no ticks for a beat');

  const events = tracks.flatMap((list, track) => {
    let [tick, port] = [0, 0];
    return list.flatMap((event): TimedEvent[] => {
      tick += Math.max(0, event.deltaTime);
      if (event.type === 'portPrefix') port = event.port;
      // In a track that is cut short, the last event may lack its bytes.
      const isWhole = !Object.values(event).some((it) => it === undefined || Number.isNaN(it));
      const applies = event.type !== 'setTempo' || ticksPerBeat !== undefined;
      return isWhole && applies
        ? [Object.assign(event, { beat: tick / division, track, port })]
        : [];
    });
  });
  return { events: events.sort((a, b) => a.beat - b.beat), isCut };
}

/** A key going down, or with a velocity of 0, up. */
export interface KeyEvent {
  beat: number;
  note: number;
  velocity: number;
}

/** The notes of one key. Where it is struck again, each release ends the oldest note that sounds. */
function pairKey(events: KeyEvent[], end: number, isEndedByNext: boolean) {
  const notes: SongNote[] = [];
  let ended = 0;
  const release = (beat: number) => {
    const oldest = notes[ended];
    if (!oldest) return;
    oldest.beats = beat - oldest.beat;
    ended++;
  };
  for (const { beat, note, velocity } of events) {
    if (velocity === 0 || isEndedByNext) release(beat);
    if (velocity > 0) notes.push({ beat, note, beats: Math.max(1, end - beat), velocity });
  }
  return { notes, unended: notes.length - ended };
}

/** Whole notes. One that is never released lasts until its key is struck again, or to `end`. */
export function pairNotes(events: KeyEvent[], end: number): { notes: SongNote[]; unended: number } {
  const byKey: KeyEvent[][] = [];
  for (const event of events) (byKey[event.note] ??= []).push(event);
  let unended = 0;
  const notes = byKey.flatMap((ofKey) => {
    const paired = pairKey(ofKey, end, false);
    unended += paired.unended;
    return (paired.unended > 0 ? pairKey(ofKey, end, true) : paired).notes;
  });
  return { notes: notes.sort((a, b) => a.beat - b.beat), unended };
}

/** The stretches in which a pedal's values say that it is down. */
export function pairPedal(values: { beat: number; value: number }[], end: number): Span[] {
  const spans: Span[] = [];
  let open: Span | undefined;
  for (const { beat, value } of values) {
    if (value >= 64 && !open) spans.push((open = { beat, beats: end - beat }));
    if (value >= 64 || !open) continue;
    open.beats = beat - open.beat;
    open = undefined;
  }
  return spans.filter(({ beats }) => beats > 0);
}
