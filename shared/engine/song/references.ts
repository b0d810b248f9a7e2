import type { Place } from './problem';
import { busOf, expandEffect, listBuses } from './song';
import type { Effect, PatchSettings, Song } from './song';

/** A patch or a sound that a song names, with the settings that it is played with. */
export interface SongFile extends PatchSettings {
  name: string;
  role: 'instrument' | 'sound' | 'effect';
  /** Where the name stands, and where its settings do. */
  place: Place;
  settingsPlace: Place;
}

const listEffects = (effects: Effect[], owner: Place) =>
  effects.map((effect, at): SongFile => {
    const { patch, ...settings } = expandEffect(effect);
    const place = [...owner, 'effects', at];
    return { name: patch, role: 'effect', place, settingsPlace: place, ...settings };
  });

/** Every use of a patch or a sound, by the name that the song gives it. */
export function listSongFiles(song: Song): SongFile[] {
  const tracks = Object.entries(song.tracks);
  const ofTracks = tracks.flatMap(([track, { patch, sound = '', preset, params, effects }]) => {
    const owner = ['tracks', track];
    const instrument: SongFile = {
      ...{ name: patch ?? sound, role: patch ? 'instrument' : 'sound', preset, params },
      ...{ place: [...owner, patch ? 'patch' : 'sound'], settingsPlace: owner },
    };
    return [instrument, ...listEffects(effects, owner)];
  });
  const ofBuses = listBuses(song).flatMap((name): SongFile[] => {
    const { preset, params, effects } = busOf(song, name);
    const [sender = ''] = tracks.find(([, { mix }]) => Object.hasOwn(mix.sends, name)) ?? [];
    const [place, settingsPlace] = [
      ['tracks', sender, 'mix', 'sends', name],
      ['buses', name],
    ];
    const patch: SongFile = { name, role: 'effect', place, settingsPlace, preset, params };
    return [patch, ...listEffects(effects, settingsPlace)];
  });
  return [...ofTracks, ...ofBuses, ...listEffects(song.master.effects, ['master'])];
}
