// The gains of a song's mixer, for renders and for playback alike.
import { fromDb } from '../analysis/audio';
import { busOf, listBuses, type Fader, type Song } from './song';

export type Gains = [left: number, right: number];

/** Constant power, with 0 dB at the centre, so that a side alone is 3 dB up. */
function faderGains({ level, pan, mute }: Fader): Gains {
  const side = (toward: number) =>
    pan === 0 ? 1 : Math.SQRT2 * Math.sin(((1 + toward) * Math.PI) / 4);
  const gain = mute ? 0 : fromDb(level);
  return [gain * side(-pan), gain * side(pan)];
}

/** The gains of every track and bus, by name. A solo silences the other tracks, and no bus. */
export function stripGains(song: Song): Map<string, Gains> {
  const tracks = Object.entries(song.tracks);
  const hasSolo = tracks.some(([, { mix }]) => mix.solo);
  return new Map([
    ...tracks.map(([name, { mix }]) => {
      const mute = mix.mute || (hasSolo && !mix.solo);
      return [name, faderGains({ ...mix, mute })] as const;
    }),
    ...listBuses(song).map((name) => [name, faderGains(busOf(song, name).mix)] as const),
  ]);
}

export const isMuted = ([left, right]: Gains): boolean => left === 0 && right === 0;

/** The gains with which tracks feed a bus, by name. Sends come after the fader and the pan. */
export function sendGains(song: Song, bus: string): Map<string, Gains> {
  const sends = new Map<string, Gains>();
  for (const [name, gains] of stripGains(song)) {
    const { sends: levels = {} } = song.tracks[name]?.mix ?? {};
    if (!Object.hasOwn(levels, bus) || isMuted(gains)) continue;
    const send = fromDb(levels[bus]!);
    sends.set(name, [gains[0] * send, gains[1] * send]);
  }
  return sends;
}
