// What General MIDI's programs, channels and controllers mean to a song.
import { baseName } from '../../../contract/filenames';
import type { Track } from '../song';

/** Channel 10, counted from 0. */
export const drumChannel = 9;
export const controllers = { volume: 7, pan: 10, pedal: 64 };

/** The example patch for the programs from each number on. */
const families: [first: number, patch: string][] = [
  [0, 'epiano.dsp'],
  [6, 'pluck.dsp'], // harpsichord, clavinet
  [8, 'marimba.dsp'],
  [16, 'organ.dsp'],
  [24, 'harp.dsp'], // guitars
  [29, 'pluck.dsp'],
  [32, 'bass.dsp'],
  [39, 'sub.dsp'],
  [40, 'pad.dsp'], // bowed strings
  [45, 'harp.dsp'],
  [47, 'marimba.dsp'],
  [48, 'pad.dsp'], // ensembles, choirs
  [56, 'lead.dsp'], // brass, reeds, pipes, leads
  [88, 'pad.dsp'],
  [104, 'harp.dsp'],
  [108, 'marimba.dsp'],
  [109, 'lead.dsp'],
  [112, 'marimba.dsp'],
  [120, 'pad.dsp'],
];

const programs = new Map(
  Object.entries({
    ...{ 'epiano.dsp': 4, 'pluck.dsp': 7, 'marimba.dsp': 12, 'organ.dsp': 16, 'bass.dsp': 38 },
    ...{ 'sub.dsp': 39, 'harp.dsp': 46, 'lead.dsp': 80, 'pad.dsp': 89 },
  }),
);

/** The example patch that stands in for a program. */
export const patchFor = (channel: number, program: number): string =>
  channel === drumChannel ? 'kit.dsp' : families.findLast(([first]) => first <= program)![1];

/** Whether an example patch plays one note at a time unless it is given voices. */
export const isMonoPatch = (patch: string): boolean => /^(bass|sub|lead)\.dsp$/.test(patch);

/** The program that is nearest to a track's instrument, as far as names tell. */
export function programFor(name: string, { patch = '' }: Track): number {
  const hinted = /bass|lead|pad|organ/i.exec(`${baseName(patch)} ${name}`)?.[0].toLowerCase();
  return programs.get(baseName(patch)) ?? programs.get(`${hinted ?? ''}.dsp`) ?? 0;
}

const clamp = (value: number) => Math.max(0, Math.min(127, Math.round(value)));

/** General MIDI's volume is a square law. Its default, 100, stands for 0 dB. */
export const volumeFor = (level: number): number => clamp(100 * 10 ** (level / 40));
export const levelFor = (volume: number): number => Math.max(-120, 40 * Math.log10(volume / 100));

export const panValueFor = (pan: number): number => clamp(64 + 63 * pan);
export const panFor = (value: number): number => Math.max(-1, (value - 64) / 63);

/** The tonics in the order of their sharps, from seven flats. A minor key lies three further on. */
export const fifths = 'Cb Gb Db Ab Eb Bb F C G D A E B F# C# G# D# A#'.split(' ');
