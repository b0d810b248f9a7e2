/** A string, which is left alone, or a reference to another signal or to an input. */
const references = /"[^"]*"|\bID_\d+|\bIN\[\d+\]/g;

const styles = {
  port: 'shape=ellipse, fillcolor="#c9e7d2"',
  control: 'fillcolor="#fde3b8"',
  delay: 'fillcolor="#e4d7f5"',
};

const plainNames = new Map([
  ['sigRDTbl', 'read'],
  ['WRTbl2p', 'table'],
  ['sigWRTbl4p', 'write'],
  ['sigGen', 'fill'],
  ['fSamplingFreq', 'SR'],
]);

interface Signal {
  id: string;
  /** It comes round a feedback loop. */
  fedBack: boolean;
}

/**
 * Draws the normal form that `-norm1` prints, as DOT. Faust's own `-sg` fails on any recursion.
 * Recursive groups, their projections and delays of 0 become plain edges, dashed where they loop.
 */
export function signalsDot(printed: string): string {
  const formulas = new Map(
    [...printed.matchAll(/^(ID_\d+|SIG) = ((?:"[^"]*"|[^"\n])*);$/gm)].map(
      ([, id = '', formula = '']) => [id, formula],
    ),
  );
  const groups = new Map<string, string[]>();
  for (const [id, formula] of formulas) {
    const [, name, members] = /^letrec\((W\d+) = \((.*)\)\)$/.exec(formula) ?? [];
    if (name && members) for (const key of [id, name]) groups.set(key, members.split(/, ?/));
  }

  function follow(start: string): Signal {
    const signal = { id: start, fedBack: false };
    for (const seen = new Set<string>(); !seen.has(signal.id);) {
      seen.add(signal.id);
      const formula = formulas.get(signal.id) ?? '';
      const [, index, of = ''] = /^proj(\d+)\((\w+)\)$/.exec(formula) ?? [];
      const group = groups.has(of) ? of : (formulas.get(of) ?? '');
      signal.fedBack ||= group.startsWith('W');
      signal.id =
        groups.get(group)?.[Number(index)] ?? /^(ID_\d+)@0$/.exec(formula)?.[1] ?? signal.id;
    }
    return signal;
  }

  const lines: string[] = [];
  const drawn = new Set<string>();
  const edge = (from: string, to: string, label = '') => {
    const { id, fedBack } = follow(from);
    drawn.add(id);
    const attributes = [
      label && `headlabel=${label}`,
      fedBack && 'style=dashed, constraint=false',
    ].filter(Boolean);
    lines.push(
      `${quote(id)} -> ${quote(to)}${attributes.length > 0 ? ` [${attributes.join(', ')}]` : ''};`,
    );
  };

  (formulas.get('SIG') ?? '')
    .slice(1, -1)
    .split(/, ?/)
    .forEach((output, index) => {
      lines.push(`"OUT[${index}]" [${styles.port}];`);
      edge(output, `OUT[${index}]`);
    });
  // A set's iterator reaches what is added meanwhile, so this draws all that the outputs need.
  for (const id of drawn) {
    const { label, operands } = describe(formulas.get(id) ?? id);
    const style = styleOf(id, label);
    lines.push(`${quote(id)} [label=${quote(label)}${style ? `, ${style}` : ''}];`);
    if (formulas.has(id)) for (const [operand, letter] of operands) edge(operand, id, letter);
  }

  return `digraph signals {
  graph [rankdir=LR, nodesep=0.15, ranksep=0.4, nslimit=2, mclimit=0.3];
  node [shape=box, style="rounded,filled", fillcolor="#e3ecf7", color="#8796a8", fontname=Helvetica, fontsize=11, width=0.3, height=0.3];
  edge [color="#66758a", arrowsize=0.6, labeldistance=1.8, labelangle=15, fontname=Helvetica, fontsize=9];
${lines.map((line) => `  ${line}\n`).join('')}}
`;
}

/** A node's label, and its operands with the letters that stand for them where their order matters. */
function describe(formula: string): { label: string; operands: [string, string][] } {
  const found = (formula.match(references) ?? []).filter((match) => !match.startsWith('"'));
  if (found[0] === formula) return { label: formula, operands: [] };
  const bare = formula.replace(/^\((.*)\)$/, '$1');
  const commutative = /^(?:ID_\d+|IN\[\d+\])([+*])(?:ID_\d+|IN\[\d+\])$/.exec(bare)?.[1];
  const ordered = found.length > 1 && !commutative;
  const letter = (index: number) => (ordered ? String.fromCharCode(97 + (index % 26)) : '');
  let next = 0;
  const text = bare.replace(references, (match) =>
    match.startsWith('"') ? match : letter(next++) || 'x',
  );
  const label = commutative ?? readable(text);
  return {
    label: label.length > 60 ? `${label.slice(0, 59)}…` : label,
    operands: found.map((operand, index) => [operand, letter(index)]),
  };
}

/** Numbers and tables as a patch writes them: `4.4e+02f` is 440. */
function readable(formula: string): string {
  return formula.replace(/"[^"]*"|\b(\d[\d.]*(?:e[+-]\d+)?)f\b|\w+/g, (match, number?: string) =>
    number === undefined ? (plainNames.get(match) ?? match) : String(Number(number)),
  );
}

function styleOf(id: string, label: string): string | undefined {
  if (id.startsWith('IN[')) return styles.port;
  if (/^(?:[hv]slider|nentry|button|checkbox|[hv]bargraph)\(/.test(label)) return styles.control;
  return /^\w+['@]/.test(label) ? styles.delay : undefined;
}

/** A DOT string. Graphviz reads entities in labels, so an ampersand is escaped too. */
function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&').replaceAll('&', '&amp;').replace(/\s/g, ' ')}"`;
}
