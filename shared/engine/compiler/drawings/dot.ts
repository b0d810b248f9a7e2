import { sayCount, sayList } from '../../../contract/wording';
import type { Loop } from './loops';
import type { Part } from './parts';
import type { Signal } from './signals';

const styles = {
  port: 'shape=ellipse, fillcolor="#c9e7d2"',
  control: 'fillcolor="#fde3b8"',
  delay: 'fillcolor="#e4d7f5"',
};
const kindStyles: Partial<Record<Signal['kind'], string>> = {
  input: styles.port,
  output: styles.port,
  control: styles.control,
  meter: styles.control,
  delay: styles.delay,
};

/** A DOT string of some lines. Graphviz reads entities in labels, so an ampersand is escaped too. */
function quote(...lines: (string | false | undefined)[]): string {
  const escape = (line: string) =>
    line.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;').replace(/\s/g, ' ');
  return `"${lines.flatMap((line) => (line ? [escape(line)] : [])).join('\\n')}"`;
}

function withAttributes(subject: string, ...attributes: (string | false | undefined)[]): string {
  const given = attributes.filter(Boolean);
  return `${subject}${given.length > 0 ? ` [${given.join(', ')}]` : ''};`;
}

const node = (id: string, label: string, ...attributes: (string | undefined)[]) =>
  withAttributes(quote(id), `label=${label}`, ...attributes);
const edge = (from: string, to: string, fedBack = false, letter = '') =>
  withAttributes(
    `${quote(from)} -> ${quote(to)}`,
    letter && `headlabel=${letter}`,
    fedBack && 'style=dashed, constraint=false',
  );

function digraph(name: string, direction: 'LR' | 'TB', lines: string[]): string {
  return `digraph ${name} {
  graph [rankdir=${direction}, nodesep=0.15, ranksep=0.35, nslimit=2, mclimit=0.3];
  node [shape=box, style="rounded,filled", fillcolor="#e3ecf7", color="#8796a8", fontname=Helvetica, fontsize=11, width=0.3, height=0.3];
  edge [color="#66758a", arrowsize=0.6, labeldistance=1.8, labelangle=15, fontname=Helvetica, fontsize=9];
${lines.map((line) => `  ${line}\n`).join('')}}
`;
}

const nameOf = ({ markers }: Signal) =>
  (markers.find(({ kind }) => kind === 'definition') ?? markers[0])?.name;

/** Draws some operations. What else they read is drawn as a port, by its name. */
export function drawOperations(signals: Iterable<Signal>, direction: 'LR' | 'TB'): string {
  const drawn = new Set(signals);
  const ports = new Set<Signal>();
  const lines = [...drawn].flatMap((signal) => {
    const name = signal.kind !== 'input' && nameOf(signal);
    for (const operand of signal.operands)
      if (!drawn.has(operand.signal)) ports.add(operand.signal);
    return [
      node(signal.id, quote(name && `${name} =`, signal.label), kindStyles[signal.kind]),
      ...signal.operands.map((it) => edge(it.signal.id, signal.id, it.fedBack, it.letter)),
    ];
  });
  for (const port of ports) {
    const isControl = port.kind === 'control';
    const name = isControl || port.kind === 'input' ? port.label : nameOf(port);
    lines.push(node(port.id, quote(name), isControl ? styles.control : styles.port));
  }
  return digraph('signals', direction, lines);
}

const controlsInLine = 3;
const mostControls = 9;

/** Draws the parts, each with the controls that it reads. A part's node has its id. */
export function drawParts(parts: Part[]): string {
  const lines = parts.flatMap(({ id, name, call, marker, reads, sources }) => {
    const inputs = [...sources].filter(({ kind }) => kind === 'input');
    const controls = [...new Set([...sources].flatMap(({ widget }) => widget ?? []))];
    const shown = controls.slice(0, mostControls).map((label) => `“${label}”`);
    if (controls.length > mostControls) shown.push(`and ${controls.length - mostControls} more`);
    const rows = shown.flatMap((_, at) =>
      at % controlsInLine === 0 ? [shown.slice(at, at + controlsInLine).join(' ')] : [],
    );
    return [
      node(
        id,
        quote(name, call, ...rows),
        `id=${quote(id)}`,
        marker ? undefined : 'fillcolor="#c9e7d2"',
      ),
      ...inputs.flatMap((it) => [node(it.id, quote(it.label), styles.port), edge(it.id, id)]),
      ...[...reads].map(([other, fedBack]) => edge(other.id, id, fedBack)),
    ];
  });
  return digraph('signals', 'TB', [...new Set(lines)]);
}

const loopStyles = { feedback: styles.delay, output: 'fillcolor="#c9e7d2"' } as Partial<
  Record<Loop['reason'], string>
>;

/** Draws the loops, with an arrow to each from those that it waits for. */
export function drawLoops(loops: Loop[]): string {
  const lines = loops.flatMap(({ id, names, reason, operations, waitsFor }) => [
    node(
      id,
      quote(`${id}: ${sayList(names, 3)}`, `${reason}, ${sayCount(operations, 'operation')}`),
      loopStyles[reason],
    ),
    ...[...waitsFor].map((other) => edge(other.id, id)),
  ]);
  return digraph('loopgraph', 'TB', lines);
}
