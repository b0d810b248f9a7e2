import fc from 'fast-check';
import { expect, test } from 'vitest';
import { controlAxis, searchMargin, reflect, type Axis } from '../../../shared/engine/search/axes';
import { Evolution } from '../../../shared/engine/search/evolution';
import { drawVariations } from '../../../shared/engine/search/variations';

const control = (more) => ({
  path: '/a',
  init: 0,
  min: 0,
  max: 1,
  step: 0,
  scale: 'linear',
  style: {},
  ...more,
});
const unit = (count: number, margin = 0): Axis[] =>
  Array.from({ length: count }, (_, i) => controlAxis(control({ path: `/${i}` }), margin));

async function minimise(count, cost, terms = {}) {
  const axes = unit(count, searchMargin);
  const params = Object.fromEntries(axes.map(({ path }) => [path, 0.5]));
  const distanceOf = (candidate) => cost(Object.values(candidate));
  const start = { params, distance: distanceOf(params) };
  const evolution = new Evolution({
    axes,
    start,
    seed: 1,
    maxEvaluations: 6000,
    enough: 1e-7,
    gentle: false,
    ...terms,
  });
  let measured = 1;
  const measure = async (candidates) => (
    (measured += candidates.length),
    candidates.map(distanceOf)
  );
  const ending = await evolution.search(measure, { tuning: null });
  await evolution.restoreUnneeded(measure);
  expect(evolution.evaluations).toBe(measured);
  return { ending, measured, found: Object.values(evolution.best.params) };
}

test('it follows a valley that lies across the axes', async () => {
  const valley = (x) =>
    (x.reduce((a, b) => a + b) - 0.7 * 8) ** 2 +
    30 * x.slice(1).reduce((sum, it, i) => sum + (it - x[i]) ** 2, 0);
  const { ending, found } = await minimise(8, valley);
  expect(ending).toBe('matched');
  for (const value of found) expect(value).toBeCloseTo(0.7, 3);
});

test('it leaves a local minimum for the global one', async () => {
  const ripples = (x) =>
    x.reduce(
      (sum, it) => sum + (it - 0.9) ** 2 + 0.1 * (1 - Math.cos(10 * Math.PI * (it - 0.9))),
      0,
    );
  for (const value of (await minimise(4, ripples)).found) expect(value).toBeCloseTo(0.9, 3);
});

test('it reaches the very ends, and puts back what made no difference', async () => {
  expect((await minimise(3, ([a, b]) => a + (1 - b))).found).toEqual([0, 1, 0.5]);
});

test('a gentle search moves one control where one will do', async () => {
  const { found } = await minimise(
    5,
    (x) => Math.max(0, Math.abs(x.reduce((a, b) => a + b) - 2.8) - 0.005),
    { gentle: true },
  );
  expect(found.filter((value) => value !== 0.5)).toHaveLength(1);
});

test('it gives up on a flat landscape', async () => {
  expect(await minimise(2, () => 1)).toMatchObject({ ending: 'settled', found: [0.5, 0.5] });
});

test.each([1, 2, 7, 24, 25, 101])('it never passes %i evaluations', async (maxEvaluations) => {
  const { measured } = await minimise(6, (x) => 1 + x[0], { maxEvaluations });
  expect(measured).toBeLessThanOrEqual(maxEvaluations);
});

test('an axis keeps to the scale, the steps and the options of its control', () => {
  expect(controlAxis(control({ min: 10, max: 1000, step: 1, scale: 'log' })).valueAt(0.5)).toBe(
    100,
  );
  const menu = controlAxis(
    control({ max: 100, style: { options: [100, 0, 3].map((value) => ({ value })) } }),
  );
  expect([0, 0.34, 0.66, 0.67, 1].map(menu.valueAt)).toEqual([0, 3, 3, 100, 100]);
  expect(menu.valueAt(menu.positionOf(3))).toBe(3);
  expect([-0.25, 1.25, 2.25].map(reflect)).toEqual([0.25, 0.75, 0.25]);
});

test('variations differ, and stay in range and within the amount', () => {
  const property = fc.property(
    fc.integer(),
    fc.double({ min: 0.01, max: 1, noNaN: true }),
    fc.constantFrom(0, 0.4, 1),
    (seed, amount, at) => {
      const values = drawVariations(unit(1), { '/0': at }, { seed, amount, count: 5 }).map(
        (it) => it['/0'],
      );
      expect(new Set(values).size).toBe(5);
      for (const value of values) {
        expect(value >= 0 && value <= 1 && Math.abs(value - at) <= amount + 1e-12).toBe(true);
      }
    },
  );
  fc.assert(property, { seed: 1 });
  const lone = [controlAxis(control({ step: 1 }))];
  expect(drawVariations(lone, { '/a': 0 }, { seed: 1, amount: 1, count: 5 })).toEqual([
    { '/a': 1 },
  ]);
});
