/** A piece of Faust text. Every character of any text, Faust or not, belongs to exactly one. */
export interface Lexeme {
  kind: (typeof kinds)[number] | 'sign';
  text: string;
  start: number;
}

/** A lexeme that is neither space nor comment, with its line from 1. */
export interface Token extends Lexeme {
  line: number;
}

const kinds = ['space', 'comment', 'name', 'string', 'number'] as const;

/** A group for each kind, then the signs. A string may be in curly quotes; an unclosed `"` is a sign. */
const pattern =
  /(\s+)|(\/\/.*|\/\*[^]*?(?:\*\/|$)|<mdoc>[^]*?(?:<\/mdoc>|$))|([A-Za-z_]\w*)|("[^"]*"|[“”„][^"“”„\n]*["“”])|((?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?f?)|<:|[:+=]>|[=<>!]=|[^]/uy;

/** The lexeme that starts at an offset, which must lie within the text. */
export function lexemeAt(code: string, start: number): Lexeme {
  pattern.lastIndex = start;
  const match = pattern.exec(code) ?? [''];
  return { kind: kinds.find((_, at) => match[at + 1]) ?? 'sign', text: match[0], start };
}

/** Every lexeme of a text, in order. */
export function* lex(code: string): Generator<Lexeme> {
  for (let at = 0; at < code.length;) {
    const lexeme = lexemeAt(code, at);
    at = endOf(lexeme);
    yield lexeme;
  }
}

/** Whether the compiler skips this lexeme. */
export const isSkipped = ({ kind }: Lexeme) => kind === 'space' || kind === 'comment';

/** The tokens of a text. */
export function tokenize(code: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  for (const lexeme of lex(code)) {
    const { kind, text, start } = lexeme;
    if (!isSkipped(lexeme)) tokens.push({ kind, text, start, line });
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) line++;
  }
  return tokens;
}

/** The offset just past a lexeme. */
export const endOf = ({ start, text }: Lexeme) => start + text.length;

/** A string's text without its quotes. */
export const unquoted = ({ text }: Lexeme) => text.slice(1, -1);

/** A change to a text: what lies from `start` up to `end` becomes `text`. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

/** Applies changes that do not overlap. Insertions at one offset keep their order. */
export function splice(code: string, splices: Splice[]): string {
  const sorted = splices.toSorted((a, b) => a.start - b.start);
  const pieces = sorted.map(({ start, text }, at) => code.slice(sorted[at - 1]?.end, start) + text);
  return pieces.join('') + code.slice(sorted.at(-1)?.end);
}
