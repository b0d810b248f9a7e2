/** The compiler's print of an expression, with numbers as a patch writes them: `4.4e+02f` is 440. */
export function plainNumbers(printed: string): string {
  return printed.replace(/"[^"]*"|\b(\d[\d.]*(?:e[+-]\d+)?)f\b/g, (match, number?: string) =>
    number === undefined ? match : String(Number(number)),
  );
}
