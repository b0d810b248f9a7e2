// A song as a Standard MIDI File of type 1.
import { writeMidi, type MidiEvent } from 'midi-file';
import { baseName } from '../../../contract/filenames';
import { parseKey } from '../harmony';
import { scoreSong, type TrackScore } from '../score';
import { partIn, type Song } from '../song';
import { sectionSpans, songBeats } from '../timing';
import { controllers, drumChannel, panValueFor, programFor, volumeFor } from './general-midi';

const ticksPerBeat = 960;

type WithoutDelta<Event> = Event extends unknown ? Omit<Event, 'deltaTime'> : never;
/** An event at a tick. On one tick, events keep the order in which they are listed. */
type Timed = [tick: number, event: WithoutDelta<MidiEvent>];

const tickOf = (beat: number) => Math.round(beat * ticksPerBeat);

/** The library writes one byte for each character. */
const asUtf8 = (text: string) => String.fromCharCode(...new TextEncoder().encode(text));

function toTrack(events: Timed[], end: number): MidiEvent[] {
  const sorted = events.toSorted(([a], [b]) => a - b);
  sorted.push([Math.max(end, sorted.at(-1)?.[0] ?? 0), { type: 'endOfTrack' }]);
  return sorted.map(([tick, event], at) => ({
    ...event,
    deltaTime: tick - (sorted[at - 1]?.[0] ?? 0),
  }));
}

/** MIDI knows only major and minor, so a mode counts as the one whose third it has. */
function keySignature(name: string): Timed {
  const { tonic, degrees } = parseKey(name)!;
  const isMinor = degrees[2] === 3;
  const sharps = ((tonic + (isMinor ? 3 : 0)) * 7) % 12;
  const key =
    sharps > (/^.b/.test(name) ? 4 : 7) || (sharps === 7 && !name.includes('#'))
      ? sharps - 12
      : sharps;
  return [0, { type: 'keySignature', key, scale: Number(isMinor) }];
}

function listConductor(song: Song): Timed[] {
  const [numerator = 4, denominator = 4] = String(song.meter).split('/').map(Number);
  return [
    [0, { type: 'timeSignature', numerator, denominator, metronome: 24, thirtyseconds: 8 }],
    keySignature(song.key),
    ...[{ beat: 0, bpm: song.tempo }, ...song.tempoChanges]
      .filter(({ beat }) => beat < songBeats(song))
      .map(({ beat, bpm }): Timed => [
        tickOf(beat),
        { type: 'setTempo', microsecondsPerBeat: Math.round(6e7 / bpm) },
      ]),
    ...sectionSpans(song).map(({ section, beat }): Timed => [
      tickOf(beat),
      { type: 'marker', text: asUtf8(section.name) },
    ]),
  ];
}

/** A kit by its name, or a track that plays steps alone. */
function isDrums(song: Song, name: string): boolean {
  const parts = song.sections.map((section) => partIn(song, section, name));
  if (/(^|[^a-z])(kit|drums?)([^a-z]|$)/i.test(baseName(song.tracks[name]?.patch ?? '')))
    return true;
  const hasPitch = programFor(name, song.tracks[name]!) !== 0;
  return !hasPitch && parts.some((it) => it.steps) && !parts.some((it) => it.notes ?? it.play);
}

function listNotes({ notes, pedal }: TrackScore, channel: number): Timed[] {
  const endOf = (beat: number, beats: number) => Math.max(tickOf(beat) + 1, tickOf(beat + beats));
  const press = (tick: number, value: number): Timed => [
    tick,
    { type: 'controller', channel, controllerType: controllers.pedal, value },
  ];
  // What ends on a tick goes before what starts on it.
  return [
    ...notes.map(({ beat, beats, note }): Timed => [
      endOf(beat, beats),
      { type: 'noteOff', channel, noteNumber: note, velocity: 64 },
    ]),
    ...pedal.map(({ beat, beats }) => press(endOf(beat, beats), 0)),
    ...pedal.map(({ beat }) => press(tickOf(beat), 127)),
    ...notes.map(({ beat, note, velocity }): Timed => [
      tickOf(beat),
      { type: 'noteOn', channel, noteNumber: note, velocity: Math.round(velocity * 127) || 1 },
    ]),
  ];
}

/**
 * Every track's notes as they are played, swing included, under the tempo, the meter, the key and a
 * marker for each section. Drums go to channel 10. A channel that is taken is used on the next port.
 */
export function writeSongAsMidi(song: Song): Uint8Array<ArrayBuffer> {
  const used = { drums: 0, pitched: 0 };
  const tracks = [...scoreSong(song)].map(([name, score]): Timed[] => {
    const track = song.tracks[name]!;
    const drums = isDrums(song, name);
    const turn = drums ? used.drums++ : used.pitched++;
    const channel = drums ? drumChannel : (turn % 15) + Number(turn % 15 >= drumChannel);
    const control = (controllerType: number, value: number): Timed => [
      0,
      { type: 'controller', channel, controllerType, value },
    ];
    return [
      [0, { type: 'trackName', text: asUtf8(name) }],
      [0, { type: 'portPrefix', port: drums ? turn : Math.floor(turn / 15) }],
      [0, { type: 'programChange', channel, programNumber: drums ? 0 : programFor(name, track) }],
      control(controllers.volume, volumeFor(track.mix.level)),
      control(controllers.pan, panValueFor(track.mix.pan)),
      ...listNotes(score, channel),
    ];
  });
  const all = [listConductor(song), ...tracks].map((it) => toTrack(it, tickOf(songBeats(song))));
  const header = { format: 1, numTracks: all.length, ticksPerBeat } as const;
  return Uint8Array.from(writeMidi({ header, tracks: all }));
}
