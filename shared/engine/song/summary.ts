// A song in a few lines, for a reader who cannot see its view.
import { noteName } from '../analysis/notes';
import { busOf, expandEffect, listBuses, playsIn } from './song';
import type { Effect, Fader, Part, Song, Track } from './song';
import { stepsOf } from './steps';
import { songBars, songSeconds } from './timing';

/** `1:05` */
export function sayClock(seconds: number): string {
  const whole = Math.round(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, '0')}`;
}

const count = (n: number, thing: string) => `${n} ${thing}${n === 1 ? '' : 's'}`;
const cut = (text: string, most: number) => (text.length > most ? `${text.slice(0, most)}…` : text);
const join = (parts: (string | false | undefined | 0)[], gap = ', ') =>
  parts.filter(Boolean).join(gap);

function sayPart({ steps = {}, notes = [], play, octave, rhythm }: Part): string {
  const rows = Object.entries(steps).map(([note, it]) => `${note} ${cut(stepsOf(it), 32)}`);
  const pitches = notes.map(({ note }) => note).sort((a, b) => a - b);
  const range = [...new Set([pitches[0], pitches.at(-1)])].map((it = 0) => noteName(it));
  return join([
    cut(rows.join(' | '), 300),
    notes.length && `${count(notes.length, 'note')} (${range.join(' to ')})`,
    play &&
      join([play, octave !== undefined && `in octave ${octave}`, rhythm && cut(rhythm, 32)], ' '),
  ]);
}

const sayEffects = (effects: Effect[]) =>
  effects.length > 0 && `through ${effects.map((it) => expandEffect(it).patch).join(', ')}`;

const sayFader = ({ level, pan, mute }: Fader) =>
  join([level && `${level} dB`, pan && `pan ${pan}`, mute && 'muted']);

function sayTrack(song: Song, name: string, track: Track): string {
  const { patch, sound, preset, effects, automation = {}, mix } = track;
  const own = song.sections.filter(({ parts = {} }) => Object.hasOwn(parts, name));
  const sends = Object.entries(mix.sends).map(([bus, level]) => `to ${bus} at ${level} dB`);
  const details = [
    join([patch ?? sound, preset && `(${preset})`, sayEffects(effects)], ' '),
    sayPart(track) || (own.length === 0 && 'no part'),
    own.length > 0 && `own part in ${cut(own.map((it) => it.name).join(', '), 100)}`,
    Object.keys(automation).length > 0 && `automates ${Object.keys(automation).join(', ')}`,
    join([sayFader(mix), mix.solo && 'solo', mix.duck && `duck ${mix.duck}`, ...sends]),
    !song.sections.some((section) => playsIn(section, name)) && 'in no section',
  ];
  return `${name}: ${join(details, '; ')}`;
}

/** The song's time and harmony, its sections with their layers, and a line for each track and bus. */
export function summarizeSong(song: Song): string {
  const { tempo, tempoChanges, meter, key, swing, progression, master } = song;
  const head = join([
    `${tempo} bpm${tempoChanges.length > 0 ? ` with ${count(tempoChanges.length, 'change')}` : ''}`,
    meter !== 4 && `meter ${meter}`,
    key,
    swing && `swing ${swing}`,
    `${count(songBars(song), 'bar')} (${sayClock(songSeconds(song))})`,
  ]);
  const sections = song.sections.map(({ name, bars, layers, progression: chords }) => {
    const playing = layers ? layers.join(', ') || 'nothing' : 'all';
    return `${name} (${join([count(bars, 'bar'), playing, chords?.join(' | ')], '; ')})`;
  });
  const tracks = Object.entries(song.tracks).map(([name, it]) => sayTrack(song, name, it));
  const buses = listBuses(song).map((name) => {
    const { effects, mix } = busOf(song, name);
    return `${name}: ${join(['bus', sayEffects(effects), sayFader(mix)], '; ')}`;
  });
  const mastering = join([
    sayEffects(master.effects),
    master.level && `${master.level} dB`,
    master.loudness && `levelled to ${master.loudness} LUFS`,
  ]);
  return join(
    [
      `${head}.${progression.length > 0 ? ` Chords: ${cut(progression.join(' | '), 200)}.` : ''}`,
      `Sections: ${cut(sections.join(', '), 1500)}.`,
      ...(tracks.length > 0 ? tracks : ['No tracks yet.']),
      ...buses,
      mastering && `master: ${mastering}`,
    ],
    '\n',
  );
}
