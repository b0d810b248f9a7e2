import { asWritten } from '../syntax/printed';
import { markerIndex, type Marker } from './markers';

/** One operation of a patch, as Faust has simplified it. */
export interface Signal {
  id: string;
  kind: 'input' | 'output' | 'control' | 'meter' | 'delay' | 'fill' | 'operation';
  /** Such as `+`, `a-b` or `hslider("gain",…)`. */
  label: string;
  /** A control's or a meter's own label. */
  widget?: string;
  operands: Operand[];
  /** The source's names for it, the innermost first. */
  markers: Marker[];
  /** The signals that one `~` or `letrec` feeds back together with it. */
  recursion?: string;
}

interface Operand {
  signal: Signal;
  /** What stands for it in the label, where the order matters. */
  letter: string;
  /** It comes round a feedback loop. */
  fedBack: boolean;
}

/** A string, which is left alone, or a reference to another signal or to an input. */
const references = /"[^"]*"|\bID_\d+|\bIN\[\d+\]/g;

const plainNames = new Map([
  ['sigRDTbl', 'rdtable'],
  ['WRTbl2p', 'table'],
  ['sigWRTbl4p', 'rwtable'],
  ['sigGen', 'fill'],
  ['fSamplingFreq', 'SR'],
]);

const kinds: [RegExp, Signal['kind']][] = [
  [/^IN\[\d+\]$/, 'input'],
  [/^(?:[hv]slider|nentry|button|checkbox)\(/, 'control'],
  [/^[hv]bargraph\(/, 'meter'],
  [/^\(?[\w.+[\]-]+['@]/, 'delay'],
  [/^sigGen\(/, 'fill'],
];

/** The formulas by their ids, and the members of each recursive group by both of its names. */
function parseNormalForm(printed: string) {
  const formulas = new Map(
    [...printed.matchAll(/^(ID_\d+|SIG) = ((?:"[^"]*"|[^"\n])*);$/gm)].map(
      ([, id = '', formula = '']) => [id, formula],
    ),
  );
  const groups = new Map<string, { name: string; members: string[] }>();
  for (const [id, formula] of formulas) {
    const [, name, members] = /^letrec\((W\d+) = \((.*)\)\)$/.exec(formula) ?? [];
    if (!name || !members) continue;
    for (const key of [id, name]) groups.set(key, { name, members: members.split(/, ?/) });
  }
  return { formulas, groups };
}

/**
 * Reads the normal form that `-norm1` prints; Faust's own `-sg` fails on any recursion. It gives the
 * outputs, and then all that they need. Recursive groups, their projections, delays of 0 and markers
 * are no signals of their own. `labels` are those that may be meant where one has a slash.
 */
export function readSignals(printed: string, markers: Marker[], labels: string[]): Signal[] {
  const { formulas, groups } = parseNormalForm(printed);
  const signals = new Map<string, Signal>();

  /** What a formula only passes on, if it does. */
  function passOn(formula: string): { id?: string; group?: string; marker?: Marker } {
    const [, index, of = ''] = /^proj(\d+)\((\w+)\)$/.exec(formula) ?? [];
    const group = groups.has(of) ? of : (formulas.get(of) ?? '');
    const member = groups.get(group)?.members[Number(index)];
    if (member) return { id: member, group };
    const operands = /^max\((.*), (.*)\)$/.exec(formula)?.slice(1) ?? [];
    for (const [at, operand] of operands.entries()) {
      const marker = markers[markerIndex(parseFloat(operand))];
      if (marker) return { id: operands[1 - at]!, marker };
    }
    return formula.endsWith('@0') ? { id: formula.slice(0, -2) } : {};
  }

  function follow(start: string, letter: string): Operand {
    const passed = [];
    let id = start;
    for (const seen = new Set<string>(); !seen.has(id);) {
      seen.add(id);
      passed.push(passOn(formulas.get(id) ?? ''));
      id = passed.at(-1)?.id ?? id;
    }
    const signal = signals.get(id) ?? {
      id,
      kind: 'operation',
      label: '',
      operands: [],
      markers: [],
    };
    signals.set(id, signal);
    for (const { marker, group = '' } of passed.toReversed()) {
      if (marker && !signal.markers.includes(marker)) signal.markers.push(marker);
      if (groups.has(group)) signal.recursion = groups.get(group)!.name;
    }
    return { signal, letter, fedBack: passed.some(({ group }) => group?.startsWith('W')) };
  }

  const outputs = (formulas.get('SIG') ?? '')
    .slice(1, -1)
    .split(/, ?/)
    .map((id, at): Signal => {
      const label = `OUT[${at}]`;
      return { id: label, kind: 'output', label, operands: [follow(id, '')], markers: [] };
    });
  // A map's iterator reaches what is added meanwhile, so this reads all that the outputs need.
  for (const signal of signals.values()) {
    const formula = formulas.get(signal.id) ?? signal.id;
    const { operands, ...described } = describe(formula, labels);
    Object.assign(signal, described);
    signal.kind = kinds.find(([pattern]) => pattern.test(formula))?.[1] ?? 'operation';
    signal.operands = operands.map(([id, letter]) => follow(id, letter));
  }
  return [...outputs, ...signals.values()];
}

/** A node's label, and its operands with the letters that stand for them where their order matters. */
function describe(formula: string, labels: string[]) {
  const found = (formula.match(references) ?? []).filter((match) => !match.startsWith('"'));
  if (found[0] === formula) return { label: formula, operands: [] };
  const bare = formula.replace(/^\((.*)\)$/, '$1');
  const commutative = /^(?:ID_\d+|IN\[\d+\])([+*])(?:ID_\d+|IN\[\d+\])$/.exec(bare)?.[1];
  const ordered = found.length > 1 && !commutative;
  const letter = (index: number) => (ordered ? String.fromCharCode(97 + (index % 26)) : '');
  const path = /"([^"]*)"/.exec(bare)?.[1];
  const widget = path === undefined ? undefined : findLabel(path, labels);
  let next = 0;
  const text = asWritten(bare)
    .replace(/"[^"]*"|\w+/g, (word) => plainNames.get(word) ?? word)
    .replace(references, (match) =>
      match.startsWith('"') ? `"${widget ?? ''}"` : letter(next++) || 'x',
    );
  const label = commutative ?? text;
  return {
    label: label.length > 60 ? `${label.slice(0, 59)}…` : label,
    ...(widget !== undefined && { widget }),
    operands: found.map((operand, index) => [operand, letter(index)] as const),
  };
}

const withoutMetadata = (label: string) => label.replace(/\[[^[\]]*\]/g, '').trim();

/** The labels in some texts that have a slash of their own, as "Wet/Dry" has. */
export function listSlashedLabels(texts: string[]): string[] {
  return texts
    .flatMap((text) => text.match(/(?<=\(\s?")[^"\n]*(?=")/g) ?? [])
    .map(withoutMetadata)
    .filter((label) => label.includes('/'));
}

/** The compiler prints a widget's label with its metadata, and then its groups, each after a slash. */
function findLabel(path: string, labels: string[]): string {
  const bare = `${withoutMetadata(path)}/`;
  const ends = [...bare.matchAll(/\//g)].map(({ index }) => bare.slice(0, index).trim());
  return ends.findLast((label) => labels.includes(label)) ?? ends[0] ?? '';
}
