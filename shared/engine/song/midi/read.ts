// A MIDI file as a song.
import { Failure } from '../../../contract/errors';
import { limits } from '../../../contract/limits';
import { decodeTextFile } from '../../text-file';
import { toSong } from '../parse';
import type { Part, Section, Song, SongNote, Span } from '../song';
import { beatsPerBar } from '../timing';
import { pairNotes, pairPedal, readEvents, type KeyEvent, type TimedEvent } from './events';
import { controllers, fifths, isMonoPatch, levelFor, panFor, patchFor } from './general-midi';

type Event<Type> = Extract<TimedEvent, { type: Type }>;
type ChannelEvent = Extract<TimedEvent, { channel: number }>;

/** A file's tracks are mixed by nobody, so its master is levelled. */
const loudness = -16;
/** Drums are often written with no length at all. */
const shortestBeats = 1 / 128;

const round = (value: number, digits: number) => Number(value.toFixed(digits)) || 0;
const ofType = <Type extends TimedEvent['type']>(events: TimedEvent[], type: Type) =>
  events.filter((event): event is Event<Type> => event.type === type);
const channelKey = ({ port, channel }: ChannelEvent) => port * 16 + channel;

function groupBy<Item>(items: Item[], keyOf: (item: Item) => number): Map<number, Item[]> {
  const groups = new Map<number, Item[]>();
  for (const item of items)
    if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return new Map([...groups].sort(([a], [b]) => a - b));
}

/** Gives the function that makes a name of a file's text: on one line, short, and not yet taken. */
function createNamer(...reserved: string[]) {
  const taken = new Set(['__proto__', ...reserved]);
  return (text: string | undefined, fallback: string) => {
    const bytes = Uint8Array.from(text?.slice(0, 200) ?? '', (char) => char.charCodeAt(0));
    const line = decodeTextFile(bytes).replace(/[\s\p{Cc}]+/gu, ' ');
    const wanted = Array.from(line.trim()).slice(0, 26).join('').trim() || fallback;
    let name = wanted;
    for (let n = 2; taken.has(name); n++) name = `${wanted} ${n}`;
    taken.add(name);
    return name;
  };
}

function readTempo(events: TimedEvent[]): Pick<Song, 'tempo' | 'tempoChanges'> {
  const byBeat = new Map([[0, 120]]);
  for (const { beat, microsecondsPerBeat } of ofType(events, 'setTempo'))
    byBeat.set(round(beat, 5), round(Math.max(20, Math.min(400, 6e7 / microsecondsPerBeat)), 3));
  const [first, ...tempoChanges] = [...byBeat]
    .map(([beat, bpm]) => ({ beat, bpm }))
    .filter(({ bpm }, at, all) => bpm !== all[at - 1]?.bpm);
  return { tempo: first!.bpm, tempoChanges };
}

function readKey(events: TimedEvent[]): string {
  const { key, scale } = ofType(events, 'keySignature')[0] ?? { key: 0, scale: 0 };
  return `${fifths[key + (scale ? 10 : 7)] ?? 'C'} ${scale ? 'minor' : 'major'}`;
}

/** The time signatures that a song can have, each once. */
function readMeters(events: TimedEvent[]): Song['meter'][] {
  const meters = ofType(events, 'timeSignature')
    .filter(({ numerator: count, denominator: unit }) => count >= 1 && count <= 32 && unit <= 16)
    .map(({ numerator: count, denominator: unit }) => (unit === 4 ? count : `${count}/${unit}`));
  return [...new Set(meters)];
}

const playsChords = (notes: SongNote[]) =>
  notes.some(({ beat, beats }, at) => (notes[at + 1]?.beat ?? Infinity) < beat + beats / 2);

/** A track for each channel of each of the file's tracks, or if those are too many, for each channel. */
function readTracks(events: TimedEvent[], end: number) {
  const keys = events.filter((event) => event.type === 'noteOn' || event.type === 'noteOff');
  const listPlaying = (keyOf: (event: ChannelEvent) => number) =>
    [...groupBy(keys, keyOf).values()].filter((it) => it.some(({ type }) => type === 'noteOn'));
  const byTrack = listPlaying((event) => event.track * 4096 + channelKey(event));
  const groups = byTrack.length <= limits.songTracks ? byTrack : listPlaying(channelKey);
  const controls = groupBy(ofType(events, 'controller'), channelKey);
  const programs = groupBy(ofType(events, 'programChange'), channelKey);
  const names = ofType(events, 'trackName');
  const nameFrom = createNamer('master');

  return groups.map((group) => {
    const first = group.find(({ type }) => type === 'noteOn')!;
    /** What is set when the first note starts, by preference in the same track. */
    const inForce = <T extends ChannelEvent>(all: T[] = []) => {
      const own = all.filter(({ track }) => track === first.track);
      const chosen = own.length > 0 ? own : all;
      return chosen.findLast(({ beat }) => beat <= first.beat) ?? chosen[0];
    };
    const valuesOf = (controller: number) =>
      controls.get(channelKey(first))?.filter((it) => it.controllerType === controller) ?? [];
    const patch = patchFor(
      first.channel,
      inForce(programs.get(channelKey(first)))?.programNumber ?? 0,
    );
    const { notes, unended } = pairNotes(
      group.map(({ type, beat, noteNumber, velocity }): KeyEvent => {
        const struck = type === 'noteOn' ? round(Math.min(127, velocity) / 127, 3) : 0;
        return { beat, note: noteNumber & 127, velocity: struck };
      }),
      end,
    );
    const isAlone = groups.every((it) => it === group || it[0]!.track !== first.track);
    const given = isAlone ? names.find(({ track }) => track === first.track)?.text : undefined;
    // A fade-in starts from nothing, so a channel is as loud as it ever gets.
    const volume = valuesOf(controllers.volume).reduce((most, it) => Math.max(most, it.value), -1);
    const mix = {
      level: round(levelFor(volume < 0 ? 100 : Math.min(127, volume)), 1),
      pan: round(Math.min(1, panFor(inForce(valuesOf(controllers.pan))?.value ?? 64)), 2),
    };
    return {
      name: nameFrom(given, patch === 'kit.dsp' ? 'drums' : patch.replace('.dsp', '')),
      track: { patch, ...(isMonoPatch(patch) && playsChords(notes) && { voices: 8 }), mix },
      ...{ notes, unended, pedal: pairPedal(valuesOf(controllers.pedal), end) },
    };
  });
}

/** A section from each marker that stands on a bar line. */
function readSections(events: TimedEvent[], barBeats: number, bars: number) {
  const marked = new Map<number, string | undefined>([[0, undefined]]);
  for (const { beat, text } of ofType(events, 'marker')) {
    if (Number.isInteger(beat / barBeats) && beat < bars * barBeats)
      marked.set(beat / barBeats, text);
  }
  const starts = marked.size <= limits.songSections ? [...marked.keys()] : [0];
  const nameFrom = createNamer();
  return starts.map((bar, at) => ({
    name: nameFrom(marked.get(bar), 'main'),
    bar,
    bars: (starts[at + 1] ?? bars) - bar,
  }));
}

/** The spans that start within a stretch, counted from its start. */
const cut = <T extends Span>(spans: T[], from: number, to: number): T[] =>
  spans
    .filter(({ beat }) => beat >= from && beat < to)
    .map((span) => ({
      ...span,
      beat: round(span.beat - from, 5),
      beats: round(span.beats || shortestBeats, 5),
    }));

/** The song of a MIDI file, played by the example patches, and what of the file it leaves out. */
export function readMidi(filename: string, bytes: Uint8Array): { song: Song; warnings: string[] } {
  const { events, isCut } = readEvents(filename, bytes);
  const strikes = ofType(events, 'noteOn');
  if (strikes.length === 0)
    throw new Failure('invalid_args', `${filename} holds no notes.`, 'Export it with its tracks.');
  if (strikes.length > limits.songNotes) {
    const message = `${filename} has ${strikes.length} notes; the limit is ${limits.songNotes}.`;
    throw new Failure('too_large', message, 'Export fewer tracks or bars.');
  }
  const [meter = 4, ...otherMeters] = readMeters(events);
  const barBeats = beatsPerBar({ meter });
  // Some programs end a track hours after its last note, so only a rest of some bars is kept.
  const lastKey = events.findLast(({ type }) => type === 'noteOn' || type === 'noteOff')!.beat;
  const end = events.findLast(({ beat }) => beat <= lastKey + 32 * barBeats)!.beat;
  const bars = Math.max(Math.ceil(end / barBeats), Math.floor(strikes.at(-1)!.beat / barBeats) + 1);
  const read = readTracks(events, end);

  const sections = readSections(events, barBeats, bars).map(({ name, bar, bars }) => {
    const [from, to] = [bar * barBeats, (bar + bars) * barBeats];
    const parts = read.flatMap((track): [string, Part][] => {
      const [notes, pedal] = [cut(track.notes, from, to), cut(track.pedal, from, to)];
      const part = { bars, notes, ...(pedal.length > 0 && { pedal }) };
      return notes.length + pedal.length > 0 ? [[track.name, part]] : [];
    });
    const layers = parts.map(([track]) => track);
    return { name, bars, layers, parts: Object.fromEntries(parts) } satisfies Section;
  });
  const only = sections.length === 1 ? sections[0] : undefined;
  const song = toSong({
    ...readTempo(events),
    meter,
    key: readKey(events),
    tracks: Object.fromEntries(
      read.map((it) => [it.name, { ...it.track, ...only?.parts[it.name] }]),
    ),
    master: { loudness },
    sections: only ? [{ name: only.name, bars }] : sections,
  });

  const unended = read.reduce((sum, track) => sum + track.unended, 0);
  const warnings = [
    isCut && `${filename} is cut short. What was there came in.`,
    unended > 0 &&
      `${unended} of its notes never end. Each lasts until its key is struck again, or to the end.`,
    otherMeters.length > 0 &&
      'It changes its time signature. The notes keep their times, and the bars follow the first.',
    ofType(events, 'pitchBend').some(({ value }) => value !== 0) && 'Its pitch bends are left out.',
  ];
  return { song, warnings: warnings.filter((warning) => warning !== false) };
}
