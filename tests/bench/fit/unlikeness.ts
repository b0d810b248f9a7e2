// The benchmark's yardstick. It shares no code with the distance that the product fits to.

import FFT from 'fft.js';

const [rate, longestS, rangeDb, highHz] = [48_000, 2, 60, 16_000];
const resolutions = [
  [512, 20],
  [2048, 64],
  [8192, 160],
];

function fromOnset(samples: Float32Array): Float32Array {
  let peak = 0;
  for (const sample of samples) peak = Math.max(peak, Math.abs(sample));
  return samples.subarray(
    Math.max(
      0,
      samples.findIndex((sample) => Math.abs(sample) >= peak / 20),
    ),
  );
}

/** The level of each triangular mel band in each frame, against the energy of the whole. */
function measureLevels(
  samples: Float32Array,
  length: number,
  size: number,
  bands: number,
): number[] {
  const fft = new FFT(size);
  const spectrum = new Float64Array(2 * size);
  const sound = samples.subarray(0, length);
  const energy = sound.reduce((sum, sample) => sum + sample ** 2, 0) || 1;
  const window = Float64Array.from({ length: size }, (_, i) => Math.sin((Math.PI * i) / size) ** 2);
  const places = Array.from(
    { length: size / 2 },
    (_, bin) => (bands * Math.log1p((bin * rate) / size / 700)) / Math.log1p(highHz / 700),
  );
  const levels: number[] = [];
  for (let centre = 0; centre < length; centre += size / 4) {
    fft.realTransform(
      spectrum,
      window.map((weight, i) => weight * (sound[centre - size / 2 + i] ?? 0)),
    );
    const sums = new Float64Array(bands + 1);
    places.forEach((place, bin) => {
      const power = spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2;
      for (const band of [Math.floor(place), Math.floor(place) + 1]) {
        if (band <= bands) sums[band] += power * (1 - Math.abs(place - band));
      }
    });
    for (const sum of sums) levels.push(10 * Math.log10(sum / energy + 1e-30));
  }
  return levels;
}

/**
 * How unlike a mono sound at 48 kHz is to a target, in dB: the mean difference of their first 2 s,
 * onsets and energies matched, over the cells where either is within 60 dB of the target's loudest.
 */
export function measureUnlikeness(target: Float32Array, sound: Float32Array): number {
  const [wanted, given] = [fromOnset(target), fromOnset(sound)];
  const length = Math.min(wanted.length, longestS * rate);
  const means = resolutions.map(([size, bands]) => {
    const [a, b] = [wanted, given].map((samples) => measureLevels(samples, length, size, bands));
    const floor = a.reduce((most, level) => Math.max(most, level)) - rangeDb;
    const gaps = a.flatMap((level, i) =>
      Math.max(level, b[i]) > floor ? Math.abs(Math.max(level, floor) - Math.max(b[i], floor)) : [],
    );
    return gaps.reduce((sum, gap) => sum + gap) / gaps.length;
  });
  return means.reduce((sum, mean) => sum + mean) / means.length;
}
