// Line charts as plain data, so that a PNG and the studio show the same one.
import { clamp, round } from '../audio';
import { type Colour, letterWidth, Raster } from './raster';

/** A chart's horizontal axis. */
export interface Axis {
  from: number;
  to: number;
  log?: boolean;
  ticks: [value: number, label: string][];
  unit: string;
}

/** One series of a chart. */
export interface Line {
  /** Its name in the legend, if it needs one. */
  label?: string;
  colour: Extract<Colour, 'amber' | 'blue' | 'red' | 'muted' | 'text'>;
  points: [x: number, y: number][];
  /** No line joins points whose values are further apart than this. */
  gap?: number;
  /** Still shows where a later line lies on it. */
  wide?: boolean;
  /** Marks each point, and joins none. */
  dots?: boolean;
}

/** A chart. Values beyond its first and last tick are drawn at its edge. */
export interface Chart {
  title: string;
  x: Axis;
  /** The levels of its grid, from the top down. */
  ticks: number[];
  lines: Line[];
  /** Against the other charts of a picture; 1 by default. */
  height?: number;
}

/** The audible range, by ratios. */
export const frequencyAxis: Axis = {
  from: 20,
  to: 20_000,
  log: true,
  ticks: [20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000].map((hz) => [
    hz,
    hz < 1000 ? `${hz}` : `${hz / 1000}k`,
  ]),
  unit: 'Hz',
};

/** The smallest round step that divides a span into at most this many parts. */
function roundStep(span: number, parts: number): number {
  const decade = 10 ** Math.floor(Math.log10(span / parts));
  return decade * [1, 2, 5, 10].find((times) => parts * times * decade >= span)!;
}

/** A few round levels, from the top down, that take in a range. */
export function ticksAround(low: number, high: number): number[] {
  const step = roundStep(high - low, 4);
  const [top, bottom] = [Math.ceil(high / step), Math.floor(low / step)];
  return Array.from({ length: 1 + top - bottom }, (_, i) => round((top - i) * step, 9));
}

/** An axis with up to nine ticks at round values. */
export function linearAxis(from: number, to: number, unit: string): Axis {
  const step = roundStep(to - from, 8);
  const first = Math.ceil(from / step);
  const length = Math.floor(to / step + 1e-9) - first + 1;
  const values = Array.from({ length }, (_, i) => round((first + i) * step, 9));
  return { from, to, unit, ticks: values.map((value) => [value, `${value}`]) };
}

/** Where a value lies on an axis, from 0 at the left to 1. */
export const shareAcross = ({ from, to, log }: Axis, x: number): number =>
  clamp(log ? Math.log(x / from) / Math.log(to / from) : (x - from) / (to - from), 0, 1);

/** Where a value lies on a chart, from 0 at the top to 1. */
export const shareDown = ({ ticks }: Pick<Chart, 'ticks'>, y: number): number =>
  clamp((ticks[0]! - y) / (ticks[0]! - ticks.at(-1)!), 0, 1);

/** The point that a line is drawn from to reach this one; itself where none joins it. */
export function previousPoint({ points, gap = Infinity, dots }: Line, index: number) {
  const [point, before] = [points[index]!, points[index - 1]];
  return before && !dots && Math.abs(point[1] - before[1]) <= gap ? before : point;
}

const [left, width] = [76, 790];
/** The room for a chart's title, and for the labels of its axis. */
const [above, below] = [34, 28];

/** Draws a chart whose grid starts at `top`, with its title over that and its axis under it. */
function drawChart(raster: Raster, chart: Chart, top: number, height: number): void {
  const place = ([x, y]: [number, number]) =>
    [left + width * shareAcross(chart.x, x), top + height * shareDown(chart, y)] as const;
  raster.text(
    chart.title,
    left,
    top - 14,
    chart.lines.length === 1 ? chart.lines[0]!.colour : 'text',
  );
  let legendEnd = left + width;
  for (const { label, colour } of chart.lines.toReversed()) {
    if (label === undefined) continue;
    raster.text(label, legendEnd, top - 14, colour, 1);
    legendEnd -= (label.length + 2) * letterWidth;
  }

  raster.fill(left, top, width, height, 'panel');
  for (const [value, label] of chart.x.ticks) {
    const [x] = place([value, 0]);
    raster.fill(x, top, 1, height, 'line');
    raster.text(label, x, top + height + 17, 'muted', 0.5);
  }
  raster.text(chart.x.unit, 10, top + height + 17, 'text');
  for (const tick of chart.ticks) {
    const [, y] = place([chart.x.from, tick]);
    raster.fill(left, y, width, 1, 'line');
    raster.text(`${tick}`, left - 8, y, 'muted', 1);
  }

  for (const line of chart.lines) {
    const size = line.dots || line.wide ? 7 : 3;
    line.points.forEach((point, index) => {
      const [[x, y], [fromX, fromY]] = [place(point), place(previousPoint(line, index))];
      const steps = Math.max(1, Math.ceil(Math.hypot(x - fromX, y - fromY)));
      for (let step = 0; step < steps; step++) {
        const [dx, dy] = [((fromX - x) * step) / steps, ((fromY - y) * step) / steps];
        raster.fill(x + dx - (size >> 1), y + dy - (size >> 1), size, size, line.colour);
      }
    });
  }
}

/** A PNG of charts, one under the other. */
export function drawCharts(charts: Chart[], pictureHeight = 500): Uint8Array<ArrayBuffer> {
  const raster = new Raster(900, pictureHeight);
  const room = pictureHeight - 4 - charts.length * (above + below);
  const total = charts.reduce((sum, { height = 1 }) => sum + height, 0);
  let top = above;
  for (const chart of charts) {
    const height = Math.round((room * (chart.height ?? 1)) / total);
    drawChart(raster, chart, top, height);
    top += height + below + above;
  }
  return raster.png();
}
