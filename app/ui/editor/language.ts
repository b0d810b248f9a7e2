import {
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
  type StringStream,
} from '@codemirror/language';
import { tags } from '@lezer/highlight';
import { keywords, primitives } from './primitives';

interface State {
  /** The text that closes the comment, string or documentation block under way. */
  until: '*/' | '"' | '</mdoc>' | null;
  /** How many brackets are open. */
  depth: number;
  /** The bracket depth of each block that is open, `with { … }` and the like. */
  blocks: number[];
  /** Whether a definition has begun and has not reached its semicolon. */
  inStatement: boolean;
}

function restOfSpan(stream: StringStream, state: State, until: NonNullable<State['until']>) {
  if (stream.skipTo(until)) {
    stream.match(until);
    state.until = null;
  } else {
    stream.skipToEnd();
    state.until = until;
  }
  return until === '"' ? 'string' : 'comment';
}

function nameToken(name: string, beginsStatement: boolean): string {
  if (keywords.has(name)) return 'keyword';
  if (beginsStatement)
    return name === 'process' || name === 'effect' ? 'keyword' : 'variableName.definition';
  return primitives.has(name) || name.includes('.') ? 'variableName.standard' : 'variableName';
}

function token(stream: StringStream, state: State): string | null {
  if (state.until) return restOfSpan(stream, state, state.until);
  if (stream.eatSpace()) return null;
  if (stream.match(/^\/\/.*/)) return 'comment';
  if (stream.match('/*')) return restOfSpan(stream, state, '*/');
  if (stream.match('<mdoc>')) return restOfSpan(stream, state, '</mdoc>');

  const beginsStatement = !state.inStatement;
  state.inStatement = true;
  if (stream.eat('"')) return restOfSpan(stream, state, '"');
  if (stream.match(/^(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?f?/)) return 'number';
  if (stream.match(/^_*[A-Za-z]\w*(\._*[A-Za-z]\w*)*/))
    return nameToken(stream.current(), beginsStatement);
  if (stream.match(/^(<:|:>|\+>|[:~])/)) return 'controlOperator';

  const sign = stream.next();
  if (sign === '(' || sign === '[') state.depth++;
  else if (sign === ')' || sign === ']') state.depth = Math.max(0, state.depth - 1);
  else if (sign === '{') state.blocks.push(state.depth);
  else if (sign === '}') state.depth = state.blocks.pop() ?? 0;
  else if (sign !== ';') return 'operator';
  if (sign === ';') state.depth = state.blocks.at(-1) ?? 0;
  if (sign === ';' || sign === '{') state.inStatement = false;
  return 'punctuation';
}

const language = StreamLanguage.define<State>({
  name: 'faust',
  startState: () => ({ until: null, depth: 0, blocks: [], inStatement: false }),
  token,
  indent({ until, depth, blocks, inStatement }, textAfter, { unit }) {
    // Within a statement, the line above is the best guide to how its author aligns it.
    if (until || (inStatement && depth === 0 && !textAfter.startsWith('}'))) return null;
    const closing = /^[)}\]]/.test(textAfter) ? 1 : 0;
    return Math.max(0, blocks.length + depth - closing) * unit;
  },
  languageData: {
    commentTokens: { line: '//', block: { open: '/*', close: '*/' } },
    // An apostrophe is a delay of one sample, and has no partner.
    closeBrackets: { brackets: ['(', '[', '{', '"'], before: ')]};,:' },
    indentOnInput: /^\s*[)}\]]$/,
  },
});

const colours = HighlightStyle.define([
  { tag: tags.keyword, class: 'code-keyword' },
  { tag: tags.standard(tags.variableName), class: 'code-library' },
  { tag: tags.definition(tags.variableName), class: 'code-definition' },
  { tag: tags.controlOperator, class: 'code-composition' },
  { tag: tags.number, class: 'code-number' },
  { tag: tags.string, class: 'code-string' },
  { tag: tags.comment, class: 'code-comment' },
]);

/** Faust's highlighting, indentation, brackets and comments. The colours are in editor.css. */
export const faust = [language, syntaxHighlighting(colours)];
