import { lex, unquoted, type Lexeme } from './lexer';

const unusual = /[^\n -~]/g;

const lookalikes: [RegExp, string][] = [
  [/[\u200b-\u200d\u2060\ufeff\u00ad]/, ''],
  [/\s/, ' '],
  [/[‘’′]/, "'"],
  [/[\u2010-\u2013\u2212]/, '-'],
];

function plainText(lexeme: Lexeme): string {
  if (lexeme.kind === 'comment') return lexeme.text;
  if (lexeme.kind === 'string') return `"${unquoted(lexeme)}"`;
  return lexeme.text.replace(unusual, (odd) => lookalikes.find(([it]) => it.test(odd))?.[1] ?? odd);
}

/**
 * Undoes what pages and word processors do to code: byte-order marks, odd spaces and line ends,
 * curly quotes, dashes. Comments and strings stay as they are, and every line keeps its number.
 */
export function cleanSource(code: string): string {
  // The compiler would take a NUL for the end of the text, and silently drop the rest.
  const text = code.replaceAll('\0', '').replace(/\r\n?/g, '\n');
  return text.search(unusual) < 0 ? text : Array.from(lex(text), plainText).join('');
}
