import type { Diagnostic } from '../../../contract/tools/fields';
import type { Token } from '../syntax/lexer';
import type { UserText } from './places';

/** The parser's names for tokens, as they are written. */
const spellings: Record<string, string> = {
  ENDDEF: ';',
  DEF: '=',
  LPAR: '(',
  RPAR: ')',
  LBRAQ: '{',
  RBRAQ: '}',
  LCROC: '[',
  RCROC: ']',
  PAR: ',',
  SEQ: ':',
  SPLIT: '<:',
  MIX: ':>',
  REC: '~',
  DOT: '.',
  WIRE: '_',
  CUT: '!',
  ADD: '+',
  SUB: '-',
  MUL: '*',
  DIV: '/',
  MOD: '%',
  FDELAY: '@',
  DELAY1: "'",
  POWOP: '^',
  ARROW: '=>',
  LAMBDA: '\\',
  EQ: '==',
  AND: '&',
  OR: '|',
  IPAR: 'par',
  ISEQ: 'seq',
  ISUM: 'sum',
  IPROD: 'prod',
  INTCAST: 'int',
  FLOATCAST: 'float',
  POWFUN: 'pow',
  RDTBL: 'rdtable',
  RWTBL: 'rwtable',
};

const kinds: Record<string, string> = {
  IDENT: 'name',
  INT: 'number',
  FLOAT: 'number',
  STRING: 'string',
  UQSTRING: 'string',
  $end: 'end of file',
  EXTRA: 'character',
};

const builtIn = new RegExp(
  '^(?:mem|prefix|int|float|rdtable|rwtable|select[23]|ffunction|fconstant|fvariable|button|' +
    'checkbox|[hv]slider|nentry|[hvt]group|[hv]bargraph|soundfile|attach|a?(?:sin|cos|tan)|atan2|' +
    'exp|log|log10|pow|sqrt|abs|min|max|fmod|remainder|floor|ceil|rint|round|xor|seq|par|sum|prod|' +
    'inputs|outputs|with|letrec|where|case|component|library|environment|waveform|route|enable|' +
    'control|lowest|highest)$',
);

const isStray = ({ kind, text }: Token) =>
  kind === 'sign' && !/^[-+*/%@'^&|<>=!~:,;.()[\]{}\\]/.test(text);

function spell(name: string): string {
  return kinds[name] ?? `"${spellings[name] ?? name.toLowerCase()}"`;
}

/** Puts the parser's complaint in plain words, on the line where the fix belongs. */
export function explainSyntaxError(
  text: UserText,
  reported: number,
  complaint: string,
): Diagnostic {
  const [, met = '', expected] = /unexpected (\S+?)(?:, expecting (.*))?$/m.exec(complaint) ?? [];
  const expecting = expected ? `, expecting ${expected.split(' or ').map(spell).join(' or ')}` : '';
  const message = met ? `syntax error: unexpected ${spell(met)}${expecting}` : 'syntax error';
  const line = met === '$end' ? (text.tokens.at(-1)?.line ?? 1) : reported;
  return { file: text.file, line, message, ...advise(text.tokens, line, met) };
}

type Advice = { hint: string; line?: number; message?: string };

function advise(tokens: Token[], line: number, met: string): Advice {
  const upTo = tokens.filter((token) => token.line <= line);
  const here = upTo.filter((token) => token.line === line);
  const written = here.map(({ text }) => text).join(' ');

  const stray = met === 'EXTRA' ? (here.find(isStray) ?? upTo.find(isStray)) : undefined;
  if (stray) return strayCharacter(stray);

  const defined = /(?:^|[;{] )(\w+) (?:\([^()]*\) )?= /.exec(`${written} `)?.[1] ?? '';
  const taken = /(?:^|[;{] )\w+ \(([^()]*)\) = /.exec(written)?.[1]?.split(' ') ?? [];
  const reserved = [defined, ...taken].find((name) => builtIn.test(name));
  if (reserved && spell(met) === `"${reserved}"`) {
    return {
      hint: `"${reserved}" is built into Faust and cannot be defined: choose another name.`,
    };
  }

  const previous = upTo.at(-here.length - 1);
  const startsStatement = /^(?:import|declare|\}|\w+ (?:\([^=]*\) )?=(?: |$))/.test(written);
  const unclosed = unclosedBracket(upTo);
  if (previous && startsStatement && !/^[;{]$/.test(previous.text) && !isHeader(previous)) {
    return { line: previous.line, hint: `End line ${previous.line} with ";".` };
  }
  if (unclosed && (unclosed.text === '(' || met === '$end')) {
    return { line: unclosed.line, hint: `Close the "${unclosed.text}" on line ${unclosed.line}.` };
  }
  if (met === '$end') return { hint: 'End the last definition with ";".' };
  return { hint: habit(written) ?? generalHint(met) };
}

const isHeader = ({ text }: Token) => /^(?:with|letrec|environment)$/.test(text);

function strayCharacter({ text, line }: Token): Advice {
  const code = (text.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');
  const hints: Record<string, string> = {
    '"': 'Close the string with a second ".',
    '#': 'A comment starts with //, and a library comes in with import("stdfaust.lib");',
    '?': 'Faust has no ?: operator. Write ba.if(condition, then, else).',
    '`': 'Give the code alone, without Markdown fences.',
  };
  return {
    line,
    message: `syntax error: unexpected character ${JSON.stringify(text)} (U+${code})`,
    hint: hints[text] ?? 'Delete it. Outside strings and comments, Faust is plain ASCII.',
  };
}

/** The bracket that was still open when its statement, or the text, ended. */
function unclosedBracket(tokens: Token[]): Token | undefined {
  const open: Token[] = [];
  for (const token of tokens) {
    if (token.text === ';' && open.at(-1)?.text === '(') return open.at(-1);
    if (token.text === '(' || token.text === '{') open.push(token);
    if (token.text === ')' || token.text === '}') open.pop();
  }
  return open.findLast(({ text }) => text === '{');
}

/** Habits from other languages, by how they look with a space between tokens. */
const habits: [RegExp, string][] = [
  [
    /(?:^|; )(?:let|var|const|float|int|def|function) \w+ [=(]/,
    'A definition has no keyword or type: name = expression;',
  ],
  [
    /(?:^|[=;{] )(?:if|for|while|return)\b/,
    'Faust has no statements. Choose with ba.if or select2, and repeat with par, seq or sum.',
  ],
  [
    /(?:^|[=,(:] )- (?:\(|\w+ [.(])/,
    'A minus sign goes only before a number or a plain name: write 0 - x or -1 * x.',
  ],
  [/& &|\| \|/, 'The logical operators are & and |.'],
  [/\* \*/, 'A power is x ^ y or pow(x, y).'],
  [/[=,(] \[/, 'A list is written in parentheses, (1, 2, 3), and read with ba.take.'],
  [/[(,] ' \w/, 'A string takes double quotes.'],
  [/\w \( \)/, 'A function of no arguments is written without parentheses.'],
  [
    /(?:slider|nentry) \( "[^"]*"(?: , [^,()]*){0,3} \)/,
    'A slider takes five arguments: hslider("name", default, min, max, step).',
  ],
];

function habit(written: string): string | undefined {
  return habits.find(([pattern]) => pattern.test(written))?.[1];
}

function generalHint(met: string): string {
  if (met === 'ENDDEF') return 'The expression before ";" is not complete.';
  if (met === 'RPAR') return 'There is a ")" too many, or an argument is missing before it.';
  return `An operator, a comma or a ";" is probably missing before the ${spell(met)}.`;
}
