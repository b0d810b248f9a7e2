import { expect, test } from 'vitest';
import { audioMetrics } from '../../../shared/engine/analysis/metrics';
import { audioMetrics as schema } from '../../../shared/contract/tools/metrics';
import { expectNear } from '../../support/near';
import { harmonics, lines, mix, noise, sine, sound, times } from './signals';

test('finds the phases of a linear attack and an exponential release', () => {
  const level = (t) => (t < 0.2 ? t / 0.2 : t < 1 ? 1 : 10 ** (-3 * (t - 1)));
  const { envelope } = audioMetrics(sound(2, times(sine(1500), level)));
  expectNear(envelope.attackMs, 160, 6);
  expectNear(envelope.sustainStartMs, 180, 6);
  expectNear(envelope.sustainEndMs, 1100, 6);
  expectNear(envelope.releaseMs, 233, 6);
  expectNear(envelope.decaySlopeDbPerS, -60, 0.5);
});

test('gives the levels of harmonics, even over a short sustain', () => {
  for (const seconds of [0.15, 1]) {
    const { sustain } = audioMetrics(sound(seconds, harmonics(233.3, [0.05, 0.5, 0.25, 0.005])), {
      nHarm: 4,
    });
    expectNear(sustain.f0Hz, 233.3, 0.1);
    [-20, 0, -6, -40].forEach((db, k) => expectNear(sustain.harmonicsDb[k], db, 0.3));
  }
});

test('gives the ratio of harmonics to noise', () => {
  // Noise of power 0.01 / 3 is spread over 24 kHz, of which 40 bands of 20 Hz are read.
  const wanted = 10 * Math.log10(0.125 / ((0.01 / 3) * (800 / 24_000)));
  expectNear(audioMetrics(sound(2, mix(sine(300), noise(0.1)))).sustain.hnrDb, wanted, 0.5);
});

test('tells a deep tremolo from a shallow one, which have the same share', () => {
  for (const depth of [0.03, 0.3]) {
    const { sustain } = audioMetrics(
      sound(
        2,
        times(
          sine(1500),
          mix(() => 1, sine(10, depth)),
        ),
      ),
    );
    expectNear(sustain.roughnessDb['5-20Hz'], 0, 0.5);
    expectNear(sustain.modulationDepthDb['5-20Hz'], 20 * Math.log10(depth), 0.3);
  }
});

test.each([
  ['noise', noise(), /no pitch/],
  ['silence', () => 0, /Silence/],
  ['a tone above the range', sine(3000), /3000 Hz, is outside/],
  ['a tone below the range', sine(41.2), /41.2 Hz, is outside/],
  ['a chord', mix(sine(261.63), sine(329.63), sine(392)), /chord \(C4, E4, G4\)/],
])('%s has an f0 of 0, and a note that says why', (_, at, note) => {
  const { sustain } = audioMetrics(sound(1, at));
  expect(sustain).toMatchObject({ f0Hz: 0, f0Confidence: 0, harmonicsDb: [] });
  expect(sustain.note).toMatch(note);
});

test('heeds its options, and says which have no effect', () => {
  const options = { fmax: 4000, plateauCapS: 0.5, plateauFrac: 0.5, roughnessBands: [[2, 8]] };
  const { sustain, warnings } = audioMetrics(sound(1, sine(3000)), options);
  expect(sustain).toMatchObject({ f0Hz: 3000, durationMs: 500 });
  expect(Object.keys(sustain.roughnessDb)).toEqual(['2-8Hz']);
  expect(warnings).toEqual(['plateauFrac is accepted and has no effect.']);
  expect(() => audioMetrics(sound(1, sine(440)), { fmin: 3000 })).toThrow(/not below fmax/);
});

test.each([1, 3, 255, 600, 9000])('is valid for %i frames of anything', (frames) => {
  const signals = [() => 0, () => 1, () => NaN, sine(440, 3e38), noise(), lines([0, 1], [1e-4, 0])];
  for (const at of signals) {
    expect(schema.safeParse(audioMetrics(sound(frames / 48_000, at))).error).toBeUndefined();
  }
});
