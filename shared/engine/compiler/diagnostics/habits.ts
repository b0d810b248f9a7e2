import { nearestNames } from '../../../contract/nearest';
import type { Token } from '../syntax/lexer';
import { keywords, primitives } from '../syntax/primitives';

type Habit = [pattern: RegExp, hint: string | ((...groups: string[]) => string)];

const operator = String.raw`(?:[-+*/%@^&|~:,<>]|<:|:>)`;
const labelled = [...primitives].filter(([, { usage }]) => usage.includes('("label'));

/** How to write one of the forms that the parser knows, such as a slider or `par`. */
function sayForm(name: string): string {
  const usage = (primitives.get(name) ?? keywords.get(name))?.usage ?? '';
  const quotes = usage.includes('"') ? ', with the double quotes' : '';
  return `Write it in this form${quotes}: ${usage}`;
}

/**
 * Slips, and habits from other languages. Each pattern reads the statement from its start, with a
 * space between tokens, `""` for each string, and `§` before the token that the parser refused.
 */
const habits: Habit[] = [
  [
    /^(?:§ )?(let|var|const|float|int|def|function) (?:§ )?\w+ [=(]/,
    (word) => `A definition has no keyword or type: delete "${word}".`,
  ],
  [
    /(?:^|[={] )(?:for|while|return|if .*§ (?:\{|then))\b|§ \{ return|^if |§ else/,
    'Faust has no statements. Define with =, as in f(x) = x * 2; choose with ba.if(condition, then, else); repeat with par, seq or sum.',
  ],
  [/^§ with/, 'Delete the ";" before "with": it belongs after the "}".'],
  [/^§ ;/, 'Delete the second ";".'],
  [/^import /, () => sayForm('import')],
  [/^declare /, 'Write it as declare name "value"; with double quotes, and no "=".'],
  [
    /^(\w+) § (?:- )?([A-Za-z]\w*) =/,
    (first, second) => `A name has no space or hyphen: write ${first}_${second}.`,
  ],
  [/^§ (\d+) (\w+) =/, (digits, name) => `A name starts with a letter: write ${name}${digits}.`],
  [/^\w+ § (?:==|: =|< -)/, 'A definition is written with a single "=".'],
  [
    /^(\w+) § [-+*/] (?:=|[-+] ;)/,
    (name) => `${name} is defined once, and never changed. Give the new value a name of its own.`,
  ],
  [/^(process|\w+(?= § \d)) (?:\( [\w ,]*\) )?§ [\w(]/, (name) => `Put "=" after ${name}.`],
  [
    /^\w+ (?:\( .*\) )?§ [.;:*]|^§ [\d_(]/,
    'Every statement defines a name. To hear this, begin it with "process =".',
  ],
  [/§ (?:- >|=>)|\| § >/, 'One block feeds the next with ":", as in a : b.'],
  [/& § &|\| § \|/, 'The logical operators are & and |.'],
  [/\* § \*|\* \* §/, 'A power is x ^ y or pow(x, y).'],
  [/\d § dB\b/i, 'A number has no unit. For a gain in decibels, write ba.db2linear(-6).'],
  [
    /\d § (k?Hz|ms|s|sec)\b/i,
    (unit) =>
      `A number has no unit: delete "${unit}". Frequencies are in hertz, and times in seconds.`,
  ],
  [/§ x [\w(]/, 'Multiply with "*".'],
  [
    /(?::|<:|:>|~) ([*/+@]) § ([\w.]+) (?![.(])/,
    (sign, value) => `After ":", an operator takes its argument in parentheses: ${sign}(${value}).`,
  ],
  [
    /(?:^|[=,(:*] )- (?:§ )?(?:\(|\w+ (?:§ )?[.(])/,
    'A minus sign goes only before a number or a plain name: write 0 - x or -1 * x.',
  ],
  [/§ \[/, 'A list is written in parentheses, (1, 2, 3), and read with ba.take.'],
  [
    /\w \[ (?:\w+ )?§/,
    'Arguments stand in parentheses, and ba.take(1, list) gives the first item of a list.',
  ],
  [/[(,] § ' \w/, 'A string takes double quotes.'],
  [/\w \( § \)/, 'A function of no arguments is written without parentheses.'],
  [/, § \)/, 'Delete the comma before ")", or give the argument that it promises.'],
  [
    /[(,] (\w+) § = /,
    (name) => `Arguments are given in their order, without names: delete "${name} =".`,
  ],
  [/^[^(]*\( .*§ ; [^=;]*\)/, 'Arguments are separated by ",", not by ";".'],
  [
    /(?<!\. )\b(\w+) \( § ""/,
    (name) => {
      const [meant = 'hslider'] = nearestNames(name, new Map(labelled).keys());
      return `Only a control takes a label. Did you mean ${meant}? ${sayForm(meant)}`;
    },
  ],
  [/§ ""/, 'Only a label or a filename stands in quotes. Delete the quotes.'],
  [
    /(\w+) \. (\w+) § ([\d.]+)/,
    (prefix, name, value) =>
      `An argument stands in parentheses, as in ${prefix}.${name}(${value}), and a gain after a "*".`,
  ],
  [/[(,] (?:- )?([\w.]+) § ([\w.]+) [,)]/, (a, b) => `Put a comma between ${a} and ${b}.`],
  [RegExp(`(${operator}) § [;)]`), (sign) => `Something must follow the "${sign}", or delete it.`],
];

/** Forms with a fixed number of arguments, of which any other is a syntax error. */
const fixedForm =
  /^(?:[hv]slider|nentry|button|checkbox|[hvt]group|[hv]bargraph|soundfile|par|seq|sum|prod|library|component)$/;

/** The innermost parenthesis that is open after some tokens. */
function findOpenParenthesis(tokens: Token[]): number {
  const open: number[] = [];
  tokens.forEach(({ text }, at) => (text === '(' ? open.push(at) : text === ')' && open.pop()));
  return open.at(-1) ?? -1;
}

/** So many tokens are read on either side, which bounds the patterns' work. */
const reach = 100;

/** The fix for the token at `at`, where it is a known mistake. */
export function adviseOnHabit(tokens: Token[], at: number): string | undefined {
  const start = tokens.slice(0, at).findLastIndex(({ text }) => /^[;{]$/.test(text)) + 1;
  const [before, after] = [tokens.slice(start, at), tokens.slice(at, at + reach)];
  const form = before[findOpenParenthesis(before) - 1]?.text ?? '';
  const isOfForm = /^[,)]$/.test(after[0]?.text ?? '') || before.at(-2)?.text === form;
  if (fixedForm.test(form) && isOfForm && after[0]?.text !== "'") return sayForm(form);

  const spell = ({ kind, text }: Token) => (kind === 'string' ? '""' : text.slice(0, 40));
  const opening = before.length > reach ? ['…'] : [];
  const written = [...opening, ...before.slice(-reach).map(spell), '§', ...after.map(spell), ''];
  for (const [pattern, hint] of habits) {
    const match = pattern.exec(written.join(' '));
    if (match) return typeof hint === 'string' ? hint : hint(...match.slice(1));
  }
  return undefined;
}
