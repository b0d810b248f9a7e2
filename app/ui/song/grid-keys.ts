import { createEffect, type Accessor } from 'solid-js';
import { arrowOf } from '../controls/panel/gestures';

const buttonsOf = (within: Element) => [
  ...within.querySelectorAll<HTMLElement>('button:not(.menu-item)'),
];

/**
 * Makes a grid of buttons one tab stop, in which the arrows, Home and End move. `shape` is read so
 * that the stop is found again whenever the buttons may have changed.
 */
export function navigateGrid(grid: HTMLElement, shape: Accessor<unknown>): void {
  let stop: HTMLElement | undefined;
  const settle = () => {
    const all = buttonsOf(grid);
    stop = all.find((button) => button === stop) ?? all[0];
    for (const button of all) button.tabIndex = button === stop ? 0 : -1;
  };
  createEffect(() => {
    shape();
    settle();
  });
  grid.addEventListener('focusin', ({ target }) => {
    stop = buttonsOf(grid).find((button) => button === target) ?? stop;
    settle();
  });
  grid.addEventListener('keydown', (event) => {
    const rows = [...grid.querySelectorAll('[role=row]')]
      .map(buttonsOf)
      .filter((row) => row.length > 0);
    const from = event.target as HTMLElement;
    const at = rows.findIndex((row) => row.includes(from));
    const [row, [dx, dy] = [0, 0]] = [rows[at], arrowOf(event)];
    if (!row || event.altKey || event.ctrlKey || event.metaKey) return;
    const distance = (button: HTMLElement) =>
      Math.abs(button.getBoundingClientRect().x - from.getBoundingClientRect().x);
    const to = dy
      ? rows[at + dy]?.toSorted((a, b) => distance(a) - distance(b))[0]
      : ({ Home: row[0], End: row.at(-1) }[event.key] ??
        (dx ? row[row.indexOf(from) + dx] : undefined));
    if (to ?? (dx || dy)) event.preventDefault();
    to?.focus();
  });
}
