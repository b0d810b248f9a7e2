// The levels of a song's tracks at any mix, worked out from their profiles alone.
import { gatedLoudness } from '../../analysis/loudness';
import { isMuted, stripGains, type Gains } from '../mix';
import type { Song } from '../song';
import { createClock, sectionSpans } from '../timing';
import type { ChainFault } from './chain';
import type { Profile } from './profile';

/** A track or a bus as it was measured, before its fader. */
export interface MeasuredStrip {
  name: string;
  kind: 'track' | 'bus';
  profile: Profile;
  fault?: ChainFault | undefined;
  hasNotes: boolean;
}

/** A strip in a mix. */
export interface MixedStrip extends MeasuredStrip {
  gains: Gains;
  muted: boolean;
  /** The K-weighted power of each step, after the fader. */
  power: Float32Array;
}

/** Some steps of a profile. */
export interface Steps {
  from: number;
  to: number;
}

export interface SectionSteps extends Steps {
  name: string;
  startMs: number;
  durationMs: number;
}

export function listSections(song: Song): SectionSteps[] {
  const clock = createClock(song);
  return sectionSpans(song).map(({ section: { name }, beat, beats }) => {
    const [startMs, endMs] = [beat, beat + beats].map((it) => 1000 * clock.secondsAt(it));
    const [from, to] = [Math.round(startMs! / 100), Math.round(endMs! / 100)];
    return { name, from, to, startMs: startMs!, durationMs: endMs! - startMs! };
  });
}

export function powerOf({ powers: [left, right] }: Profile, gains: Gains = [1, 1]): Float32Array {
  return left.map((power, step) => power * gains[0] ** 2 + right[step]! * gains[1] ** 2);
}

export function mixStrips(song: Song, strips: MeasuredStrip[]): MixedStrip[] {
  const all = stripGains(song);
  return strips.map((strip) => {
    const gains = all.get(strip.name)!;
    return { ...strip, gains, muted: isMuted(gains), power: powerOf(strip.profile, gains) };
  });
}

/** The loudness of some steps of a series of powers, in LUFS. */
export const loudnessIn = (power: Float32Array, { from, to }: Steps, gain = 1): number =>
  gatedLoudness(power.subarray(from, to).map((it) => it * gain * gain));

export function sumIn(series: Float32Array, { from, to }: Steps): number {
  let sum = 0;
  for (let step = from; step < Math.min(to, series.length); step++) sum += series[step]!;
  return sum;
}

/** The peak of one step, in either side. */
export const peakAt = ({ peaks }: Profile, step: number, gains: Gains = [1, 1]): number =>
  Math.max((peaks[0][step] ?? 0) * gains[0], (peaks[1][step] ?? 0) * gains[1]);
