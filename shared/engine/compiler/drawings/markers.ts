// The compiler's graph of signals has no names. So before it is drawn, each named expression of the
// source is passed through `max(x, a huge negative number)`, in which the number tells the name. That
// keeps a signal's type and range.
import { findCalls } from '../syntax/calls';
import { splice, tokenize, type Token } from '../syntax/lexer';
import { allDefinitions, outline } from '../syntax/outline';

/** A name in the source that a signal can carry. */
export interface Marker {
  name: string;
  /** A definition of the user's, or a call of a library's function. */
  kind: 'definition' | 'call';
  file: string;
  line: number;
}

/**
 * Which expressions are marked. A function that is passed on without its arguments cannot be, and
 * fails the compile; one that stands beside an operator always can.
 */
export const markings = ['all', 'operands'] as const;
type Marking = (typeof markings)[number];

/** The first marker's number. Single precision holds the next 777,216 exactly. */
const base = -16_000_000;

/** The index of the marker that a number stands for. It is out of range for any other number. */
export const markerIndex = (number: number): number => base - number;

/**
 * A list stays a list and a constant a constant, since patterns and counts need them so. Only for a
 * constant does the compiler fold `x > 0 | x <= 0` to 1. An environment has no outputs.
 */
const helper = (name: string) => `
  ${name}(n, (a, b)) = ${name}(n, a), ${name}(n, b);
  ${name}(n, x) = case {
    (i, 0) => x;
    (0, 1) => case { (1) => x; (other) => x : max(n); }((x > 0) | (x <= 0));
    (i, count) => x : par(k, count, max(n));
  }(inputs(x), outputs(x));`;

const isOperator = (token?: Token) => /^(?:[-+*/~:]|<:|:>)$/.test(token?.text ?? '');

/** The text with its expressions marked. Their markers are added to the list. */
export function markSource(
  file: string,
  code: string,
  marking: Marking,
  markers: Marker[],
): string {
  const tokens = tokenize(code);
  const definitions = allDefinitions(outline(code)).flatMap(
    ({ name, line, signature, body, end }) => {
      const [first] = body;
      // `knobs(x) = hgroup("Knobs", x)` only passes on what has a name of its own.
      const isWrapper = signature.length > 0 && /^[hvt]group$/.test(first?.text ?? '');
      const isSignal =
        !isWrapper &&
        !/^(?:process|effect)$/.test(name) &&
        body.length > 1 &&
        !/^(?:library|environment|case|\\)$/.test(first?.text ?? '');
      return first && isSignal && marking === 'all'
        ? [{ name, kind: 'definition' as const, line, start: first.start, end: end - 1 }]
        : [];
    },
  );
  const calls = findCalls(tokens).flatMap(({ name, first, last, args, end }) => {
    const [before, token, after] = [tokens[first - 1], tokens[first]!, tokens[last + 1]];
    const isOperand = isOperator(before) || isOperator(after);
    const isWhole = args.length > 0 || before?.text === '=';
    const isSignal = name.includes('.') && !/^[.[]$/.test(after?.text ?? '');
    return isSignal && (isOperand || (isWhole && marking === 'all'))
      ? [{ name, kind: 'call' as const, line: token.line, start: token.start, end }]
      : [];
  });

  // Files that import each other share their names, so each has a helper of its own.
  const mark = `famulus_mark_${markers.length}`;
  const splices = [...definitions, ...calls].flatMap(({ start, end, ...marker }) => {
    const number = base - (markers.push({ ...marker, file }) - 1);
    return [
      { start, end: start, text: ` ${mark}(${number}, (` },
      { start: end, end, text: '))' },
    ];
  });
  return splices.length > 0 ? `${splice(code, splices)}\n${helper(mark)}` : code;
}
