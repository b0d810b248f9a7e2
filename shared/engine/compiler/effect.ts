import { FaustError } from './faust/instance';
import type { Imports } from './imports';
import { allDefinitions, outline, type Definition } from './syntax/outline';

/** The top-level definitions of the code, and of the user's files that it imports. */
function listDefinitions(code: string, imports: Imports): Definition[] {
  const texts = new Set([code]);
  const definitions: Definition[][] = [];
  for (const text of texts) {
    const top = outline(text);
    definitions.push(top.definitions);
    for (const file of top.imports) texts.add(imports.read(file) ?? '');
  }
  return definitions.flat();
}

/** Whether `process` names `effect`, itself or through other definitions. */
function processUsesEffect(definitions: Definition[]): boolean {
  const byName = new Map<string, Definition[]>();
  for (const one of definitions) byName.set(one.name, [...(byName.get(one.name) ?? []), one]);
  const reached = new Set(['process']);
  for (const name of reached) {
    for (const definition of byName.get(name) ?? []) {
      for (const { body } of [definition, ...definition.blocks.flatMap(allDefinitions)]) {
        for (const { text } of body) reached.add(text);
      }
    }
  }
  return reached.has('effect');
}

/**
 * Compiles the definition `effect`, which Faust's hosts run after the voices; null if there is none.
 * The name is not reserved: it may stand for a library, and a mono patch may give it to a function
 * that `process` calls.
 */
export async function compileEffect<T>(
  code: string,
  imports: Imports,
  compile: () => Promise<T>,
): Promise<T | null> {
  const definitions = listDefinitions(code, imports);
  const effect = definitions.find(({ name }) => name === 'effect');
  const isEnvironment = /^(library|environment)\W*("[^"]*"\))?$/.test(
    effect?.body.map(({ text }) => text).join('') ?? '',
  );
  if (!effect || isEnvironment) return null;
  const isMono = !/\bdeclare\s+(nvoices|options\s*"[^"]*nvoices)/.test(code);
  if (!isMono || !processUsesEffect(definitions)) return compile();
  if (effect.signature.length > 0) return null;
  return compile().catch((error: unknown) => {
    if (error instanceof FaustError) return null;
    throw error;
  });
}
