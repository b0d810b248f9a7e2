import {
  indentUnit,
  StreamLanguage,
  syntaxHighlighting,
  type StringStream,
} from '@codemirror/language';
import { Prec } from '@codemirror/state';
import { colours } from './language';

/** A plain YAML scalar. It ends before a comment, a bracket, a comma, or a colon with a space. */
const plain = /^(?:[^\s,:[\]{}]|:(?![\s,[\]{}]|$)|\s+(?=[^\s,:#[\]{}]))+/;

function token(stream: StringStream): string | null {
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return 'comment';
  if (stream.match(/^(?:-(?=\s|$)|[,[\]{}]|:(?=[\s,[\]{}]|$))/)) return 'punctuation';
  if (!stream.match(/^(?:"(?:[^"\\]|\\.)*"|'[^']*')/) && !stream.match(plain)) stream.next();
  const text = stream.current().replace(/^["']|["']$/g, '');
  if (/\.(dsp|wav|aiff?|flac|mp3|ogg)$/i.test(text)) return 'string';
  if (stream.match(/^\s*:/, false)) return 'variableName.standard';
  if (/^(?:[-+]?\.?\d[\d.]*|true|false)$/.test(text)) return 'number';
  return /^[Xxo.| -]{2,}$/.test(text) ? 'keyword' : null;
}

const language = StreamLanguage.define({
  name: 'song',
  token,
  languageData: { commentTokens: { line: '#' }, closeBrackets: { brackets: ['[', '{', '"'] } },
});

/** A song's highlighting: its fields, files, numbers and step patterns each have a colour. */
export const songLanguage = [language, syntaxHighlighting(colours), Prec.high(indentUnit.of('  '))];
