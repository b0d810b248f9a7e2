// How a note's pitch moves: the scoop and vibrato of a held note, or the fall of a drum.

import { clamp, indexOfMax, meanOf, median, peakOf, rmsOf } from '../analysis/audio';
import { hann, isLocalMaximum, nextPowerOfTwo, powerSpectrum, refinePeak } from '../analysis/fft';
import { centsBetween } from '../analysis/notes';
import { fineSpectrum } from '../analysis/partials';
import type { Excerpt } from './excerpt';
import { type PitchCurve, modelRate, valueAt } from './model';
import { type Reading, fitLines } from './times';

const hopS = 0.01;
const leastVibratoCents = 4;

/** A pitch that does not move. */
export const steadyPitch = (timesS: number[]): PitchCurve => ({
  bendCents: timesS.map(() => 0),
  vibrato: null,
});

/** The cents from the root every `hopS`, read from the first harmonics. */
function trackHarmonics({ samples, rootHz }: Excerpt, endS: number): Reading[] {
  const window = hann(Math.round(Math.max(0.025, 4 / rootHz) * modelRate));
  const size = nextPowerOfTwo(2 * window.length);
  const rootBin = (rootHz * size) / modelRate;
  const count = clamp(Math.floor(5000 / rootHz), 1, 10);
  return Array.from({ length: Math.ceil(endS / hopS) }, (_, step) => {
    const start = Math.round(step * hopS * modelRate - window.length / 2);
    const power = powerSpectrum(
      samples,
      clamp(start, 0, Math.max(0, samples.length - window.length)),
      window,
      size,
    );
    let [sum, total] = [0, Number.MIN_VALUE];
    for (let harmonic = 1; harmonic <= count; harmonic++) {
      // The lower harmonics say where to look for the higher.
      const centre = harmonic * rootBin * 2 ** (sum / total / 1200);
      const reach = Math.min(0.4 * rootBin, 0.07 * centre + 1);
      const bin = indexOfMax(power, Math.round(centre - reach), Math.round(centre + reach) + 1);
      if (!isLocalMaximum(power, bin)) continue;
      const peak = refinePeak(power, bin);
      const weight = harmonic * Math.sqrt(peak.power);
      sum += weight * centsBetween(harmonic * rootBin, peak.bin);
      total += weight;
    }
    const weight = rmsOf(samples, start, start + window.length);
    return { atS: step * hopS, value: clamp(sum / total, -150, 150), weight };
  });
}

/** A mean under a Hann window of this many values. */
function smooth(values: number[], length: number): number[] {
  const reach = Math.round(length / 2);
  return values.map((_, at) => {
    let [sum, total] = [0, 0];
    for (let i = Math.max(0, at - reach); i <= Math.min(values.length - 1, at + reach); i++) {
      const weight = 1 + Math.cos((Math.PI * (i - at)) / (reach + 1));
      sum += weight * values[i]!;
      total += weight;
    }
    return sum / total;
  });
}

/** The vibrato in a track, with the cents that it accounts for in each reading; null if it has none. */
function findVibrato(track: Reading[], timesS: number[]) {
  const cents = track.map(({ value }) => value);
  const trend = smooth(cents, 0.45 / hopS);
  const usual = median(track.map(({ weight }) => weight));
  const swing = track.map(
    ({ value, weight }, i) => (value - trend[i]!) * Math.min(1, weight / usual),
  );
  const demodulate = (hz: number) => {
    const angles = track.map(({ atS }) => 2 * Math.PI * hz * atS);
    const [re, im] = [Math.sin, Math.cos].map((wave) =>
      smooth(
        swing.map((value, i) => 2 * value * wave(angles[i]!)),
        3 / hz / hopS,
      ),
    ) as [number[], number[]];
    return { hz, re, im, depths: re.map((it, i) => Math.hypot(it, im[i]!)) };
  };
  const tried = Array.from({ length: 21 }, (_, i) => demodulate(3.5 + i / 4));
  const { hz, re, im, depths } = tried[indexOfMax(tried.map((it) => meanOf(it.depths)))]!;
  if (track.length * hopS < 3 / hz || meanOf(depths) < leastVibratoCents) return null;

  const readings = (values: number[], weights: number[]) =>
    track.map(({ atS }, i) => ({ atS, value: values[i]!, weight: weights[i]! }));
  const rates = re.map((_, i) => {
    const [a, b] = [Math.max(0, i - 1), Math.min(re.length - 1, i + 1)];
    const turn = Math.atan2(im[b]! * re[a]! - re[b]! * im[a]!, re[b]! * re[a]! + im[b]! * im[a]!);
    return hz + turn / (2 * Math.PI * (b - a) * hopS);
  });
  const even = track.map(() => 1);
  const ratesHz = fitLines(timesS, readings(rates, depths)).map((it) =>
    clamp(it, hz - 1.5, hz + 1.5),
  );
  const depthsCents = fitLines(timesS, readings(depths, even)).map((it) =>
    clamp(it, 0, peakOf(depths)),
  );
  const explained = track.map(({ atS }, i) => {
    const angle = 2 * Math.PI * hz * atS;
    return re[i]! * Math.sin(angle) + im[i]! * Math.cos(angle);
  });

  // The starting phase at which those rates agree best with the swing.
  let [cycles, inPhase, across] = [0, 0, 0];
  track.forEach(({ atS }, i) => {
    inPhase += swing[i]! * Math.sin(2 * Math.PI * cycles);
    across += swing[i]! * Math.cos(2 * Math.PI * cycles);
    cycles += hopS * valueAt(timesS, ratesHz, atS + hopS / 2);
  });
  const phase = (Math.atan2(across, inPhase) / (2 * Math.PI) + 1) % 1;
  // The last column holds for as long as the key, so it has the note's usual vibrato.
  ratesHz[timesS.length - 1] = median(rates);
  depthsCents[timesS.length - 1] = median(depths.slice(depths.length >> 1));
  return { vibrato: { depthsCents, ratesHz, phase }, explained };
}

/** The curve of a held note, and the cents from its root to its usual pitch, which the curve leaves out. */
export function followHeldPitch(excerpt: Excerpt, timesS: number[]) {
  const track = trackHarmonics(excerpt, timesS.at(-1)!);
  const found = findVibrato(track, timesS);
  const slow = track.map((it, i) => ({ ...it, value: it.value - (found?.explained[i] ?? 0) }));
  // Most notes are short, so it is the first second after the attack that must be in tune.
  const body = slow.slice(Math.min(slow.length >> 3, 0.15 / hopS), 1.1 / hopS);
  const offsetCents = meanOf(body.map(({ value }) => value));
  const bendCents = fitLines(timesS, slow).map((cents) => clamp(cents - offsetCents, -150, 150));
  // However long the key is held, the note stays in tune.
  bendCents[timesS.length - 1] = 0;
  const moves = peakOf(bendCents) >= 2;
  const curve = {
    bendCents: bendCents.map((it) => (moves ? it : 0)),
    vibrato: found?.vibrato ?? null,
  };
  return { curve, offsetCents };
}

/** A low-pass that shifts nothing in time: one pole, forwards and backwards, twice. */
function lowPass(samples: Float32Array, hz: number): Float32Array {
  const filtered = samples.slice();
  const share = 1 - Math.exp((-2 * Math.PI * hz) / modelRate);
  for (let pass = 0; pass < 4; pass++) {
    for (let i = 1; i < filtered.length; i++) {
      filtered[i] = filtered[i - 1]! + share * (filtered[i]! - filtered[i - 1]!);
    }
    filtered.reverse();
  }
  return filtered;
}

/** The fall of a drum's lowest mode, read from its zero crossings; null if nothing seems to fall. */
export function followGlide({ samples }: Excerpt, timesS: number[]): PitchCurve | null {
  const { power, binHz } = fineSpectrum(samples.subarray(0, modelRate / 2), modelRate, {
    leastSize: 2 ** 15,
  });
  const lowHz = binHz * indexOfMax(power, Math.ceil(25 / binHz));
  if (lowHz > 300) return null;
  const wave = lowPass(samples.subarray(0, modelRate), 6 * lowHz);
  const crossings: number[] = [];
  for (let i = 1; i < wave.length; i++) {
    const [a, b] = [wave[i - 1]!, wave[i]!];
    if (a < 0 !== b < 0) crossings.push(i - b / (b - a));
  }
  const top = peakOf(wave);
  const cycles = crossings.slice(2).flatMap((end, i) => {
    const start = crossings[i]!;
    const weight = peakOf(wave, Math.floor(start), end) / top;
    const hz = modelRate / (end - start);
    return weight > 0.03 ? { atS: (start + end) / 2 / modelRate, hz, weight } : [];
  });
  if (cycles.length < 6) return null;
  const restHz = median(cycles.slice(cycles.length >> 1).map(({ hz }) => hz));
  const readings = cycles.map(({ atS, hz, weight }) => ({
    atS,
    value: clamp(centsBetween(restHz, hz), -400, 3600),
    weight,
  }));
  if (median(readings.slice(0, 2).map(({ value }) => value)) < 60) return null;
  const bendCents = fitLines(timesS, readings).map((cents) => clamp(cents, -400, 3600));
  return { bendCents, vibrato: null };
}
