import type { Catalog } from './catalog';
import type { Assessment, FaustSymbol } from './service';
import { isFiller, findPhrases, stem, splitWords } from './vocabulary';

/** What a goal asks for, with the words by which documentation names the parameter that sets it. */
const qualities: [RegExp, RegExp][] = [
  [/^(?:dark|bright|warm|dull|muffl|tone|harsh|mellow)/, /cut-?off|damp|bright|corner|high decay/],
  [
    /^(?:long|short|tail|second|sustain|ring|decay|hall|room)/,
    /decay|t60|release|duration|feedback|damp/,
  ],
  [/^(?:punch|snap|percuss|slow|swell|soft)/, /attack/],
  [/^(?:squelch|acid|reson|narrow)/, /\bq\b|resonan|bandwidth/],
  [/^(?:steep|gentle|slope)/, /order/],
  [/^(?:pitch|note|tune|hz|khz)/, /frequency|\bhz\b|length/],
  [/^(?:dirt|grit|distort|fuzz|aggress)/, /drive|distort|index|indices/],
  [/^(?:loud|quiet|level|boost)/, /gain|level|\bdb\b/],
  [/^(?:wide|stereo)/, /spread|width/],
];

const rankedMatches = 50;

/** Rates how well a symbol's documentation matches a goal, beside the other symbols. */
export function assess(catalog: Catalog, symbol: FaustSymbol, goal: string): Assessment {
  const words = [...new Set(splitWords(goal))]
    .filter((word) => !isFiller(word) && !/^\d|^.$/.test(word))
    .slice(0, 30);
  const mentions = (text: string, word: string) =>
    splitWords(text).some((one) => stem(one) === stem(word));
  const setBy = (word: string) =>
    symbol.params.filter(
      ({ name, description }) =>
        mentions(name, word) ||
        qualities.some(
          ([asked, named]) =>
            asked.test(word) && named.test(`${name} ${description}`.toLowerCase()),
        ),
    );
  const calledFor = findPhrases(goal).filter(({ symbols }) =>
    symbols.includes(symbol.qualifiedName),
  );
  const covered = words.filter(
    (word) =>
      mentions(`${symbol.id} ${symbol.section} ${symbol.description}`, word) ||
      calledFor.some((phrase) => phrase.words.includes(stem(word))) ||
      setBy(word).length > 0,
  );
  const missed = words.filter((word) => !covered.includes(word));

  const matches = catalog.search(goal).slice(0, rankedMatches);
  const rank = matches.indexOf(symbol);
  // What matches best may still want a companion, for the part of the goal that it does not touch.
  const companions = findPhrases(missed.join(' ')).flatMap(({ symbols }) =>
    catalog.named(symbols[0] ?? ''),
  );
  return {
    symbol,
    rank: rank < 0 ? null : rank,
    covered,
    missed,
    relevantParams: [...new Set(words.flatMap(setBy).map(({ name }) => name))],
    others: [
      ...new Set(rank === 0 ? companions : matches.slice(0, rank < 0 ? undefined : rank)),
    ].slice(0, 3),
  };
}
