import { cleanSource } from '../syntax/clean';
import type { Imports } from '../imports';
import type { StandardModules } from '../library/scope';
import type { Source } from '../service';
import { tokenize, type Token } from '../syntax/lexer';

/** A line of one of the user's files. */
export interface Place {
  file: string;
  line: number;
}

/** One of the user's files, as the compiler read it. */
export interface UserText {
  file: string;
  code: string;
  tokens: Token[];
}

/** What a diagnostic can draw on. The first of the texts is the patch. */
export interface Context {
  source: Source;
  standard: StandardModules;
  texts: UserText[];
}

/** Where a token is. */
export interface FoundToken extends Place {
  text: UserText;
  /** Its index in the text's tokens. */
  at: number;
}

/** Cleans a file's text and splits it into tokens. */
export function userText(file: string, code: string): UserText {
  const clean = cleanSource(code);
  return { file, code: clean, tokens: tokenize(clean) };
}

/** The user's files that the compiler read, besides the patch. */
export function importedTexts({ files }: Source, imports: Imports): UserText[] {
  return imports.used.map((file) => userText(file, files[file] ?? ''));
}

/** Every token that passes the test, which may look at its neighbours. */
export function findTokens(
  texts: UserText[],
  test: (token: Token, near: (by: number) => string) => boolean,
): FoundToken[] {
  return texts.flatMap((text) =>
    text.tokens.flatMap((token, at) =>
      test(token, (by) => text.tokens[at + by]?.text ?? '')
        ? [{ file: text.file, line: token.line, text, at }]
        : [],
    ),
  );
}
