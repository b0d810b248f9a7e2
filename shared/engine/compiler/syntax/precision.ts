import type { Precision } from '../../player/program';
import { tokenize } from './lexer';
import { declaredOptions } from './outline';

const option = /\[\s*precision\s*:\s*(single|double)\s*\]/gi;

/** The precision that `declare options "[precision:double]"` asks for; single without it. */
export function declaredPrecision(code: string): Precision {
  // This runs before every compile, and most texts need no lexing for it.
  const options = code.search(option) < 0 ? '' : declaredOptions(code).join('');
  return [...options.matchAll(option)].at(-1)?.[1]?.toLowerCase() === 'double'
    ? 'double'
    : 'single';
}

/** The code with that declaration added or taken out. Other options stay. */
export function withPrecision(code: string, precision: Precision): string {
  const declarations = tokenize(code).flatMap((token, at, tokens) => {
    const [name, text, end] = tokens.slice(at + 1, at + 4);
    const isOptions = token.text === 'declare' && name?.text === 'options' && end?.text === ';';
    return isOptions && text ? { start: token.start, text, end: end.start + 1 } : [];
  });
  const wanted = precision === 'double' ? '[precision:double]' : '';
  if (declarations.length === 0) {
    const newline = /\r?\n/.exec(code)?.[0] ?? '\n';
    return code.replace(
      /^\ufeff?/,
      (mark) => mark + (wanted && `declare options "${wanted}";${newline}`),
    );
  }
  return declarations.reduceRight((edited, { start, text, end }, index) => {
    const options = text.text.slice(1, -1).replace(option, '') + (index === 0 ? wanted : '');
    return options
      ? `${edited.slice(0, text.start)}"${options}"${edited.slice(text.start + text.text.length)}`
      : edited.slice(0, start) + edited.slice(end).replace(/^[ \t]*\r?\n/, '');
  }, code);
}
