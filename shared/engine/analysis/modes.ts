// The partials of a recorded note, each with its level and its decay.

import { type Audio, clamp, indexOfMax, mixToMono, peakOf, round, toDb } from './audio';
import { hann } from './fft';
import { type Partial, findPartials, fineSpectrum } from './partials';
import { trimToOnset } from './profile';

/** `levelDb` is its peak, and `t60S` the time in which it would fall by 60 dB; null if it holds. */
export interface MeasuredPartial {
  hz: number;
  levelDb: number;
  t60S: number | null;
}

const longestMs = 4000;
/** A decay is followed this far down, and must fall this far to have a time. */
const [followedDb, leastFallDb] = [35, 4];

/** The partials of a sound, strongest first. Long windows part close ones; short ones find those that die early. */
export function pickPartials(
  samples: Float32Array,
  sampleRate: number,
  { isHeld = false } = {},
): Partial[] {
  const picked: Partial[] = [];
  const wholeS = samples.length / sampleRate;
  const shorterS = isHeld ? [] : [0.8, 0.2, 0.05].filter((it) => it < wholeS / 1.5);
  for (const lengthS of [wholeS, ...shorterS]) {
    const part = samples.subarray(0, Math.round(lengthS * sampleRate));
    const spectrum = fineSpectrum(part, sampleRate, { leastSize: 2 * part.length });
    const earlier = [...picked];
    for (const peak of findPartials(spectrum, 70, 200).sort((a, b) => b.power - a.power)) {
      const within = (reachHz: number) => (other: Partial) =>
        Math.abs(other.hz - peak.hz) < reachHz;
      if (earlier.some(within(2 * spectrum.resolutionHz))) continue;
      // Of a cluster, only a pair that beats is kept.
      const near = picked.filter(within(Math.max(6, 0.004 * peak.hz)));
      if (near.length === 0 || (near.length === 1 && peak.power > near[0]!.power / 30))
        picked.push(peak);
    }
  }
  return picked.sort((a, b) => b.power - a.power);
}

/** The level of one frequency in windows that overlap by half. */
function trackLevel(samples: Float32Array, radians: number, window: Float64Array): number[] {
  const [cosines, sines] = [Math.cos, Math.sin].map((wave) =>
    window.map((weight, i) => weight * wave(radians * i)),
  ) as [Float64Array, Float64Array];
  const levels = [];
  for (let start = 0; start + window.length <= samples.length; start += window.length / 2) {
    let [real, imaginary] = [0, 0];
    for (let i = 0; i < window.length; i++) {
      real += samples[start + i]! * cosines[i]!;
      imaginary += samples[start + i]! * sines[i]!;
    }
    levels.push(toDb((4 * Math.hypot(real, imaginary)) / window.length));
  }
  return levels;
}

/** A straight line through a partial's levels from their peak on. */
function fitDecay(levels: number[], hopS: number): Omit<MeasuredPartial, 'hz'> {
  const top = indexOfMax(levels);
  const topDb = levels[top]!;
  const tail = levels.slice(top, 1 + levels.findLastIndex((db) => db > topDb - followedDb));
  const middle = (tail.length - 1) / 2;
  const spread = tail.reduce((sum, _, i) => sum + (i - middle) ** 2, 0);
  const fallDb = -tail.reduce((sum, db, i) => sum + (i - middle) * db, 0) / spread;
  if (!(fallDb * tail.length > leastFallDb)) return { levelDb: round(topDb, 1), t60S: null };
  // The first window is centred one hop after the onset, where a struck partial was louder.
  const levelDb = top === 0 ? topDb + fallDb : topDb;
  return { levelDb: round(levelDb, 1), t60S: round((60 * hopS) / fallDb, 3) };
}

/** The loudest partials of the first note in a sound, in order of frequency. */
export function measurePartials(audio: Audio, count: number): MeasuredPartial[] {
  const { sampleRate } = audio;
  const { samples } = mixToMono(trimToOnset(audio, longestMs));
  if (peakOf(samples) === 0) return [];
  const found = pickPartials(samples, sampleRate).slice(0, 2 * count + 16);
  const measured = found.map(({ hz }) => {
    const gaps = found.map((other) => Math.abs(other.hz - hz) || hz);
    // A window must part a partial from its neighbours, and be short enough to follow it.
    const windowS = Math.min(clamp(4 / Math.min(...gaps), 0.02, 0.5), samples.length / sampleRate);
    const window = hann(2 * Math.floor((windowS * sampleRate) / 2));
    const levels = trackLevel(samples, (2 * Math.PI * hz) / sampleRate, window);
    return { hz: round(hz, 2), ...fitDecay(levels, windowS / 2) };
  });
  const loudest = measured.sort((a, b) => b.levelDb - a.levelDb).slice(0, count);
  return loudest.sort((a, b) => a.hz - b.hz);
}
