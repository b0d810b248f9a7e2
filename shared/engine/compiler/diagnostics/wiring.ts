import { sayCount } from '../../../contract/wording';
import { asWritten } from '../syntax/printed';

interface Wiring {
  message: string;
  hint: string;
  operator: string;
}

/** Explains a composition error, whose own text spells out both sides at any length. */
export function explainWiringError(raw: string): Wiring | undefined {
  const [, kind] = /(sequential|split|merge|recursive) composition/.exec(raw) ?? [];
  if (!kind) return undefined;
  const operator = { sequential: ':', split: '<:', merge: ':>' }[kind] ?? '~';
  const [left, right] = [
    readSide(raw, 'Here ', 'the left side'),
    readSide(raw, '\nwhile', 'the right side'),
  ];

  if (operator === '~') {
    const shape = ({ label, inputs, outputs }: typeof left) =>
      `${label} has ${sayCount(inputs, 'input')} and ${sayCount(outputs, 'output')}`;
    return {
      operator,
      message: `recursive composition (~): ${shape(left)}, but ${shape(right)}`,
      hint: 'In A ~ B, B may have no more inputs than A has outputs, and no more outputs than A has inputs. "~" binds tightest, so put each side in parentheses.',
    };
  }
  const { outputs } = left;
  const { inputs } = right;
  return {
    operator,
    message: `${kind} composition (${operator}): ${left.label} has ${sayCount(outputs, 'output')}, but ${right.label} has ${sayCount(inputs, 'input')}`,
    hint: fix(operator, outputs, inputs),
  };
}

function fix(operator: string, outputs: number, inputs: number): string {
  if (inputs === 0) {
    return 'The right side takes no signal. If it is a gain or an envelope, multiply: write * for the ":". If it should filter the signal, leave its last argument out.';
  }
  if (outputs === 0) return 'The left side gives no signal to pass on.';
  if (inputs > outputs && inputs % outputs === 0 && operator !== '<:') {
    return `Use "<:" in place of "${operator}", to spread the signal over ${inputs} inputs.`;
  }
  if (outputs > inputs && outputs % inputs === 0 && operator !== ':>') {
    return `Use ":>" in place of "${operator}" to mix down, or give each channel its own copy with par(i, ${outputs / inputs}, …). "," binds tighter than ":", so a : f, b : g needs parentheses.`;
  }
  const rule = {
    ':': 'The two counts must be equal.',
    '<:': 'The inputs must be a multiple of the outputs.',
  }[operator];
  return `${rule ?? 'The outputs must be a multiple of the inputs.'} Pass a signal by with _, drop one with !, and check that no function lacks an argument.`;
}

function readSide(raw: string, lead: string, fallback: string) {
  const side = raw.slice(raw.indexOf(lead) + lead.length);
  const [, given = '', rest = ''] = /^ *(\S.*?) = ([^]*)/.exec(side) ?? [];
  const [, text = '', has = ''] = /^([^]*?);\nhas (.*)/.exec(rest) ?? [];
  const count = (noun: string) => Number(new RegExp(`\\b(\\d+) ${noun}`).exec(has)?.[1] ?? 0);
  const name = /^[AB]$/.test(given) ? undefined : given.replace(/\(.*/, '');
  // The compiler prints anything but wires and numbers in a form that nobody wrote.
  const shown = name ?? (/^[\w.,!+-]{1,40}$/.test(text) ? asWritten(text) : undefined);

  return {
    label: shown ? `${fallback} (${shown})` : fallback,
    inputs: count('input'),
    outputs: count('output'),
  };
}
