import { expect, test } from 'vitest';
import { Cell, until } from '../../shared/contract/cell';

test('a cell announces changes only, and only to those still subscribed', () => {
  const cell = new Cell(0);
  const seen: number[] = [];
  const stop = cell.subscribe((value) => seen.push(value));
  [1, 1, 2].forEach((value) => cell.set(value));
  stop();
  cell.set(3);
  expect(seen).toEqual([1, 2]);
});

test('until takes the present value, waits for a later one, and can be aborted', async () => {
  const cell = new Cell(1);
  await expect(until(cell, (value) => value === 1)).resolves.toBe(1);

  const later = until(cell, (value) => value > 2);
  [2, 3].forEach((value) => cell.set(value));
  await expect(later).resolves.toBe(3);

  const controller = new AbortController();
  const never = until(cell, () => false, controller.signal);
  controller.abort(new Error('enough'));
  await expect(never).rejects.toThrow('enough');
});
