const number = String.raw`\d+\.\d+|[\d.]+e[+-]\d+`;
const cFunction =
  'a?(?:sin|cos|tan)h|erfc?|[lt]gamma|[jy][01n]|cbrt|hypot|log1p|log2|expm1|copysign';
const suffixed = RegExp(String.raw`"[^"]*"|\b(?:(${number})|(${cFunction}))f\b`, 'g');

/** The compiler's print of an expression, as a patch writes it: `4.4e+02f` is 440, and `tanhf` is `tanh`. */
export function asWritten(printed: string): string {
  return printed.replace(suffixed, (string, digits?: string, name?: string) =>
    digits === undefined ? (name ?? string) : String(Number(digits)),
  );
}
