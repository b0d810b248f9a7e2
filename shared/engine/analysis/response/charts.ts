import type { ResponsePoint } from '../../../contract/tools/measure';
import { type Chart, frequencyAxis } from '../picture/chart';
import type { MeasuredResponse } from './describe';

/** Round levels, from the top down, that span a curve to at most 72 dB under its peak. */
function gainTicks(curve: ResponsePoint[]): number[] {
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

type Charted = Pick<
  MeasuredResponse,
  'curve' | 'rt60S' | 'rt60ByOctave' | 'latencySamples' | 'aliasing'
>;

/** The gain, and then the phase or, for a reverb, whose phase says nothing, its time. */
function chartLinearPart({ curve, rt60S, rt60ByOctave, latencySamples }: Charted): Chart[] {
  const gain: Chart = {
    title: 'Gain, dB',
    x: frequencyAxis,
    ticks: gainTicks(curve),
    lines: [{ colour: 'amber', points: curve.map(({ hz, gainDb }) => [hz, gainDb]) }],
  };
  const lower = { x: frequencyAxis, height: 0.58 };
  if (rt60S === null) {
    const title = `Angle of phase, degrees${latencySamples ? ', without the latency' : ''}`;
    const points = curve.map(({ hz, phaseDeg }): [number, number] => [hz, phaseDeg]);
    const ticks = [180, 90, 0, -90, -180];
    return [gain, { ...lower, title, ticks, lines: [{ colour: 'blue', points, gap: 180 }] }];
  }
  const longest = Math.ceil(Math.max(...rt60ByOctave.map((it) => it.rt60S)) * 1.05);
  const points = rt60ByOctave.map((it): [number, number] => [it.hz, it.rt60S]);
  const ticks = [longest, longest / 2, 0];
  return [gain, { ...lower, title: 'RT60, seconds', ticks, lines: [{ colour: 'blue', points }] }];
}

/** Those two charts and, for a nonlinear patch, its aliasing by the frequency of the input. */
export function chartResponse(measured: Charted): Chart[] {
  const charts = chartLinearPart(measured);
  if (!measured.aliasing) return charts;
  const points = measured.aliasing.map((it): [number, number] => [it.hz, it.aliasDb]);
  const lines: Chart['lines'] = [
    { colour: 'red', points },
    { colour: 'red', points, dots: true },
  ];
  const title = 'Aliasing of a sine, dB';
  return [
    ...charts,
    { title, x: frequencyAxis, ticks: [0, -30, -60, -90, -120], lines, height: 0.58 },
  ];
}
