import { expect, test } from 'vitest';
import { transform } from '../../../shared/engine/analysis/fft';
import { convolve, correlateLags } from '../../../shared/engine/analysis/simd/short-filters';

const wave = (length) => Float32Array.from({ length }, (_, i) => Math.sin(i * i + 1));
const sumOver = (count, term) =>
  Array.from({ length: count }, (_, i) => term(i)).reduce((a, b) => a + b);

test.each([4, 8, 16, 32, 512, 1024, 2 ** 19])(
  'a transform of %d values is the Fourier sum',
  (size) => {
    const values = wave(Math.min(size - 1, 700));
    const bins = transform(values, size);
    for (const bin of [0, 1, size / 4 - 1, size / 4, size / 4 + 1, size / 2 - 1, size / 2]) {
      const part = (turn) =>
        sumOver(values.length, (i) => values[i] * turn((-2 * Math.PI * bin * i) / size));
      expect(bins[2 * bin]).toBeCloseTo(part(Math.cos), 9);
      expect(bins[2 * bin + 1]).toBeCloseTo(part(Math.sin), 9);
    }
  },
);

test.each([1, 13, 1024, 2500])('short filters give the plain sums over %d samples', (length) => {
  const [samples, taps] = [wave(length), Float64Array.from(wave(13))];
  const before = (i, lag) => samples[i - lag] ?? 0;
  correlateLags(samples, 12).forEach((sum, lag) =>
    expect(sum).toBeCloseTo(
      sumOver(length, (i) => samples[i] * before(i, lag)),
      9,
    ),
  );
  const wanted = samples.map((_, i) => sumOver(13, (lag) => taps[lag] * before(i, lag)));
  expect(convolve(samples, taps)).toEqual(wanted);
});
