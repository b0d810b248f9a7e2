import type { Diagnostic } from '../../../contract/tools/fields';
import type { FaustInstance } from '../faust/instance';
import { endOf, splice, type Token } from '../syntax/lexer';
import { adviseOnHabit } from './habits';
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
  LAPPLY: '->',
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

/**
 * The index of the token that the parser refused on a line. It gives no column, so it is asked
 * again with that line's tokens on lines of their own. Signs that touch, as in `<<`, stay together.
 */
export async function findRefusedToken(
  faust: FaustInstance,
  { code, tokens }: UserText,
  line: number,
): Promise<number> {
  const leaders = tokens.filter((token, at) => {
    const before = tokens[at - 1];
    const isJoined =
      before && endOf(before) === token.start && /^(?:<<|>>|->)$/.test(before.text + token.text);
    return token.line === line && !isJoined;
  });
  const breaks = leaders.map(({ start }) => ({ start, end: start, text: '\n' }));
  const complaint = await faust.compile(splice(code, breaks), '', () => '').then(String, String);
  const refused = leaders[Number(/:(\d+) (?:: )?ERROR : syntax/.exec(complaint)?.[1]) - line - 1];
  return refused ? tokens.indexOf(refused) : -1;
}

/** Puts the parser's complaint in plain words, on the line where the fix belongs. */
export function explainSyntaxError(
  { file, tokens }: UserText,
  { line: reported, at }: { line: number; at: number },
  complaint: string,
): Diagnostic {
  const [, met = '', expected] = /unexpected (\S+?)(?:, expecting (.*))?$/m.exec(complaint) ?? [];
  const expecting = expected ? `, expecting ${expected.split(' or ').map(spell).join(' or ')}` : '';
  const shown = /^(?:IDENT|INT|FLOAT)$/.test(met) && tokens[at] ? ` ${quote(tokens[at])}` : '';
  const message = met
    ? `syntax error: unexpected ${spell(met)}${shown}${expecting}`
    : 'syntax error';
  const line = met === '$end' ? (tokens.at(-1)?.line ?? 1) : reported;
  return { file, line, message, ...advise(tokens, line, met === '$end' ? -1 : at, met) };
}

type Advice = { hint: string; line?: number; message?: string };

const quote = ({ text }: Token) => (text.startsWith('"') ? 'the string' : `"${text.slice(0, 40)}"`);

function advise(tokens: Token[], line: number, at: number, met: string): Advice {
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

  const [previous, refused] = [tokens[at - 1], tokens[at]];
  const unclosed = unclosedBracket(refused ? tokens.slice(0, at + 1) : upTo);
  const close = unclosed && {
    line: unclosed.line,
    hint: `Close the "${unclosed.text}" on line ${unclosed.line} with "${unclosed.text === '(' ? ')' : '}'}".`,
  };
  if (!refused) return close ?? { hint: 'End the last definition with ";".' };

  // The parser may take the next line's first name for an operand, and refuse only its "=".
  const lineStart = tokens.findIndex((token) => token.line === line);
  const unended = [lineStart, at].find((from) => lacksSemicolonBefore(tokens, from));
  const last = unended !== undefined && tokens[unended - 1];
  const habit = adviseOnHabit(tokens, at);
  if (last && last.line < line) return { line: last.line, hint: `End line ${last.line} with ";".` };
  if (habit) return { hint: habit };
  if (last) return { hint: `Put ";" after ${quote(last)}.` };
  if (close && unclosed.text === '(') return close;
  if (refused.text === ';') return { hint: 'The expression before ";" is not complete.' };
  if (/^[)}]$/.test(refused.text))
    return { hint: `There is a ${quote(refused)} too many: delete it.` };
  const place = previous ? `between ${quote(previous)} and` : 'before';
  return {
    hint: `Something is missing ${place} ${quote(refused)}: an operator such as * or :, or a comma.`,
  };
}

/** Whether a statement begins, or a block ends, at this token, and the last one has not ended. */
function lacksSemicolonBefore(tokens: Token[], at: number): boolean {
  const next = tokens.slice(at, at + 40).map(({ text }) => text);
  const isStart = /^(?:import|declare|\}|\w+ (?:\([^=]*\) )?=(?: |$))/.test(next.join(' '));
  return isStart && !/^(?:[;{]|with|letrec|environment)$/.test(tokens[at - 1]?.text ?? ';');
}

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
