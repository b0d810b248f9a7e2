import { endOf, tokenize, unquoted, type Token } from './lexer.ts';

/** A file, or what stands between braces. */
export interface Block {
  /** The word before the brace: `with`, `letrec`, `environment`, … */
  opener: string;
  start: number;
  end: number;
  imports: string[];
  definitions: Definition[];
}

/** One rule, `name(parameters) = body;`, with its offsets in the text. */
export interface Definition {
  name: string;
  line: number;
  start: number;
  end: number;
  /** Each parameter or pattern, as written. */
  signature: string[];
  /** What follows the `=`, less what stands between braces. */
  body: Token[];
  blocks: Block[];
}

interface Frame {
  block: Block;
  /** The statement so far, and the blocks within it. */
  tokens: Token[];
  blocks: Block[];
}

/** Deeper braces than this are no program, and would overflow the stack of whoever walks them. */
const maxNesting = 64;

/** The definitions and imports of a text. It takes code that is half written, and never throws. */
export function outline(code: string): Block {
  const open = (opener: string, start: number): Frame => ({
    block: { opener, start, end: code.length, imports: [], definitions: [] },
    tokens: [],
    blocks: [],
  });
  const outer: Frame[] = [];
  let frame = open('', 0);
  const tokens = tokenize(code);
  const bracketed = bracketedEnds(tokens);
  for (const token of tokens) {
    if (token.text === ';' && !bracketed.has(token)) finish(frame, endOf(token));
    else if (token.text === '{' && outer.length < maxNesting) {
      const inner = open(frame.tokens.at(-1)?.text ?? '', token.start);
      frame.blocks.push(inner.block);
      outer.push(frame);
      frame = inner;
    } else if (token.text === '}' && outer.length > 0) {
      finish(frame, token.start);
      frame.block.end = endOf(token);
      frame = outer.pop() ?? frame;
    } else frame.tokens.push(token);
  }
  for (const unfinished of [frame, ...outer]) finish(unfinished, code.length);
  return (outer[0] ?? frame).block;
}

/** Each `;` within a substitution, such as `os[SAFE=1;]`. A bracket that is never closed holds none. */
function bracketedEnds(tokens: Token[]): Set<Token> {
  const ends = new Set<Token>();
  const open: Token[][] = [];
  for (const token of tokens) {
    if (token.text === '[') open.push([]);
    if (token.text === ';') open.at(-1)?.push(token);
    if (token.text === ']') for (const end of open.pop() ?? []) ends.add(end);
  }
  return ends;
}

function finish(frame: Frame, end: number): void {
  const { block, tokens, blocks } = frame;
  frame.tokens = [];
  frame.blocks = [];
  const first = tokens.findIndex(({ text }) => !/^(?:'|where|\w+precision)$/.test(text));
  const [name, next, file] = tokens.slice(first, first + 3);
  if (name?.kind !== 'name') return;
  if (name.text === 'import' && file?.kind === 'string') block.imports.push(unquoted(file));
  const equals = tokens.findIndex(({ text }) => text === '=');
  if (equals < 0 || name.text === 'import' || (next?.text !== '=' && next?.text !== '(')) return;
  block.definitions.push({
    name: name.text,
    line: name.line,
    start: name.start,
    end,
    signature: parameters(tokens.slice(first + 2, equals - 1)),
    body: tokens.slice(equals + 1),
    blocks,
  });
}

function parameters(tokens: Token[]): string[] {
  const found: string[] = [];
  let depth = 0;
  let current = '';
  for (const { text } of tokens) {
    depth += Number(text === '(') - Number(text === ')');
    if (text === ',' && depth === 0) {
      found.push(current);
      current = '';
    } else current += text;
  }
  return current ? [...found, current] : found;
}

/** Every definition, each before those within it. */
export function allDefinitions(block: Block): Definition[] {
  return block.definitions.flatMap((one) => [one, ...one.blocks.flatMap(allDefinitions)]);
}

/** The file that a definition such as `os = library("oscillators.lib")` stands for. */
export function aliasedLibrary({ body }: Definition): string | undefined {
  const [word, , file] = body;
  const isLibrary = body.length === 4 && word?.text === 'library' && file?.kind === 'string';
  return isLibrary ? unquoted(file) : undefined;
}

/** The text of each `declare options "…"`. */
export function declaredOptions(code: string): string[] {
  return tokenize(code).flatMap((token, at, tokens) =>
    token.kind === 'string' &&
    tokens[at - 1]?.text === 'options' &&
    tokens[at - 2]?.text === 'declare'
      ? [unquoted(token)]
      : [],
  );
}
