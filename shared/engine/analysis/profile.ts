import type { SoundReport } from '../../contract/tools/report';
import {
  type Audio,
  indexOfMax,
  mixToMono,
  peakOf,
  powerToDb,
  sliceAudio,
  toDb,
  withoutNonFinite,
} from './audio';
import { findOnset } from './distance';
import { octavePowers } from './features';
import { fineSpectrum, noiseShareDb } from './partials';
import { analyzeSound, longestBodyMs } from './report';
import { type Contour, findBody, measureContour } from './shape';
import { mixForTone } from './stereo';

/** The figures by which a patch and a recording are compared. */
export interface SoundProfile {
  report: SoundReport;
  /** From its onset. */
  durationMs: number;
  /** From the onset until it is for ever 10 and 40 dB under its peak; null if it ends first. */
  fallMs: number | null;
  lengthMs: number | null;
  /** From the onset to where a key seems to have been let go; without that, to the end. */
  holdMs: number;
  /** Each octave's share of the energy, in dB. */
  octavesDb: number[];
  /** The share of the energy that lies between the partials, in dB. */
  noiseDb: number;
}

/** The part of a sound that is compared: from just before its onset, for at most this long. */
export function trimToOnset(raw: Audio, longestMs = 10_000): Audio {
  const audio = withoutNonFinite(raw);
  const onset = findOnset(mixToMono(audio).samples);
  const framesIn = (ms: number) => Math.round((ms * audio.sampleRate) / 1000);
  return sliceAudio(audio, onset - framesIn(1), onset + framesIn(longestMs));
}

/** Measures audio that `trimToOnset` has cut. */
export function measureProfile(audio: Audio): SoundProfile {
  const { samples } = mixForTone(audio);
  const contour = measureContour(samples, audio.sampleRate);
  const { levels, stepMs } = contour;
  const timeUnder = (share: number) => {
    const least = share * peakOf(levels);
    const last = levels.findLastIndex((level) => level >= least);
    return last >= levels.length - 2 ? null : last * stepMs;
  };
  const durationMs = (1000 * samples.length) / audio.sampleRate;
  const lengthMs = timeUnder(0.01);
  const { all, octaves } = octavePowers(samples, audio.sampleRate);
  const body = findBody(contour, longestBodyMs).map((ms) =>
    Math.round((ms * audio.sampleRate) / 1000),
  );
  return {
    report: analyzeSound(audio),
    durationMs,
    fallMs: timeUnder(0.316),
    lengthMs,
    holdMs: (lengthMs === null ? null : findRelease(contour, lengthMs)) ?? durationMs,
    octavesDb: octaves.map((power) => powerToDb(power / (all || 1))),
    noiseDb: noiseShareDb(fineSpectrum(samples.subarray(...body), audio.sampleRate)),
  };
}

/** Where the level turns from its decay to a steeper one, or null if it has no such knee. */
function findRelease({ levels, stepMs }: Contour, lengthMs: number): number | null {
  const [top, end] = [indexOfMax(levels), Math.round(lengthMs / stepMs)];
  const aboveChord = levels
    .subarray(top, end)
    .map((level, i) => toDb(level / levels[top]!) + (40 * i) / (end - top));
  if (!aboveChord.some((db) => db > 6)) return null;
  let knee = top + indexOfMax(aboveChord);
  // A straight release bends late on a scale of decibels, so its start is sought further back.
  const fall = levels[knee]! / (end - knee);
  while (knee > top + 4 && levels[knee - 4]! - levels[knee]! > 2 * fall) knee--;
  return Math.max(knee * stepMs, 20);
}
