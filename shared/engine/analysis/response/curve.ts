import type { ResponsePoint } from '../../../contract/tools/measure';
import { indexOfMax, meanOf, peakOf, powerToDb } from '../audio';
import { nextPowerOfTwo, transform, vertex } from '../fft';
import { fourierAt, lowHz, responsePoint, topHz } from './transfer';

const pointsAnOctave = 24;
/** A straight line between two points of the exact curve misses it by about this much at most. */
const toleranceDb = 0.2;
/** What lies further under the highest gain is rounding. */
const faintest = 1e-14;
/** Each costs three Fourier sums, and a long echo has thousands. */
const mostPolishedNotches = 16;

const frequenciesToDraw = (sampleRate: number) =>
  Array.from(
    { length: 1 + Math.floor(pointsAnOctave * Math.log2(topHz(sampleRate) / lowHz) + 0.9) },
    (_, i) => Math.min(topHz(sampleRate), lowHz * 2 ** (i / pointsAnOctave)),
  );

/** An impulse response's power in bins of at most half a hertz. */
function transferFunction(response: Float32Array, sampleRate: number) {
  const size = Math.min(2 ** 21, nextPowerOfTwo(Math.max(response.length, 2 * sampleRate)));
  const bins = transform(response.subarray(0, size), size);
  const power = new Float64Array(size / 2 + 1);
  for (let bin = 0; bin < power.length; bin++) {
    power[bin] = bins[2 * bin]! ** 2 + bins[2 * bin + 1]! ** 2;
  }
  const binOf = (hz: number) => Math.min(size / 2, Math.round((hz * size) / sampleRate));
  const pointAt = (hz: number, itsPower: number) => {
    const radians = Math.atan2(bins[2 * binOf(hz) + 1]!, bins[2 * binOf(hz)]!);
    return responsePoint(hz, Math.sqrt(Math.max(0, itsPower)), radians);
  };
  return { power, binHz: sampleRate / size, binOf, pointAt };
}

/**
 * An impulse response's gain as a smooth curve: at each frequency, the mean power over `octaves`
 * around it, and the phase at it. By default the frequencies are close enough to draw.
 */
export function smoothedCurve(
  response: Float32Array,
  sampleRate: number,
  octaves: number,
  frequencies = frequenciesToDraw(sampleRate),
): ResponsePoint[] {
  const { power, binOf, pointAt } = transferFunction(response, sampleRate);
  return frequencies.map((hz) => {
    const [from, to] = [binOf(hz * 2 ** (-octaves / 2)), binOf(hz * 2 ** (octaves / 2))];
    return pointAt(hz, meanOf(power, from, to + 1));
  });
}

/** The bins at which a line between two bins must bend to follow the levels, in order. */
function findBends(levels: Float64Array, from: number, to: number, depth = 3): number[] {
  const slope = (levels[to]! - levels[from]!) / (to - from);
  const misses = levels.subarray(from, to).map((db, i) => Math.abs(db - levels[from]! - slope * i));
  const worst = from + indexOfMax(misses);
  if (depth === 0 || !(misses[worst - from]! > toleranceDb)) return [];
  return [
    ...findBends(levels, from, worst, depth - 1),
    worst,
    ...findBends(levels, worst, to, depth - 1),
  ];
}

/** The bottom of a dip from three powers. Near a zero, the power is a parabola. */
function findBottom([before, at, after]: number[]) {
  const { offset, height } = vertex(-before!, -at!, -after!);
  return { offset, power: -height };
}

/** An impulse response's gain, with a point at every peak and notch, however narrow. */
export function exactCurve(response: Float32Array, sampleRate: number): ResponsePoint[] {
  const { power, binHz, binOf, pointAt } = transferFunction(response, sampleRate);
  const least = faintest * peakOf(power);
  const levels = power.map((it) => powerToDb(Math.max(least, it)));
  const around = (bin: number) => [-1, 0, 1].map((step) => power[bin + step]!);
  let polished = 0;

  const peakAt = (bin: number) => {
    // Near a pole it is the reciprocal that is a parabola.
    const { offset, power: reciprocal } = findBottom(around(bin).map((it) => 1 / it));
    return pointAt((bin + offset) * binHz, reciprocal > 0 ? 1 / reciprocal : power[bin]!);
  };
  const dipAt = (bin: number) => {
    let { offset, power: bottom } = findBottom(around(bin));
    if (bottom < 0.5 * Math.max(...around(bin)) && polished++ < mostPolishedNotches) {
      const exactly = (step: number) =>
        fourierAt(response, ((bin + offset + step) * binHz) / sampleRate).size ** 2;
      const closer = findBottom([-1 / 32, 0, 1 / 32].map(exactly));
      [offset, bottom] = [offset + closer.offset / 32, closer.power];
    }
    return pointAt((bin + offset) * binHz, Math.max(least, bottom));
  };

  return frequenciesToDraw(sampleRate).flatMap((hz, i, all) => {
    const [from, to] = [binOf(hz), binOf(all[i + 1] ?? hz)];
    const part = levels.subarray(from, to + 1);
    const [top, bottom] = [indexOfMax(part), indexOfMax(part.map((db) => -db))].map(
      (at) => from + at,
    ) as [number, number];
    // A turn on a bin of the grid belongs to the interval that starts there.
    const turns = (bin: number, sign: number) =>
      bin < to &&
      sign * (levels[bin]! - levels[bin - 1]!) > 0 &&
      sign * (levels[bin]! - levels[bin + 1]!) >= 0;
    const points = new Map<number, ResponsePoint>();
    const stops = [from, ...[top, bottom].sort((a, b) => a - b), to];
    const isComb = turns(top, 1) && turns(bottom, -1);
    for (const bin of isComb
      ? []
      : stops.slice(1).flatMap((end, k) => findBends(levels, stops[k]!, end))) {
      points.set(bin, pointAt(bin * binHz, power[bin]!));
    }
    points.set(from, pointAt(hz, power[from]!));
    if (turns(top, 1)) points.set(top, peakAt(top));
    if (turns(bottom, -1)) points.set(bottom, dipAt(bottom));
    return [...points.values()].sort((a, b) => a.hz - b.hz);
  });
}

const mostAdded = 24;
const largestMissDb = 1;
const shownDb = 60;

/** The frequencies that a line through a curve's points at `known` needs in order to follow it. */
export function findMissedFrequencies(curve: ResponsePoint[], known: number[]): number[] {
  const floorDb = Math.max(...curve.map(({ gainDb }) => gainDb)) - shownDb;
  const levels = curve.map(({ gainDb }) => Math.max(floorDb, gainDb));
  const stops = new Set(known.map((hz) => indexOfMax(curve.map((it) => -Math.abs(it.hz - hz)))));
  const added: number[] = [];
  while (added.length < mostAdded) {
    const misses = new Float64Array(curve.length);
    [...stops]
      .sort((a, b) => a - b)
      .reduce((from, to) => {
        const slope = (levels[to]! - levels[from]!) / Math.log(curve[to]!.hz / curve[from]!.hz);
        for (let at = from + 1; at < to; at++) {
          const line = levels[from]! + slope * Math.log(curve[at]!.hz / curve[from]!.hz);
          misses[at] = Math.abs(levels[at]! - line);
        }
        return to;
      });
    const worst = indexOfMax(misses);
    if (misses[worst]! < largestMissDb) break;
    stops.add(worst);
    added.push(curve[worst]!.hz);
  }
  return added;
}
