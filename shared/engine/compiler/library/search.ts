import MiniSearch from 'minisearch';
import { slowSymbols } from './caveats';
import type { FaustSymbol } from './service';
import { vocabularySymbols, isFiller, findPhrases, stem, splitWords } from './vocabulary';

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
    tokenize: splitWords,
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
    const words = splitWords(query).filter((word) => !isFiller(word));
    const scores = new Map<string, number>();
    const add = (name: string, score: number) => scores.set(name, (scores.get(name) ?? 0) + score);

    // Text and vocabulary alike count by how much of the query they explain.
    const share = (count: number) => Math.sqrt(Math.min(1, count / words.length));
    for (const { id, score, queryTerms } of matches) {
      add(String(id), (score / (matches[0]?.score ?? 1)) * share(queryTerms.length));
    }
    for (const phrase of findPhrases(query)) {
      const weight = 1.4 * share(phrase.words.length) * (phrase.describes ? 0.6 : 1);
      phrase.symbols.forEach((name, at) => add(name, weight * 0.85 ** at));
    }
    for (const [name, symbol] of this.#symbols) {
      const bonus = nameBonus(symbol, query.toLowerCase(), words);
      if (bonus > 0) add(name, bonus);
    }

    return [...scores]
      .flatMap(([name, score]) => {
        const symbol = this.#symbols.get(name);
        return symbol ? [{ symbol, score: score * rankWeight(symbol) }] : [];
      })
      .sort((a, b) => b.score - a.score)
      .map(({ symbol }) => symbol);
  }
}

/** For a query that is the symbol's name or its start, or spells the name out: "spring reverb". */
function nameBonus({ name, qualifiedName }: FaustSymbol, typed: string, words: string[]): number {
  const full = qualifiedName.toLowerCase();
  if (full === typed) return 10;
  if (typed.includes('.') && full.startsWith(typed)) return 2;
  const [plain, joined] = [splitWords(name).join(''), words.join('')];
  if (!joined || !plain.startsWith(joined)) return 0;
  return (words.length > 1 ? 1.5 : 0.8) * (joined.length / plain.length) ** 2;
}

/** Building blocks come before demos with their own sliders, and those before internals. */
function rankWeight({ qualifiedName, documented, origin }: FaustSymbol): number {
  if (origin === 'user' || vocabularySymbols.has(qualifiedName)) return 1.1;
  if (!documented || slowSymbols.has(qualifiedName)) return 0.5;
  return /^(?:dm|db|wa|mo|library)\b|_ui/.test(qualifiedName) ? 0.7 : 1;
}
