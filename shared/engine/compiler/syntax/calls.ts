import { endOf, type Token } from './lexer';

/** A use of a name in an expression, such as `gain`, `no.noise` or `fi.lowpass(2, cutoff)`. */
export interface Call {
  /** With its prefixes. */
  name: string;
  /** The indexes of its first and last token. */
  first: number;
  last: number;
  /** The offset at which the name ends, and that at which the whole call does. */
  nameEnd: number;
  end: number;
  /** The indexes from which and up to which each argument lies. `f(a)(b)` has two. */
  args: [from: number, to: number][];
}

/** By the index of each bracket that is closed: that of its commas, and last that of its end. */
function findDividers(tokens: Token[]): Map<number, number[]> {
  const closed = new Map<number, number[]>();
  const open: [at: number, dividers: number[]][] = [];
  tokens.forEach(({ text }, at) => {
    if (/^[([{]$/.test(text)) open.push([at, []]);
    if (/^[,)\]}]$/.test(text)) open.at(-1)?.[1].push(at);
    const bracket = /^[)\]}]$/.test(text) && open.pop();
    if (bracket) closed.set(...bracket);
  });
  return closed;
}

/** Every use of a name, with its arguments. What stands before a definition's `=` is none. */
export function findCalls(tokens: Token[]): Call[] {
  const dividers = findDividers(tokens);
  const calls: Call[] = [];
  for (let first = 0; first < tokens.length; first++) {
    if (tokens[first]?.kind !== 'name' || tokens[first - 1]?.text === '.') continue;
    let last = first;
    while (tokens[last + 1]?.text === '.' && tokens[last + 2]?.kind === 'name') last += 2;
    const named = tokens.slice(first, last + 1);
    const nameEnd = endOf(tokens[last]!);
    const args: Call['args'] = [];
    while (tokens[last + 1]?.text === '(' && dividers.has(last + 1)) {
      for (const divider of dividers.get(++last) ?? []) {
        if (divider > last + 1) args.push([last + 1, divider]);
        last = divider;
      }
    }
    const name = named.map(({ text }) => text).join('');
    if (tokens[last + 1]?.text === '=') first = last;
    else calls.push({ name, first, last, nameEnd, end: endOf(tokens[last]!), args });
  }
  return calls;
}

/** The text from the first of some tokens to the last. */
export function spanText(code: string, tokens: Token[]): string {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return first && last ? code.slice(first.start, endOf(last)) : '';
}
