import { describe, expect, test } from 'vitest';
import { meanFeatures } from '../../../shared/engine/analysis/features';
import {
  loudnessLufs,
  surroundWeights,
  truePeakDb,
} from '../../../shared/engine/analysis/loudness';
import references from '../../fixtures/analysis/references.json';
import { expectNear } from '../../support/near';
import { audioOf, lines, mix, noise, sawOf, signal, sine, sound, times } from './signals';

/** The same as in tests/fixtures/analysis/make-references.py. */
const signals = {
  sine: () => sine(440),
  bass: () => sine(45, 0.7),
  treble: () => sine(9000, 0.3),
  saw: () => sawOf(110, 40, 0.3),
  noise: () => noise(0.4),
  'sine in noise': () => mix(sine(1000, 0.4), noise(0.02)),
  chirp: () => (t) => 0.5 * Math.sin(2 * Math.PI * (100 * t + 500 * t * t)),
  strikes: () => times(sine(330, 0.8), (t) => Math.exp(-6 * (t % 1))),
};

test.each(references.librosa)('agrees with librosa on $signal at $rate Hz', (wanted) => {
  const samples = signal(2, signals[wanted.signal](), wanted.rate);
  const read = meanFeatures(samples, wanted.rate, 2048);
  for (const name of ['centroidHz', 'rolloff95Hz', 'flatness']) {
    expectNear(read[name], wanted[name], 0.002 * wanted[name] + 1e-7, name);
  }
});

test.each(references.ebur128)('agrees with ebur128 on $signal at $rate Hz', (wanted) => {
  const fades = lines([0, 0], [0.01, 1], [1.99, 1], [2, 0]);
  const left = signal(2, times(signals[wanted.signal](), fades), wanted.rate);
  const audio = { sampleRate: wanted.rate, channels: [left, left.map((x) => x / 2)] };
  expectNear(loudnessLufs(audio), wanted.loudnessLufs, 0.1, 'loudness');
  // The standard leaves the interpolator open, and interpolators differ in the top of the band.
  const tolerance = wanted.signal === 'noise' ? 0.6 : 0.1;
  expectNear(truePeakDb(audio), wanted.truePeakDb, tolerance, 'true peak');
});

describe('EBU Tech 3341', () => {
  const cycle = signal(0.001, sine(1000, 1));

  /** A 1 kHz sine in both channels, through steps of dBFS and seconds. */
  function steps(...parts) {
    const samples = new Float32Array(Math.round(parts.reduce((sum, [, s]) => sum + s, 0) * 48_000));
    let at = 0;
    for (const [db, seconds] of parts) {
      const scaled = cycle.map((x) => x * 10 ** (db / 20));
      for (let n = Math.round(seconds * 1000); n > 0; n--, at += 48) samples.set(scaled, at);
    }
    return audioOf(samples, samples);
  }

  // prettier-ignore
  test.each([
    [1, -23, [[-23, 20]]],
    [2, -33, [[-33, 20]]],
    [3, -23, [[-36, 10], [-23, 60], [-36, 10]]],
    [4, -23, [[-72, 10], [-36, 10], [-23, 60], [-36, 10], [-72, 10]]],
    [5, -23, [[-26, 20], [-20, 20.1], [-26, 20]]],
  ])('case %i reads %i LUFS', (_, lufs, parts) => {
    expectNear(loudnessLufs(steps(...parts)), lufs, 0.1);
  });

  test.each([
    [15, 4, 0.5, 0],
    [16, 4, 0.5, 45],
    [17, 6, 0.5, 60],
    [18, 8, 0.5, 67.5],
    [19, 4, 1.41, 45],
  ])('case %i finds the peak between the samples', (_, divisor, amplitude, degrees) => {
    const tone = sine(48_000 / divisor, amplitude, (degrees * Math.PI) / 180);
    const faded = sound(0.2, times(tone, lines([0, 0], [0.01, 1], [0.19, 1], [0.2, 0])));
    expectNear(truePeakDb(faded), 20 * Math.log10(amplitude), 0.1);
  });
});

test('one channel is as loud as it is heard, on two', () => {
  expectNear(loudnessLufs(sound(1, sine(1000, 10 ** (-23 / 20)))), -23, 0.1);
});

test('a sound under the gate, or shorter than a block, still has its loudness', () => {
  expectNear(loudnessLufs(sound(1, sine(1000, 1e-4))), -80, 0.1);
  expectNear(loudnessLufs(sound(0.1, sine(1000, 0.1))), -20, 0.1);
  expectNear(loudnessLufs(sound(1, () => 0)), -200, 0);
});

test('a surround file has no LFE in its loudness, and surrounds that weigh 1.41', () => {
  // Case 6 of EBU Tech 3341, with a loud LFE channel added.
  const tones = [-28, -28, -24, -6, -30, -30].map((db) => signal(1, sine(1000, 10 ** (db / 20))));
  expectNear(loudnessLufs(audioOf(...tones), surroundWeights(6)), -23, 0.1);
  expect(surroundWeights(4, 0x33)).toEqual([1, 1, 1.41, 1.41]);
  expect(surroundWeights(8)).toEqual([1, 1, 1, 0, 1, 1, 1.41, 1.41]);
  expect(surroundWeights(3)).toEqual([1, 1, 1]);
});
