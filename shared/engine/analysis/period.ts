import { meanOf } from './audio';
import { isLocalMaximum, nextPowerOfTwo, transform, vertex } from './fft';

export interface Periodicity {
  hz: number;
  /** How nearly the frame repeats at that rate, up to 1. */
  clarity: number;
}

/** Lags are this much finer than samples, or a high, bright tone would match best an octave down. */
const oversampling = 4;

/**
 * The shortest period at which a frame repeats almost as well as at any, by McLeod and Wyvill's
 * normalised square difference. Null where it does not repeat at all.
 */
export function findPeriod(
  frame: Float32Array,
  sampleRate: number,
  lowestHz: number,
): Periodicity | null {
  const longest = Math.min(Math.ceil(sampleRate / lowestHz) + 2, frame.length >> 1);
  const correlations = autocorrelate(frame, longest);
  const tops: { lag: number; height: number }[] = [];
  let lag = correlations.findIndex((value) => value < 0);
  while (lag > 0 && lag < correlations.length - 1) {
    // Each stretch above zero offers its highest point.
    let top = 0;
    for (; lag < correlations.length - 1 && correlations[lag]! > 0; lag++) {
      if (
        isLocalMaximum(correlations, lag) &&
        (top === 0 || correlations[lag]! > correlations[top]!)
      )
        top = lag;
    }
    lag++;
    if (top === 0) continue;
    const { offset, height } = vertex(
      correlations[top - 1]!,
      correlations[top]!,
      correlations[top + 1]!,
    );
    tops.push({ lag: top + offset, height });
  }
  const best = tops.reduce((most, { height }) => Math.max(most, height), 0);
  const first = tops.find(({ height }) => height >= 0.9 * best);
  if (!first) return null;
  return { hz: (sampleRate * oversampling) / first.lag, clarity: Math.min(1, first.height) };
}

/** The correlation of a frame with itself at each fine lag, from −1 to 1. */
function autocorrelate(frame: Float32Array, longest: number): Float64Array {
  const mean = meanOf(frame);
  const centred = new Float64Array(frame.length);
  const energyBefore = new Float64Array(frame.length + 1);
  for (let i = 0; i < frame.length; i++) {
    const sample = (centred[i] = frame[i]! - mean);
    energyBefore[i + 1] = energyBefore[i]! + sample * sample;
  }

  const size = nextPowerOfTwo(frame.length + longest);
  const bins = transform(centred, size);
  const power = new Float64Array(size / 2);
  for (let bin = 1; bin < power.length; bin++) {
    power[bin] = bins[2 * bin]! ** 2 + bins[2 * bin + 1]! ** 2;
  }
  const correlation = transform(power, size * oversampling);

  const correlations = new Float64Array(longest * oversampling);
  for (let fine = 0; fine < correlations.length; fine++) {
    const lag = Math.round(fine / oversampling);
    const head = energyBefore[frame.length - lag]!;
    const tail = energyBefore[frame.length]! - energyBefore[lag]!;
    // The geometric mean of the two energies makes a decay no obstacle.
    const energy = Math.max(Math.sqrt(head * tail), 0.05 * (head + tail));
    correlations[fine] = energy > 0 ? (2 * correlation[2 * fine]!) / size / energy : 0;
  }
  return correlations;
}
