import { describe, expect, test } from 'vitest';
import { mathImports } from '../../../shared/engine/player/math/imports';

const math = mathImports();
const specials = [0, -0, 1, -1, 0.5, -0.5, 2, 1e-40, 1e30, -1e30, Infinity, -Infinity, NaN];
const steps = 4000;

const linear = (from, to) =>
  Array.from({ length: steps }, (_, i) => from + ((to - from) * i) / steps);
const geometric = (from, to) => linear(Math.log(from), Math.log(to)).map(Math.exp);
const wide = [
  ...linear(-20, 20),
  ...geometric(1e-30, 1e30),
  ...geometric(1e-3, 1e6).map((x) => -x),
];

const ranges = {
  sin: wide,
  cos: wide,
  tan: wide,
  atan: wide,
  asinh: wide,
  tanh: wide,
  asin: linear(-1, 1),
  acos: linear(-1, 1),
  atanh: linear(-1, 1),
  acosh: geometric(1, 1e30),
  exp: linear(-110, 110),
  sinh: linear(-95, 95),
  cosh: linear(-95, 95),
  log: [...geometric(1e-38, 1e38), ...linear(0.5, 2)],
  log10: [...geometric(1e-38, 1e38), ...linear(0.5, 2)],
};

describe.each([
  { suffix: 'f', round: Math.fround, epsilon: 2 ** -23, least: 2 ** -149 },
  { suffix: '', round: (x) => x, epsilon: 2 ** -52, least: Number.MIN_VALUE },
])('the imports that end in "$suffix"', ({ suffix, round, epsilon, least }) => {
  const call = (name, ...args) => math[`_${name}${suffix}`](...args);

  /** The arguments at which a function is further than this many epsilons from the reference. */
  const misses = (name, reference, argumentLists, epsilons) =>
    argumentLists
      .map((args) => args.map(round))
      .filter((args) => {
        const [got, wanted] = [call(name, ...args), round(reference(...args))];
        if (Object.is(got, wanted)) return false;
        if (wanted === 0 && got === 0) return true;
        const allowed = epsilons * Math.max(epsilon * Math.abs(wanted), least);
        return !(Number.isFinite(wanted) && Math.abs(got - wanted) <= allowed);
      });
  const pairs = (xs, ys) => xs.flatMap((x) => ys.map((y) => [x, y]));
  const sparse = (values) => values.filter((_, i) => i % 97 === 0);

  test.each(Object.entries(ranges))('%s is within 2 epsilons of Math', (name, range) => {
    const argumentLists = [...range, ...specials].map((x) => [x]);
    expect(misses(name, Math[name], argumentLists, 2)).toEqual([]);
  });

  test('pow and atan2 are within 2 epsilons of Math, and fmod is exact', () => {
    const xs = [...sparse(wide), 10, ...specials];
    const ys = [...sparse(linear(-12, 12)), 3, -3, 4, 1 / 12, ...specials];
    expect(misses('pow', Math.pow, pairs([2, 10], linear(-320, 320)), 2)).toEqual([]);
    expect(misses('pow', Math.pow, pairs(xs, ys), 2)).toEqual([]);
    expect(misses('atan2', Math.atan2, pairs(xs, xs), 2)).toEqual([]);
    expect(misses('fmod', (x, y) => x % y, pairs(xs, xs), 0)).toEqual([]);
  });

  test('sin, cos and tan keep their digits where they are nearest to zero or to a pole', () => {
    const turns = [...linear(0, 4000), ...geometric(4000, 600_000).map(Math.round)];
    const angles = turns.map((quarters) => [(quarters * Math.PI) / 2]);
    for (const name of ['sin', 'cos', 'tan'])
      expect(misses(name, Math[name], angles, 2)).toEqual([]);
  });

  test('whole powers of 2 and of 10 are exact, so that int() of them is right', () => {
    const powers = (base, count) => Array.from({ length: count }, (_, n) => [base, n]);
    expect(misses('pow', Math.pow, [...powers(2, 64), ...powers(10, 11)], 0)).toEqual([]);
  });

  test('round, copysign and remainder are those of C', () => {
    const halves = [-2.5, -0.5, -0.25, 0.5 - epsilon / 4, 0.5, 2.5, Infinity, NaN];
    expect(halves.map((x) => call('round', x))).toEqual([-3, -1, -0, 0, 1, 3, Infinity, NaN]);
    expect([0, -0, 1, -1].map((y) => call('copysign', -3, y))).toEqual([3, -3, 3, -3]);
    const remainders = [1, 3, 5, 7, 5.5, -5.5, -4].map((x) => call('remainder', x, 2));
    expect(remainders).toEqual([1, -1, 1, -1, -0.5, 0.5, -0]);
    expect([0, Infinity, -2].map((y) => call('remainder', 3, y))).toEqual([NaN, 3, -1]);
  });

  test('isnan and isinf tell NaN from infinity', () => {
    const values = [1, NaN, Infinity, -Infinity];
    expect(values.map((x) => call('isnan', x))).toEqual([0, 1, 0, 0]);
    expect(values.map((x) => call('isinf', x))).toEqual([0, 0, 1, 1]);
  });
});
