import { indexOfMax, meanOf, rmsOf, toDb } from './audio';

/** The RMS of each whole frame of `size` samples, `hop` apart; of everything, where none is whole. */
export function rmsCurve(samples: Float32Array, size: number, hop: number): Float32Array {
  const curve = new Float32Array(Math.max(1, Math.floor((samples.length - size) / hop) + 1));
  const hops = size / hop;
  if (!Number.isInteger(hops) || samples.length < size) {
    return curve.map((_, frame) => rmsOf(samples, frame * hop, frame * hop + size));
  }
  // Frames overlap by whole hops, so each sample need be squared only once.
  const powers = new Float64Array(curve.length + hops - 1);
  for (let at = 0; at < powers.length; at++)
    powers[at] = rmsOf(samples, at * hop, (at + 1) * hop) ** 2;
  for (let frame = 0; frame < curve.length; frame++) {
    curve[frame] = Math.sqrt(meanOf(powers, frame, frame + hops));
  }
  return curve;
}

/** Where a sound's phases begin and end, as indexes into its RMS curve. */
export interface Phases {
  /** The first frame at 10% of the peak. */
  onset: number;
  /** The first frame at 90%. */
  sustainStart: number;
  /** The last frame above 50%. */
  sustainEnd: number;
  /** The first frame after that under 10%, or else the last frame. */
  releaseEnd: number;
}

export function findPhases(curve: Float32Array): Phases {
  const peak = curve[indexOfMax(curve)]!;
  const sustainStart = curve.findIndex((level) => level >= 0.9 * peak);
  const sustainEnd = Math.max(
    sustainStart,
    curve.findLastIndex((level) => level > 0.5 * peak),
  );
  let releaseEnd = sustainEnd;
  while (releaseEnd < curve.length - 1 && curve[releaseEnd]! >= 0.1 * peak && peak > 0)
    releaseEnd++;
  const onset = curve.findIndex((level) => level >= 0.1 * peak);
  return { onset, sustainStart, sustainEnd, releaseEnd };
}

/** The least-squares slope of a curve's level, in dB for each of its frames. */
export function slopeDbPerFrame(curve: Float32Array): number {
  const levels = Float64Array.from(curve, toDb);
  const [middle, mean] = [(levels.length - 1) / 2, meanOf(levels)];
  let covariance = 0;
  let variance = 0;
  levels.forEach((level, frame) => {
    covariance += (frame - middle) * (level - mean);
    variance += (frame - middle) ** 2;
  });
  return variance > 0 ? covariance / variance : 0;
}
