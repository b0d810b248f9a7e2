import {
  HighlightStyle,
  StreamLanguage,
  syntaxHighlighting,
  type StringStream,
} from '@codemirror/language';
import { tags } from '@lezer/highlight';
import { lexemeAt } from '../../../shared/engine/compiler/syntax/lexer';
import { keywords, primitives } from '../../../shared/engine/compiler/syntax/primitives';

interface State {
  /** What opened the comment or string that goes on from the line before, if one does. */
  opener: string;
  /** How many brackets are open. */
  depth: number;
  /** The bracket depth of each block that is open, `with { … }` and the like. */
  blocks: number[];
  /** Whether a definition has begun and has not reached its semicolon. */
  inStatement: boolean;
}

/** A comment or a string that is still open at the end of its line. */
const unclosed = /^(?:\/\*(?!.*\*\/)|<mdoc>(?!.*<\/mdoc>)|"(?!.*"))/s;

function nameToken(name: string, beginsStatement: boolean): string {
  if (keywords.has(name)) return 'keyword';
  if (beginsStatement)
    return name === 'process' || name === 'effect' ? 'keyword' : 'variableName.definition';
  return primitives.has(name) || name.includes('.') ? 'variableName.standard' : 'variableName';
}

function token(stream: StringStream, state: State): string | null {
  const rest = state.opener + stream.string.slice(stream.pos);
  const { kind, text: sign } = lexemeAt(rest, 0);
  stream.pos += sign.length - state.opener.length;
  state.opener = unclosed.exec(sign)?.[0] ?? '';
  if (state.opener) stream.skipToEnd();
  if (kind === 'space') return null;
  if (kind === 'comment') return kind;

  const beginsStatement = !state.inStatement;
  state.inStatement = true;
  if (kind === 'string' || sign === '"') return 'string';
  if (kind === 'number') return kind;
  if (kind === 'name' && sign !== '_') {
    stream.match(/^(\._*[A-Za-z]\w*)*/);
    return nameToken(stream.current(), beginsStatement);
  }
  if (/^(?:<:|:>|\+>|[:~])$/.test(sign)) return 'controlOperator';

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
  startState: () => ({ opener: '', depth: 0, blocks: [], inStatement: false }),
  token,
  indent({ opener, depth, blocks, inStatement }, textAfter, { unit }) {
    // Within a statement, the line above is the best guide to how its author aligns it.
    if (opener || (inStatement && depth === 0 && !textAfter.startsWith('}'))) return null;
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

export const colours = HighlightStyle.define([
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
