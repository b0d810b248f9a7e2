// The edits of a song's data. Commands, scripts and the studio all make them through `applySongEdit`.
import { Failure } from '../../contract/errors';
import { describeInvalid } from '../../contract/invalid';
import { songEdits, type SongEditArgs, type SongEditName } from '../../contract/tools/song-edits';
import { toSong } from './parse';
import { quote, suggest } from './problem';
import { busOf, defaultMix, entryOf, expandEffect, listBuses, partFields, playsIn } from './song';
import type { Effect, Part, Section, Song, Track } from './song';
import { stepChar, stepsPerBeat, withStep } from './steps';
import { beatsPerBar } from './timing';

type Edits = { [Name in SongEditName]: (song: Song, args: SongEditArgs<Name>) => void };

const notFound = (what: string, name: string, hint: string) =>
  new Failure('not_found', `There is no ${what} ${quote(name)}.`, hint);

function findTrack({ tracks }: Song, name: string, more = ''): Track {
  const track = entryOf(tracks, name);
  if (!track) throw notFound('track', name, suggest(name, Object.keys(tracks), 'tracks') + more);
  return track;
}

/** The section of this name, or a `not_found` that names the nearest. */
export function findSection({ sections }: Song, name: string): Section {
  const [section, names] = [sections.find((it) => it.name === name), sections.map((it) => it.name)];
  if (!section) throw notFound('section', name, suggest(name, names, 'sections'));
  return section;
}

/** Sets the fields that are given. Null removes one. */
function assign<T extends object>(target: T, fields: { [Key in keyof T]?: T[Key] | null }): void {
  for (const [key, value] of Object.entries(fields)) {
    if (value === null) Reflect.deleteProperty(target, key);
    else if (value !== undefined) Reflect.set(target, key, value);
  }
}

/** A record with one entry set or removed; null once it is empty. */
function withEntry<T>(record: Record<string, T> | undefined, key: string, value: T | null) {
  const changed = { ...record, [key]: value };
  if (value === null) Reflect.deleteProperty(changed, key);
  return Object.keys(changed).length > 0 ? (changed as Record<string, T>) : null;
}

const renamed = <T>(record: Record<string, T>, from: string, to: string) =>
  Object.fromEntries(Object.entries(record).map(([key, it]) => [key === from ? to : key, it]));

/** Effects that stay in the chain keep their settings. */
const keepSettings = (old: Effect[], names: string[] | undefined) =>
  names?.map((name) => old.find((effect) => expandEffect(effect).patch === name) ?? name);

type Target = Pick<SongEditArgs<'set_part'>, 'track' | 'patch' | 'sound' | 'section'>;

/** The track, which is added or given another instrument if the edit names one. */
function prepareTrack(song: Song, { track: name, patch, sound }: Target): Track {
  if (patch === undefined && sound === undefined)
    return findTrack(song, name, ' To add one, give it a patch or a sound.');
  if (name === '__proto__') throw notFound('track', name, 'Give it another name.');
  const track = entryOf(song.tracks, name) ?? { effects: [], mix: structuredClone(defaultMix) };
  if (track.patch !== patch || track.sound !== sound) {
    assign(track, { preset: null, params: null, automation: null, voices: null, root: null });
    assign(track, { patch: patch ?? null, sound: sound ?? null });
  }
  return (song.tracks[name] = track);
}

/** The part to edit. A section's own starts as a copy of the track's, and becomes one of its layers. */
function preparePart(song: Song, target: Target): Part {
  const track = prepareTrack(song, target);
  if (target.section === undefined) return track;
  const section = findSection(song, target.section);
  if (!playsIn(section, target.track)) section.layers?.push(target.track);
  const own = Object.entries(track).filter(([key]) => partFields.some((it) => it === key));
  const part = entryOf(section.parts, target.track) ?? structuredClone(Object.fromEntries(own));
  section.parts = { ...section.parts, [target.track]: part };
  return part;
}

function refuseFields(args: object, allowed: string[], owner: string): void {
  const given = Object.entries(args).find(
    ([key, it]) => it !== undefined && !allowed.includes(key),
  );
  if (!given) return;
  const message = `${owner} has no ${given[0]}.`;
  throw new Failure('invalid_args', message, `It takes ${allowed.join(', ')}.`);
}

const edits: Edits = {
  set_tempo: (song, { bpm }) => assign(song, { tempo: bpm }),
  set_key: assign,
  set_swing: (song, { amount }) => assign(song, { swing: amount }),
  set_meter: assign,

  set_progression(song, { chords, section }) {
    if (section === undefined) song.progression = chords;
    else assign(findSection(song, section), { progression: chords.length > 0 ? chords : null });
  },

  set_part(song, { preset, params, effects, notes, bars, play, octave, rhythm, clear, ...target }) {
    if (notes && play) {
      const hint = 'Give notes to write them out, or play to follow the chords.';
      throw new Failure('invalid_args', 'The part has both notes and play.', hint);
    }
    const track = prepareTrack(song, target);
    assign(track, {
      preset: preset === '' ? null : preset,
      params: params && (Object.keys(params).length > 0 ? { ...track.params, ...params } : null),
      effects: keepSettings(track.effects, effects),
    });
    const section = target.section === undefined ? undefined : findSection(song, target.section);
    const emptied = Object.fromEntries(partFields.map((field) => [field, null]));
    if (clear && section) assign(section, { parts: withEntry(section.parts, target.track, null) });
    else if (clear) assign<Part>(track, emptied);
    if ([notes, bars, play, octave, rhythm].every((it) => it === undefined)) return;

    const part = preparePart(song, target);
    if (notes) assign(part, { steps: null, play: null, octave: null, rhythm: null });
    if (play) assign(part, { steps: null, notes: null, pedal: null, bars: null });
    assign(part, {
      notes: notes?.map(({ beats = 1, velocity = 0.8, ...note }) => ({ ...note, beats, velocity })),
      ...{ bars, play, octave, rhythm: rhythm === '' ? null : rhythm },
    });
  },

  set_drum_pattern(song, { note, steps, ...target }) {
    const part = preparePart(song, target);
    assign(part, { steps: withEntry(part.steps, String(note), steps || null) });
  },

  set_drum_step(song, { note, step, velocity, ...target }) {
    const part = preparePart(song, target);
    const old = part.steps?.[note];
    if (old === undefined && velocity === 0) return;
    const pattern = withStep(old ?? '', step, stepChar(velocity), beatsPerBar(song) * stepsPerBeat);
    part.steps = { ...part.steps, [note]: pattern };
  },

  set_mix(song, { track: name, ...args }) {
    const { effects, sends, params, loudness, ...mix } = args;
    if (name === 'master') {
      refuseFields(args, ['level', 'effects', 'loudness'], 'The master');
      const { master } = song;
      assign(master, { ...mix, loudness, effects: keepSettings(master.effects, effects) });
    } else if (listBuses(song).includes(name)) {
      refuseFields(args, ['level', 'pan', 'mute', 'effects', 'params'], 'A bus');
      const bus = (song.buses[name] = structuredClone(busOf(song, name)));
      assign(bus.mix, mix);
      assign(bus, { params: params && { ...bus.params, ...params } });
      assign(bus, { effects: keepSettings(bus.effects, effects) });
    } else {
      const [track, all] = [entryOf(song.tracks, name), Object.keys(song.tracks)];
      const choices = [...all, ...listBuses(song), 'master'];
      if (!track) throw notFound('track or bus', name, suggest(name, choices, 'choices'));
      refuseFields(args, [...Object.keys(defaultMix), 'effects', 'params'], 'A track');
      assign(track.mix, mix);
      assign(track.mix.sends, sends ?? {});
      assign(track, { params: params && { ...track.params, ...params } });
      assign(track, { effects: keepSettings(track.effects, effects) });
    }
  },

  set_automation(song, { track: name, control, points }) {
    const track = findTrack(song, name);
    const sorted = points.length > 0 ? points.toSorted((a, b) => a.bar - b.bar) : null;
    assign(track, { automation: withEntry(track.automation, control, sorted) });
  },

  remove_track(song, { track }) {
    findTrack(song, track);
    song.tracks = withEntry(song.tracks, track, null) ?? {};
    for (const section of song.sections) {
      const layers = section.layers?.filter((name) => name !== track);
      assign(section, { layers, parts: withEntry(section.parts, track, null) });
    }
  },

  rename_track(song, { track, to }) {
    findTrack(song, track);
    if (to !== track && (to === '__proto__' || entryOf(song.tracks, to)))
      throw new Failure('conflict', `The name ${quote(to)} is taken.`, 'Choose another.');
    song.tracks = renamed(song.tracks, track, to);
    for (const section of song.sections) {
      const layers = section.layers?.map((name) => (name === track ? to : name));
      assign(section, { layers, parts: section.parts && renamed(section.parts, track, to) });
    }
  },

  add_section({ sections }, { to = sections.length, name, bars, layers }) {
    sections.splice(to, 0, { name, bars, ...(layers && { layers }) });
  },

  set_section(song, { name, rename, ...fields }) {
    assign(findSection(song, name), { ...fields, name: rename });
  },

  remove_section(song, { name }) {
    song.sections.splice(song.sections.indexOf(findSection(song, name)), 1);
  },

  move_section(song, { name, to }) {
    const moved = song.sections.splice(song.sections.indexOf(findSection(song, name)), 1);
    song.sections.splice(to, 0, ...moved);
  },

  toggle_layer(song, { section: name, track }) {
    const section = findSection(song, name);
    findTrack(song, track);
    const all = Object.keys(song.tracks);
    const layers = all.filter((it) => playsIn(section, it) !== (it === track));
    assign(section, { layers: layers.length < all.length ? layers : null });
  },
};

/** The names of the edits, which are also the functions of a script. */
export const songEditNames = Object.keys(edits) as SongEditName[];

/** The song after one edit, which it does not change itself. A mistake is thrown as a `Failure`. */
export function applySongEdit(song: Song, name: SongEditName, args: unknown): Song {
  const parsed = songEdits[name].safeParse(args ?? {});
  if (!parsed.success) {
    const hint = `${name} takes ${Object.keys(songEdits[name].shape).join(', ')}.`;
    throw new Failure('invalid_args', describeInvalid(parsed.error), hint);
  }
  // A copy through JSON shares nothing, where the file's aliases or the defaults did.
  const copy = JSON.parse(JSON.stringify(song)) as Song;
  (edits[name] as (song: Song, args: unknown) => void)(copy, parsed.data);
  return toSong(copy);
}
