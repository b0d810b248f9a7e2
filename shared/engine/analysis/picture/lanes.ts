import { letterWidth, type Colour, type Raster } from './raster';

/** The signals of one probe, which are drawn over each other on one scale. */
export interface Lane {
  title: string;
  signals: Float32Array[];
}

/** The height of a lane in a picture, with its title. */
export const laneHeight = 88;

const titleHeight = 26;
const colours: Colour[] = ['amber', 'blue', 'text', 'darkAmber'];

/**
 * For each of so many columns, the least and the greatest finite sample, and whether any other is
 * there. A column reaches to the first sample of the next, so that a drawn line has no gaps.
 */
export function toColumns(samples: Float32Array, count: number) {
  return Array.from({ length: count }, (_, column) => {
    const [from, to] = [column, column + 1].map((at) => Math.floor((at * samples.length) / count));
    const found = { low: Infinity, high: -Infinity, nonFinite: false };
    for (let i = from!; i <= to! && i < samples.length; i++) {
      const value = samples[i]!;
      if (value - value !== 0) found.nonFinite ||= i < to! || i === from;
      else [found.low, found.high] = [Math.min(found.low, value), Math.max(found.high, value)];
    }
    return found;
  });
}

/** A column of a trace. Its `low` is above its `high` if it has no finite sample. */
export type Column = ReturnType<typeof toColumns>[number];

/** The range of values that shows all of these columns. It is never empty. */
export function findScale(columns: Column[]): { low: number; high: number } {
  const low = columns.reduce((least, it) => Math.min(least, it.low), Infinity);
  const high = columns.reduce((most, it) => Math.max(most, it.high), -Infinity);
  if (low > high) return { low: -1, high: 1 };
  const margin = low === high ? Math.abs(low) || 1 : 0;
  return { low: low - margin, high: high + margin };
}

/** A value in at most six characters. */
export function shortNumber(value: number): string {
  const forms = [4, 3, 2].map((digits) => String(Number(value.toPrecision(digits))));
  return forms.find((form) => form.length <= 6) ?? value.toExponential(0).replace('+', '');
}

/** Draws a lane from `top` down. Where a signal is NaN or infinite, the lane is red. */
export function drawLane(
  raster: Raster,
  { title, signals }: Lane,
  plot: { left: number; width: number },
  top: number,
): void {
  const [y, height] = [top + titleHeight, laneHeight - titleHeight - 4];
  const traces = signals.slice(0, colours.length).map((samples) => toColumns(samples, plot.width));
  const { low, high } = findScale(traces.flat());
  const yOf = (value: number) => y + Math.round(((high - value) / (high - low)) * (height - 2));
  const hasFault = traces.some((columns) => columns.some(({ nonFinite }) => nonFinite));
  raster.text(title.slice(0, plot.width / letterWidth - 18), plot.left, top + 12, 'text');
  if (hasFault) raster.text('NaN or infinity', plot.left + plot.width, top + 12, 'red', 1);
  raster.fill(plot.left, y, plot.width, height, 'panel');
  if (low < 0 && high > 0) raster.fill(plot.left, yOf(0), plot.width, 1, 'line');
  raster.text(shortNumber(high), plot.left - 4, y + 7, 'muted', 1);
  raster.text(shortNumber(low), plot.left - 4, y + height - 8, 'muted', 1);
  for (const [at, columns] of [...traces.entries()].reverse()) {
    columns.forEach((column, x) => {
      if (column.nonFinite) raster.fill(plot.left + x, y, 1, height, 'red');
      else
        raster.fill(
          plot.left + x,
          yOf(column.high),
          1,
          yOf(column.low) - yOf(column.high) + 2,
          colours[at]!,
        );
    });
  }
}
