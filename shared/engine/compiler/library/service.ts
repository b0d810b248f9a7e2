import type { LibrarySymbol, SymbolSummary } from '../../../contract/tools/library';
import type { Source } from '../service';

/** A definition in the text being edited, in a user library or in a standard one. */
export interface FaustSymbol extends LibrarySymbol {
  /** A `library` is a prefix such as `os`, or an environment: a dot may follow it. */
  kind: 'function' | 'value' | 'library' | 'parameter';
  origin: 'local' | 'user' | 'standard';
  /** The names of its parameters, as its definition has them. */
  signature: string[];
  /** The heading that it stands under in its library. */
  section: string;
  documented: boolean;
}

/** The user's libraries, by filename. */
export type UserFiles = Source['files'];

/** A whole program that shows a symbol in use. It has not been compiled yet. */
export interface Example {
  symbol: string;
  code: string;
  source: SymbolSummary['source'];
}

export interface ModuleListing {
  module: string;
  file: string;
  aliasHints: string[];
  /** The documented come first. */
  symbols: FaustSymbol[];
}

/** What is known of Faust's libraries and the user's. The index loads on the first call. */
export interface LibraryService {
  /**
   * The names that may be written at an offset in the code, nearest first: with `qualifier` `''`,
   * parameters, local definitions, what is imported and the prefixes; with `'os'`, its members.
   */
  complete(source: Source, offset: number, qualifier: string): Promise<FaustSymbol[]>;
  /** What `gain` or `os.osc` means at an offset in the code; its `source` is the definition. */
  resolve(source: Source, offset: number, name: string): Promise<FaustSymbol | null>;
  /** The text of a standard library. */
  text(file: string): Promise<string | null>;

  /** The best matches first. An unknown module is `not_found`, here and below. */
  search(files: UserFiles, query: string, limit: number, module?: string): Promise<FaustSymbol[]>;
  /** The symbol with this name, then others that may be meant. An unknown one is `not_found`. */
  lookUp(
    files: UserFiles,
    name: string,
  ): Promise<{ symbol: FaustSymbol; alternatives: FaustSymbol[] }>;
  listModule(files: UserFiles, name: string): Promise<ModuleListing>;
  examples(
    files: UserFiles,
    symbolOrModule: string,
  ): Promise<{ scope: 'symbol' | 'module'; file: string; examples: Example[] }>;
  /** How well a symbol serves a goal, by its documentation. */
  assess(files: UserFiles, name: string, goal: string): Promise<Assessment>;
}

export interface Assessment {
  symbol: FaustSymbol;
  /** Its place among the goal's matches, from 0; null if it is not among the first fifty. */
  rank: number | null;
  /** The goal's words that its name and documentation speak of, and those that they do not. */
  covered: string[];
  missed: string[];
  /** The names of its parameters that bear on the goal. */
  relevantParams: string[];
  /** Symbols that match the goal better, or else what it misses. */
  others: FaustSymbol[];
}
