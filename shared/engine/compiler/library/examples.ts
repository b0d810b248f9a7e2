import { aliasedLibrary, outline } from '../syntax/outline';
import type { StandardModules } from './scope';
import type { Example, FaustSymbol } from './service';

/** The tests in a symbol's documentation, each as a whole program. */
export function buildExamples(symbol: FaustSymbol, standard: StandardModules): Example[] {
  const { testCode, name, qualifiedName, source } = symbol;
  const { definitions } = outline(testCode);
  const example = (code: string) => ({ symbol: qualifiedName, code, source });
  if (definitions.some((one) => one.name === 'process')) return [example(`${testCode}\n`)];

  // One block may document several symbols, with a test for each.
  const tests = definitions.filter(
    (one) => /_test\w*$/.test(one.name) && one.signature.length === 0,
  );
  const own = tests.filter(({ start, end }) =>
    new RegExp(`\\.${name}\\b`).test(testCode.slice(start, end)),
  );

  const prefixes = new Map(
    standard('stdfaust.lib')?.entries.map((entry) => [entry.name, entry.library]),
  );
  const taken = definitions.filter((one) => prefixes.has(one.name));
  const canImport = taken.every((one) => prefixes.get(one.name) === aliasedLibrary(one));

  return (own.length > 0 ? own : tests.length === 1 ? tests : []).map((test) => {
    const textOf = ({ start, end }: typeof test) => testCode.slice(start, end);
    const needed = new Set([test]);
    for (const user of needed) {
      const words = new Set(textOf(user).match(/(?<![.\w])\w+/g));
      for (const other of definitions) if (words.has(other.name)) needed.add(other);
    }
    const lines = definitions
      .filter((one) => needed.has(one) && !(canImport && taken.includes(one)))
      .map((one) => (one === test ? textOf(one).replace(one.name, 'process') : textOf(one)));
    const imports = new Set([...(canImport ? ['stdfaust.lib'] : []), ...outline(testCode).imports]);
    return example([...[...imports].map((file) => `import("${file}");`), ...lines, ''].join('\n'));
  });
}
