import type { Dynamics } from '../../../contract/tools/measure';
import { sayList } from '../../../contract/wording';
import { round } from '../audio';
import { type Chart, linearAxis } from '../picture/chart';
import { sayTime, sentence, signed } from '../words';
import type { CurveShape } from './curve';

/** How the gain follows one step of the input. */
export interface GainStep {
  ms: number;
  /** The gain in dB, by the milliseconds since it could first have moved. */
  trace: [ms: number, db: number][];
}

/** The figures of a reply, with what only its summary and its charts need. */
export interface MeasuredDynamics extends Omit<Dynamics, 'summary'> {
  shape: CurveShape | null;
  steps: { fromDb: number; toDb: number; attack: GainStep | null; release: GainStep | null } | null;
  remarks: string[];
}

/** The highest ratio that is reported. A flat curve has no finite one. */
export const highestRatio = 100;

const db = (value: number) => `${signed(value, 1)} dB`;
const sayMs = (ms: number) => (ms < 20 ? `${ms} ms` : sayTime(ms));

function sayCurve({ kind, thresholdDb, ratio, kneeDb, gainDb, curve }: MeasuredDynamics): string {
  if (kind === 'none')
    return `it has no dynamics: its gain at 1 kHz is ${db(gainDb ?? 0)} at every level`;
  const what = {
    compressor: 'a compressor',
    limiter: 'a limiter',
    expander: 'an expander',
    gate: 'a gate',
    waveshaper: 'a waveshaper, which bends the wave and has no attack or release',
    other: '',
  }[kind];
  if (thresholdDb === null) {
    const some = curve.filter(({ inDb }) => [-60, -40, -20, 0].includes(inDb));
    const gains = sayList(some.map(({ inDb, outDb }) => `${db(outDb - inDb)} at ${inDb} dB`));
    return `${what ? `it is ${what}; ` : ''}no one threshold and ratio fit its curve: the gain is ${gains}`;
  }
  const figures = [
    `a threshold of ${db(thresholdDb)}`,
    ratio !== null && `a ratio of ${ratio === highestRatio ? 'over ' : ''}${ratio}:1`,
    kneeDb !== null && (kneeDb < 1 ? 'a hard knee' : `a knee of ${kneeDb} dB`),
    gainDb !== null && Math.abs(gainDb) >= 0.1 && `a gain of ${db(gainDb)} where it does not act`,
  ];
  return `it is ${what}${kind === 'waveshaper' ? '; it has' : ' with'} ${sayList(figures.filter((it) => it !== false))}`;
}

function sayLowerPart({ shape, kind }: MeasuredDynamics): string {
  if (!shape || kind === 'other') return '';
  const { upper, lower, opensAtDb, rangeDb } = shape;
  const range = rangeDb === null ? '' : `takes off at most ${round(rangeDb, 1)} dB`;
  if (!upper) return range && `it ${range}`;
  const also =
    opensAtDb !== null
      ? `gates under ${db(opensAtDb)}`
      : lower && `expands by ${round(lower.slope, 1)}:1 under ${db(lower.thresholdDb)}`;
  return also ? `it also ${also}${range && `, and there ${range}`}` : '';
}

function sayTimes({ steps, attackMs, releaseMs }: MeasuredDynamics): string {
  const times = [
    attackMs !== null && `the attack takes ${sayMs(attackMs)}`,
    releaseMs !== null && `the release ${attackMs === null ? 'takes ' : ''}${sayMs(releaseMs)}`,
  ].filter((it) => it !== false);
  return steps && times.length > 0
    ? `between inputs of ${round(steps.fromDb)} and ${round(steps.toDb)} dB, ${sayList(times)}`
    : '';
}

function sayCeiling({ ceilingDbTp, curve }: MeasuredDynamics): string {
  if (ceilingDbTp === null) return '';
  return `a steady sine is held to ${db(curve.at(-1)!.outDb)}, and sudden or high tones reach ${db(ceilingDbTp)}TP`;
}

/** The dynamics in a few sentences. */
export function describeDynamics(measured: MeasuredDynamics): string {
  const parts = measured.curve.length > 0 ? [sayCurve, sayLowerPart, sayTimes, sayCeiling] : [];
  return [
    ...parts
      .map((say) => say(measured))
      .filter(Boolean)
      .map(sentence),
    ...measured.remarks,
  ].join(' ');
}

function chartStep(title: string, { trace }: GainStep): Chart {
  const levels = trace.map(([, level]) => level);
  const top = Math.max(...levels);
  const span = Math.max(1, Math.min(60, top - Math.min(...levels)));
  const step = [1, 2, 3, 6, 12, 24].find((it) => span <= 3 * it)!;
  const first = step * Math.ceil(top / step - 0.02);
  const ticks = Array.from(
    { length: 1 + Math.ceil((first - top + span) / step - 0.02) },
    (_, i) => first - i * step + 0,
  );
  return {
    title,
    x: linearAxis(0, trace.at(-1)![0], 'ms'),
    ticks,
    lines: [{ colour: 'blue', points: trace }],
    height: 0.5,
  };
}

/** The curve beside the line of no change, then the gain after the step up and the step down. */
export function chartDynamics({ curve, steps, kind }: MeasuredDynamics): Chart[] {
  if (curve.length === 0) return [];
  const [from, to] = [curve[0]!.inDb, curve.at(-1)!.inDb];
  const top = 20 * Math.ceil(Math.max(0, ...curve.map(({ outDb }) => outDb)) / 20);
  const levels: Chart = {
    title: 'Output peak by input peak, dB',
    x: linearAxis(from, to, 'dB'),
    ticks: Array.from({ length: 1 + (top - from) / 20 }, (_, i) => top - 20 * i),
    lines: [
      {
        label: 'unchanged',
        colour: 'muted',
        points: [from, Math.min(top, to)].map((it) => [it, it]),
      },
      { label: 'patch', colour: 'amber', points: curve.map(({ inDb, outDb }) => [inDb, outDb]) },
    ],
    height: 1.4,
  };
  const { attack, release } = (kind !== 'waveshaper' && steps) || {};
  return [
    levels,
    ...(attack ? [chartStep('Gain in the attack, dB', attack)] : []),
    ...(release ? [chartStep('Gain in the release, dB', release)] : []),
  ];
}
