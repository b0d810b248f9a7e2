import {
  type Audio,
  distinctChannels,
  floorDb,
  isZero,
  meanOf,
  peakOf,
  powerToDb,
  sameSamples,
  toDb,
} from './audio';

type Biquad = [b0: number, b1: number, b2: number, a1: number, a2: number];

/** BS.1770's shelf and high-pass, from analogue prototypes that give its table at 48 kHz. */
function kWeighting(sampleRate: number): [Biquad, Biquad] {
  const prototype = (hz: number, q: number) => {
    const k = Math.tan((Math.PI * hz) / sampleRate);
    const a0 = 1 + k / q + k * k;
    return { k, q, a0, poles: [(2 * (k * k - 1)) / a0, (1 - k / q + k * k) / a0] as const };
  };
  const { k, q, a0, poles } = prototype(1681.974450955533, 0.7071752369554196);
  const high = 10 ** (3.999843853973347 / 20);
  const band = (high ** 0.4996667741545416 * k) / q;
  return [
    [(high + band + k * k) / a0, (2 * (k * k - high)) / a0, (high - band + k * k) / a0, ...poles],
    [1, -2, 1, ...prototype(38.13547087602444, 0.5003270373238773).poles],
  ];
}

/** The mean square of the K-weighted samples in each whole step. */
export function weightedPowers(
  samples: Float32Array,
  sampleRate: number,
  step: number,
): Float64Array {
  const [[b0, b1, b2, a1, a2], [c0, c1, c2, d1, d2]] = kWeighting(sampleRate);
  const powers = new Float64Array(Math.floor(samples.length / step));
  let [s1, s2, t1, t2] = [0, 0, 0, 0];
  for (let index = 0; index < powers.length; index++) {
    const end = (index + 1) * step;
    // Silence needs no filtering, once the filters have rung out.
    if (!(powers[index - 1]! > 1e-30) && isZero(samples, end - step, end)) continue;
    let sum = 0;
    for (let i = end - step; i < end; i++) {
      // The tiny offset, which the high-pass removes, keeps silence from becoming slow subnormals.
      const x = samples[i]! + 1e-20;
      const y = b0 * x + s1;
      s1 = b1 * x - a1 * y + s2;
      s2 = b2 * x - a2 * y;
      const z = c0 * y + t1;
      t1 = c1 * y - d1 * z + t2;
      t2 = c2 * y - d2 * z;
      sum += z * z;
    }
    powers[index] = sum / step;
  }
  return powers;
}

const lufsOf = (power: number) => Math.max(floorDb, powerToDb(power) - 0.691);

/** The speakers of a file that names none, as WAV's channel mask, by its number of channels. */
const usualMasks: Record<number, number> = { 5: 0x37, 6: 0x3f, 7: 0x70f, 8: 0x63f };
const speakers = { lowFrequency: 0x8, back: 0x30, side: 0x600 };

/**
 * BS.1770's weights for a file's channels: none for the low-frequency effects, and 1.41 for the
 * surrounds, which are the side pair or, without one, the back pair.
 */
export function surroundWeights(channels: number, mask = usualMasks[channels] ?? 0): number[] {
  const bits = Array.from({ length: 18 }, (_, bit) => mask & (1 << bit)).filter(Boolean);
  const surrounds = mask & speakers.side ? speakers.side : speakers.back;
  return Array.from({ length: channels }, (_, i) => {
    const speaker = channels > 2 ? (bits[i] ?? 0) : 0;
    return speaker === speakers.lowFrequency ? 0 : speaker & surrounds ? 1.41 : 1;
  });
}

/**
 * Integrated loudness by ITU-R BS.1770-4. One channel counts as it is heard, on two; by default
 * others weigh 1. Audio under 400 ms is one block; audio under the −70 gate is ungated.
 */
export function loudnessLufs({ channels, sampleRate }: Audio, weights: number[] = []): number {
  const frames = channels[0]?.length ?? 0;
  const step = Math.max(1, Math.min(Math.round(sampleRate / 10), Math.floor(frames / 4)));
  const sums = new Float64Array(Math.floor(frames / step));
  let powers: Float64Array = sums;
  for (const [at, channel] of channels.entries()) {
    if (at === 0 || !sameSamples(channel, channels[at - 1]!))
      powers = weightedPowers(channel, sampleRate, step);
    const weight = channels.length === 1 ? 2 : (weights[at] ?? 1);
    powers.forEach((power, i) => (sums[i]! += weight * power));
  }
  return gatedLoudness(sums);
}

/** The same, from the K-weighted power of all channels together in each step of 100 ms. */
export function gatedLoudness(steps: ArrayLike<number>): number {
  const length = Math.max(Math.min(1, steps.length), steps.length - 3);
  const blocks = Float64Array.from({ length }, (_, index) => meanOf(steps, index, index + 4));
  const audible = blocks.filter((power) => lufsOf(power) > -70);
  if (audible.length === 0) return lufsOf(meanOf(blocks));
  const gate = meanOf(audible) / 10;
  return lufsOf(meanOf(audible.filter((power) => power > gate)));
}

const reach = 12;

/** Windowed sincs that give the values a quarter, a half and three quarters on from a sample. */
const interpolators = [0.25, 0.5, 0.75].map((fraction) =>
  Float64Array.from({ length: 2 * reach }, (_, tap) => {
    const x = Math.PI * (tap - reach + 1 - fraction);
    return (Math.sin(x) / x) * (0.5 + 0.5 * Math.cos(x / reach));
  }),
);

/** The highest level between the samples of a range. Those between two samples under `floor` are skipped. */
export function crestBetween(
  samples: Float32Array,
  from: number,
  to: number,
  floor: number,
): number {
  let peak = 0;
  for (
    let i = Math.max(from, reach - 1), end = Math.min(to, samples.length - reach);
    i < end;
    i++
  ) {
    if (Math.max(Math.abs(samples[i]!), Math.abs(samples[i + 1]!)) <= floor) continue;
    // There is no crest where four samples in a row rise or fall.
    const rise = samples[i + 1]! - samples[i]!;
    if (
      rise * (samples[i]! - samples[i - 1]!) > 0 &&
      rise * (samples[i + 2]! - samples[i + 1]!) > 0
    )
      continue;
    for (const taps of interpolators) {
      let value = 0;
      for (let tap = 0; tap < taps.length; tap++)
        value += taps[tap]! * samples[i - reach + 1 + tap]!;
      peak = Math.max(peak, Math.abs(value));
    }
  }
  return peak;
}

/** The highest level between the samples too, by four-times oversampling as in BS.1770-4. */
export function truePeakDb(audio: Audio): number {
  const channels = distinctChannels(audio);
  const samplePeak = peakOf(channels.map((channel) => peakOf(channel)));
  // Nothing in the audio band rises to the peak from between two samples under half of it.
  const crests = channels.map((samples) => crestBetween(samples, 0, Infinity, samplePeak / 2));
  return toDb(Math.max(samplePeak, peakOf(crests)));
}
