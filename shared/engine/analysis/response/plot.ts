import type { ResponsePoint } from '../../../contract/tools/measure';
import { type Colour, Raster } from '../picture/raster';
import type { MeasuredResponse } from './describe';

const [width, plotHeight] = [900, 500];
const plot = { left: 76, width: 790 };
export const hzTicks = [20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 20_000];

const hzLabel = (hz: number): string => (hz < 1000 ? `${hz}` : `${hz / 1000}k`);

/** Round levels, from the top down, that span a curve to at most 72 dB under its peak. */
export function gainTicks(curve: ResponsePoint[]): number[] {
  const gains = curve.map(({ gainDb }) => gainDb);
  const most = Math.max(...gains);
  const least = Math.max(most - 72, Math.min(...gains));
  const step = [3, 6, 12].find((it) => most - least <= 4 * it) ?? 12;
  const top = step * Math.ceil((most + 0.5) / step);
  return Array.from(
    { length: 1 + Math.max(2, Math.ceil((top - least + 0.5) / step)) },
    (_, i) => top - i * step,
  );
}

interface Panel {
  title: string;
  top: number;
  height: number;
  /** From the top down. */
  ticks: number[];
  colour: Colour;
  values: [hz: number, value: number][];
  /** No line joins values further apart than this. */
  gap?: number;
}

const xOf = (hz: number) => plot.left + (plot.width * Math.log10(hz / 20)) / 3;

function draw(
  raster: Raster,
  { title, top, height, ticks, colour, values, gap = Infinity }: Panel,
) {
  const [high, low] = [ticks[0]!, ticks.at(-1)!];
  const yOf = (value: number) => top + (height * (high - Math.max(low, value))) / (high - low);
  raster.text(title, plot.left, top - 14, colour);
  raster.fill(plot.left, top, plot.width, height, 'panel');
  for (const hz of hzTicks) raster.fill(xOf(hz), top, 1, height, 'line');
  for (const tick of ticks) {
    raster.fill(plot.left, yOf(tick), plot.width, 1, 'line');
    raster.text(`${tick}`, plot.left - 8, yOf(tick), 'muted', 1);
  }
  values.forEach(([hz, value], i) => {
    const [nextHz, next] = values[i + 1] ?? [hz, value];
    const [x, y] = [xOf(hz), yOf(value)];
    const [dx, dy] = Math.abs(next - value) > gap ? [0, 0] : [xOf(nextHz) - x, yOf(next) - y];
    const dots = Math.max(1, Math.ceil(Math.hypot(dx, dy)));
    for (let dot = 0; dot < dots; dot++) {
      raster.fill(x + (dx * dot) / dots - 1, y + (dy * dot) / dots - 1, 3, 3, colour);
    }
  });
}

/** A PNG of the gain over the phase or, for a reverb, whose phase says nothing, over its time. */
export function drawResponse({ curve, rt60S, rt60ByOctave, latencySamples }: MeasuredResponse) {
  const raster = new Raster(width, plotHeight);
  draw(raster, {
    title: 'Gain, dB',
    top: 34,
    height: 250,
    ticks: gainTicks(curve),
    colour: 'amber',
    values: curve.map(({ hz, gainDb }) => [hz, gainDb]),
  });
  const lower = { top: 326, height: 140, colour: 'blue' } as const;
  const longest = Math.ceil(Math.max(...rt60ByOctave.map((it) => it.rt60S)) * 1.05);
  draw(
    raster,
    rt60S === null
      ? {
          ...lower,
          title: `Angle of phase, degrees${latencySamples ? ', without the latency' : ''}`,
          ticks: [180, 90, 0, -90, -180],
          values: curve.map(({ hz, phaseDeg }) => [hz, phaseDeg]),
          gap: 180,
        }
      : {
          ...lower,
          title: 'RT60, seconds',
          ticks: [longest, longest / 2, 0],
          values: rt60ByOctave.map(({ hz, rt60S }) => [hz, rt60S]),
        },
  );
  for (const hz of hzTicks) raster.text(hzLabel(hz), xOf(hz), plotHeight - 16, 'muted', 0.5);
  raster.text('Hz', 20, plotHeight - 16, 'text');
  return raster.png();
}
