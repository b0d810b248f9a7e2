import { buildExamples } from '../../shared/engine/compiler/library/examples';
import { moduleName, prefixedModules, toSymbol } from '../../shared/engine/compiler/library/scope';
import { libraryIndex } from '../../scripts/faust-index';
import { seededRandom } from '../../shared/engine/random';

export interface Program {
  /** The symbol whose documentation it is from, such as `fi.lowpass`. */
  symbol: string;
  code: string;
}

/**
 * The `Test` blocks of the standard library as programs, one for each symbol that a block tests.
 * Their order is seeded, so that any first part is a fair sample.
 */
export function corpus() {
  const index = libraryIndex();
  const standard = (file) => index.find((module) => module.file === file);
  const prefixes = new Map(prefixedModules(standard).map((it) => [it.module.file, it.prefix]));
  const tested = index
    .flatMap(({ file, entries }) =>
      entries.map((entry) =>
        toSymbol({ ...entry, origin: 'standard' }, prefixes.get(file) ?? moduleName(file)),
      ),
    )
    .filter(({ testCode }) => testCode)
    .map((symbol) => ({ block: symbol.testCode, example: buildExamples(symbol, standard)[0] }));

  const blocks = new Set(tested.map(({ block }) => block));
  const given = tested.filter(({ example }) => example);
  const random = seededRandom(1);
  const programs: Program[] = [...new Map(given.map(({ example }) => [example.code, example]))]
    .map(([code, { symbol }]) => ({ symbol, code, place: random() }))
    .sort((a, b) => a.place - b.place)
    .map(({ symbol, code }) => ({ symbol, code }));
  const blocksLeftOut = [...blocks].filter((block) => !given.some((it) => it.block === block));
  return { programs, blocks: blocks.size, blocksLeftOut };
}
