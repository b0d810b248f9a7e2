import type { ScannedNote } from '../../../contract/tools/measure';
import { noteName } from '../notes';
import { type Axis, type Chart, type Line, ticksAround } from '../picture/chart';
import { type JudgedKeyboard, distinct } from './judge';

/** From the hardest velocity down. Those past the last colour are left out, from the middle. */
const colours = ['amber', 'blue', 'text', 'muted'] as const;

function keyAxis(keys: number[]): Axis {
  const [from, to] = [keys[0]! - 0.5, keys.at(-1)! + 0.5];
  const every = [1, 2, 3, 6, 12].find((step) => to - from <= 10 * step) ?? 12;
  const first = every * Math.ceil(from / every);
  const length = 1 + Math.floor((to - first) / every);
  const ticks = Array.from({ length }, (_, i) => first + i * every);
  return { from, to, unit: 'key', ticks: ticks.map((key) => [key, noteName(key)]) };
}

/** Tuning, loudness and length by key, with a line for each velocity and red dots where notes fail. */
export function chartKeyboard(judged: JudgedKeyboard): Chart[] {
  const { notes, failures, transposeCents, toleranceCents, isKit, isDrum } = judged;
  if (notes.length === 0) return [];
  const x = keyAxis(distinct(notes.map(({ note }) => note)));
  const all = distinct(notes.map(({ velocity }) => velocity)).sort((a, b) => b - a);
  const velocities = all.toSpliced(colours.length - 1, Math.max(0, all.length - colours.length));

  type Figure = (note: ScannedNote) => number | null;
  const pointsOf = (some: ScannedNote[], figure: Figure, otherwise: number | null = null) =>
    some.flatMap((it): Line['points'] => {
      const value = figure(it) ?? otherwise;
      return value === null ? [] : [[it.note, value]];
    });
  const linesOf = (figure: Figure): Line[] =>
    velocities.flatMap((velocity, at) => {
      const points = pointsOf(
        notes.filter((it) => it.velocity === velocity),
        figure,
      );
      const label = all.length > 1 && { label: `${at === 0 ? 'velocity ' : ''}${velocity}` };
      return { ...label, colour: colours[at]!, points, dots: isKit || points.length < 2 };
    });
  const marksOf = (isTuning: boolean, figure: Figure, otherwise?: number): Line[] => {
    const found = failures.filter(({ kind }) => (kind === 'out_of_tune') === isTuning);
    const failing = notes.filter((it) =>
      found.some(({ note, velocity }) => note === it.note && velocity === it.velocity),
    );
    const points = pointsOf(failing, figure, otherwise);
    const label = isTuning ? 'out of tune' : 'fails';
    return points.length > 0 ? [{ label, colour: 'red', dots: true, points }] : [];
  };
  const valuesOf = (figure: Figure) => notes.flatMap((it) => figure(it) ?? []);

  const off: Figure = ({ cents }) =>
    cents === null || isKit || isDrum ? null : cents - transposeCents;
  const level: Figure = ({ loudnessLufs }) => loudnessLufs;
  const seconds: Figure = ({ lengthMs }) => lengthMs && lengthMs / 1000;
  const [offs, levels] = [valuesOf(off), valuesOf(level)];
  // One wild note lies at the edge, and leaves the others readable.
  const reach = Math.min(100, Math.max(1.5 * toleranceCents, ...offs.map(Math.abs)));
  const [soft, loud] = levels.length > 0 ? [Math.min(...levels), Math.max(...levels)] : [-60, 0];
  const levelTicks = ticksAround(Math.min(soft, loud - 6), loud);
  const charts: (Chart | false)[] = [
    offs.length > 0 && {
      title: 'Tuning, cents',
      x,
      ticks: ticksAround(-reach, reach),
      lines: [...linesOf(off), ...marksOf(true, off)],
    },
    {
      title: 'Loudness, LUFS',
      x,
      ticks: levelTicks,
      lines: [...linesOf(level), ...marksOf(false, level, levelTicks.at(-1))],
      height: 0.8,
    },
    levels.length > 0 && {
      title: 'Length, seconds',
      x,
      ticks: ticksAround(0, Math.max(...valuesOf(seconds))),
      lines: linesOf(seconds),
      height: 0.6,
    },
  ];
  return charts.filter((chart) => chart !== false);
}
