/** A comment, a string in straight or curly quotes, or a character that only looks like Faust's. */
const pieces = /\/\/.*|\/\*[^]*?(?:\*\/|$)|"[^"]*"|[“”„]([^"“”„\n]*)["“”]|[^\n -~]/g;

const lookalikes: [RegExp, string][] = [
  [/[\u200b-\u200d\u2060\ufeff\u00ad]/, ''],
  [/\s/, ' '],
  [/[‘’′]/, "'"],
  [/[\u2010-\u2013\u2212]/, '-'],
];

/**
 * Undoes what pages and word processors do to code: byte-order marks, odd spaces and line ends,
 * curly quotes, dashes. Comments and strings stay as they are, and every line keeps its number.
 */
export function cleanSource(code: string): string {
  // The compiler would take a NUL for the end of the text, and drop the rest without a word.
  return code
    .replaceAll('\0', '')
    .replace(/\r\n?/g, '\n')
    .replace(pieces, (piece, quoted?: string) => {
      if (quoted !== undefined) return `"${quoted}"`;
      if (piece.length > 1) return piece;
      return lookalikes.find(([pattern]) => pattern.test(piece))?.[1] ?? piece;
    });
}
