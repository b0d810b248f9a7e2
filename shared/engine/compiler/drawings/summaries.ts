import { sayCount, sayList } from '../../../contract/wording';
import type { Loop } from './loops';
import type { Part } from './parts';
import type { Signal } from './signals';

/** The most that a summary takes of a reply: about 2,000 tokens. */
const summaryChars = 6000;
const mostNamed = 8;

/** A heading, and as many lines as fit. */
export function fitLines(heading: string, lines: string[], noun: string): string {
  let room = summaryChars - heading.length - 60;
  const kept = lines
    .map((line) => line.slice(0, 400))
    .filter((line) => (room -= line.length + 1) >= 0);
  const rest = lines.length - kept.length;
  return [
    heading,
    ...kept,
    ...(rest > 0 ? [`${sayCount(rest, `more ${noun}`)} did not fit.`] : []),
  ].join('\n');
}

const distinct = (names: string[]) => sayList([...new Set(names)], mostNamed);

function countWork(signals: Iterable<Signal>): string {
  const all = [...signals].filter(({ kind }) => !/^(?:input|output|control)$/.test(kind));
  const delays = all.filter(({ kind }) => kind === 'delay').length;
  const recursions = new Set(all.flatMap(({ recursion }) => recursion ?? [])).size;
  return [
    sayCount(all.length, 'operation'),
    delays > 0 && sayCount(delays, 'delay'),
    recursions > 0 && sayCount(recursions, 'recursion'),
  ]
    .filter(Boolean)
    .join(', ');
}

/** What each named part reads, from the outputs back, so that what is left out lies furthest from them. */
export function summarizeParts(entry: string, signals: Signal[], parts: Part[]): string {
  const lines = parts.toReversed().map(({ name, call, marker, reads, sources, operations }) => {
    const read = [
      ...[...reads].map(([other, fedBack]) => (fedBack ? `${other.name} (fed back)` : other.name)),
      ...[...sources].map(({ widget, label }) => (widget === undefined ? label : `"${widget}"`)),
    ];
    const where = marker ? ` (${call ? `${call}, ` : ''}${marker.file}:${marker.line})` : '';
    return `${name}${where}${read.length > 0 ? ` <- ${distinct(read)}` : ''}; ${countWork(operations)}`;
  });
  const heading = `${entry} has ${countWork(signals)}. From the outputs back, each name reads the signals and "controls" after its arrow.`;
  return fitLines(heading, lines, 'name');
}

/** The loops by what they compute, the most work first. */
export function summarizeLoops(entry: string, loops: Loop[]): string {
  const depths = new Map<Loop, number>();
  const byName = new Map<string, Loop[]>();
  for (const loop of loops) {
    depths.set(loop, 1 + Math.max(0, ...[...loop.waitsFor].map((it) => depths.get(it) ?? 0)));
    const name = sayList(loop.names, 3);
    byName.set(name, [...(byName.get(name) ?? []), loop]);
  }
  const work = (some: Loop[]) => some.reduce((sum, { operations }) => sum + operations, 0);
  const countFeedback = (some: Loop[]) =>
    `${sayCount(some.length, 'loop')}, ${some.filter(({ reason }) => reason === 'feedback').length} with feedback`;
  const lines = [...byName]
    .sort(([, a], [, b]) => work(b) - work(a))
    .map(([name, some]) => {
      const awaited = some.flatMap(({ waitsFor }) =>
        [...waitsFor].filter((it) => !some.includes(it)),
      );
      const waits =
        awaited.length > 0 ? `; waits for ${distinct(awaited.flatMap(({ names }) => names))}` : '';
      return `${name}: ${countFeedback(some)}, ${sayCount(work(some), 'operation')} a sample${waits}`;
    });
  const longest = [...depths.values()].reduce((a, b) => Math.max(a, b), 0);
  const heading = `Vectorised, ${entry} has ${countFeedback(loops)}. Those run one sample at a time. The longest chain has ${sayCount(longest, 'loop')}.`;
  return fitLines(heading, lines, 'name');
}
