import MiniSearch from 'minisearch';
import type { FaustSymbol } from './service';
import { favourites, isFiller, phrasesIn, stem, wordsOf } from './vocabulary';

const fields = {
  name: ({ name }: FaustSymbol) => `${name} ${name.toLowerCase().replaceAll('_', '')}`,
  summary: ({ summary }: FaustSymbol) => summary,
  topic: ({ section, source }: FaustSymbol) => `${section} ${source.file.replace(/\.lib$/, '')}`,
  details: ({ description, params }: FaustSymbol) =>
    [description, ...params.map((param) => param.description)].join(' '),
};

/** Only the start of a query is read, so that a pasted page cannot stall the search. */
const queryChars = 300;

/** Ranks symbols by their names, their documentation and what musicians call them. */
export class SymbolSearch {
  readonly #symbols: Map<string, FaustSymbol>;
  readonly #index = new MiniSearch<FaustSymbol>({
    idField: 'qualifiedName',
    fields: Object.keys(fields),
    extractField: (symbol, field) =>
      field === 'qualifiedName'
        ? symbol.qualifiedName
        : fields[field as keyof typeof fields](symbol),
    tokenize: wordsOf,
    processTerm: (word) => (isFiller(word) ? null : stem(word)),
    searchOptions: {
      boost: { name: 3, summary: 2, topic: 1, details: 0.5 },
      prefix: (term) => term.length > 2,
      fuzzy: (term) => (term.length > 4 ? 1 : false),
    },
  });

  constructor(symbols: FaustSymbol[]) {
    this.#symbols = new Map(symbols.map((symbol) => [symbol.qualifiedName, symbol]));
    this.#index.addAll([...this.#symbols.values()]);
  }

  /** Every match, the best first. */
  find(wholeQuery: string): FaustSymbol[] {
    const query = wholeQuery.trim().slice(0, queryChars);
    const matches = this.#index.search(query);
    const best = matches[0]?.score ?? 1;
    const scores = new Map(matches.map(({ id, score }) => [String(id), score / best]));
    const add = (name: string, score: number) => scores.set(name, (scores.get(name) ?? 0) + score);

    // The vocabulary counts by how much of the query it explains, so that "spring reverb" finds a spring.
    const length = wordsOf(query).filter((word) => !isFiller(word)).length;
    for (const { words, symbols } of phrasesIn(query)) {
      const share = Math.min(1, Math.max(0.5, words.length / length));
      symbols.forEach((name, at) => add(name, 1.4 * share * 0.85 ** at));
    }
    const typed = query.toLowerCase();
    for (const [name, symbol] of this.#symbols) {
      if (name.toLowerCase() === typed) add(name, 10);
      else if (symbol.name.toLowerCase() === typed) add(name, 0.6);
      else if (typed.includes('.') && name.toLowerCase().startsWith(typed)) add(name, 2);
    }

    return [...scores]
      .flatMap(([name, score]) => {
        const symbol = this.#symbols.get(name);
        return symbol ? [{ symbol, score: score * standing(symbol) }] : [];
      })
      .sort((a, b) => b.score - a.score)
      .map(({ symbol }) => symbol);
  }
}

/** Building blocks come before demos with their own sliders, and those before internals. */
function standing({ qualifiedName, documented, origin }: FaustSymbol): number {
  if (origin === 'user' || favourites.has(qualifiedName)) return 1.1;
  if (!documented) return 0.5;
  return /^(?:dm|db|wa|mo|library)\b|_ui/.test(qualifiedName) ? 0.7 : 1;
}
