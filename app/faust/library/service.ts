import type { LibrarySymbol } from '../../../shared/tools/library';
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
}
