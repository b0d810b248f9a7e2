import { peakOf } from '../analysis/audio';
import { MelBands } from '../analysis/mel';
import { highestHz, locate, modelRate } from './model';

/** Times from 0 to the end, 4 ms apart at the attack and up to 60 ms later on. */
function listCandidates(endS: number): number[] {
  const times = [0];
  for (let atS = 0.003; atS < endS - 0.003; atS += Math.min(0.06, Math.max(0.004, 0.2 * atS))) {
    times.push(Math.round(atS * 1000) / 1000);
  }
  return [...times, Math.floor(endS * 1000) / 1000];
}

/** The level of some wide bands around each time, in nepers over a floor. */
function measureBands(samples: Float32Array, times: number[]): Float64Array[] {
  const mel = new MelBands(512, 14, modelRate, highestHz);
  const powers = times.map((atS, i) => {
    const [from, to] = [times[i - 1] ?? atS, times[i + 1] ?? atS].map(
      (s) => (modelRate * (s + atS)) / 2,
    ) as [number, number];
    const count = Math.ceil((to - from) / 128);
    const sum = new Float64Array(mel.powers.length);
    for (let step = 0; step < count; step++) {
      const centre = Math.min(from + ((step + 0.5) * (to - from)) / count, samples.length - 256);
      mel.read(samples, Math.round(centre) - 256);
      mel.powers.forEach((power, band) => (sum[band]! += power / count));
    }
    return sum;
  });
  const floor = 1e-6 * peakOf(powers.map((bands) => peakOf(bands)));
  return powers.map((bands) => bands.map((power) => Math.log(power + floor)));
}

/** The times between which straight lines follow the sound's bands best. An attack counts for more than its length. */
export function chooseTimes(samples: Float32Array, endS: number, count: number): number[] {
  const times = listCandidates(endS);
  const levels = measureBands(samples, times);
  const weights = times.map((atS, i) => ((times[i + 1] ?? atS) - (times[i - 1] ?? atS)) ** 0.6);
  const errorBetween = (from: number, to: number) => {
    let error = 0;
    for (let i = from + 1; i < to; i++) {
      const share = (times[i]! - times[from]!) / (times[to]! - times[from]!);
      levels[i]!.forEach((level, band) => {
        const line = levels[from]![band]! * (1 - share) + levels[to]![band]! * share;
        error += weights[i]! * Math.abs(level - line) ** 1.5;
      });
    }
    // Single partials move more than their bands, so a long line costs something by itself.
    return error + 0.5 * (times[to]! - times[from]!) ** 2;
  };

  const kept = times.map((_, i) => i);
  while (kept.length > count) {
    const costs = kept.slice(1, -1).map((at, i) => {
      const [before, after] = [kept[i]!, kept[i + 2]!];
      return errorBetween(before, after) - errorBetween(before, at) - errorBetween(at, after);
    });
    kept.splice(1 + costs.indexOf(Math.min(...costs)), 1);
  }
  const chosen = kept.map((i) => times[i]!);
  // A very short sound has too few candidates, and every table has the same number of columns.
  while (chosen.length < count) chosen.push(Math.round(chosen.at(-1)! * 1000 + 2) / 1000);
  return chosen;
}

/** A measured value with how far it is to be trusted. */
export interface Reading {
  atS: number;
  value: number;
  weight: number;
}

/** The values at the times whose straight lines come nearest to the readings, by least squares. */
export function fitLines(timesS: number[], readings: Reading[]): number[] {
  const places = readings.map(({ atS }) => locate(timesS, atS));
  const nearest = (atS: number) =>
    readings.reduce((a, b) => (Math.abs(b.atS - atS) < Math.abs(a.atS - atS) ? b : a)).value;
  const values = timesS.map(nearest);
  for (let round = 0; round < 20; round++) {
    const [errors, weights] = [timesS.map(() => 0), timesS.map(() => Number.MIN_VALUE)];
    readings.forEach(({ value, weight }, i) => {
      const [column, share] = places[i]!;
      const error = value - values[column]! * (1 - share) - values[column + 1]! * share;
      for (const [at, part] of [
        [column, 1 - share],
        [column + 1, share],
      ] as const) {
        errors[at]! += weight * part * error;
        weights[at]! += weight * part;
      }
    });
    errors.forEach((error, i) => (values[i]! += error / weights[i]!));
  }
  return values;
}
