export interface Token {
  kind: 'name' | 'string' | 'number' | 'sign';
  text: string;
  start: number;
  /** From 1. */
  line: number;
}

const pattern =
  /(\s+|\/\/.*|\/\*[^]*?(?:\*\/|$)|<mdoc>[^]*?(?:<\/mdoc>|$))|([A-Za-z_]\w*)|("[^"]*")|((?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?f?)|<:|:>|[=<>!]=|=>|[^]/gu;

/** Splits any text, Faust or not, into tokens. Comments are left out. */
export function tokenize(code: string): Token[] {
  const tokens: Token[] = [];
  let line = 1;
  for (const match of code.matchAll(pattern)) {
    const [text, skipped, name, string, number] = match;
    if (!skipped) {
      const kind = name ? 'name' : string ? 'string' : number ? 'number' : 'sign';
      tokens.push({ kind, text, start: match.index, line });
    }
    for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) line++;
  }
  return tokens;
}

export const endOf = (token: Token) => token.start + token.text.length;

export const unquoted = (token: Token) => token.text.slice(1, -1);
