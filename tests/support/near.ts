import { expect } from 'vitest';

/** Holds a number to within a tolerance, and lets the test go on to its other figures. */
export function expectNear(actual, wanted, tolerance, what = 'the value') {
  const message = `${what} is ${actual}, and should be ${wanted} ± ${tolerance}`;
  const isNear = typeof actual === 'number' && Math.abs(actual - wanted) <= tolerance + 1e-9;
  expect.soft(isNear, message).toBe(true);
}
