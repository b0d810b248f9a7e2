import { nearestNames } from '../../../contract/nearest';
import type { Diagnostic } from '../../../contract/tools/fields';
import { foreignNames } from '../library/vocabulary';
import { prefixedModules, Scope, type StandardModules } from '../library/scope';
import type { Source } from '../service';
import { findTokens, type FoundToken, type Place, type UserText } from './places';

/** Points at the user's own use of a name that is not defined, and says what they may have meant. */
export function explainUndefinedName(
  name: string,
  reported: Place | undefined,
  context: { source: Source; texts: UserText[]; standard: StandardModules },
): Diagnostic | undefined {
  const { source, texts, standard } = context;
  const scopes = new Map(
    texts.map((text) => [
      text,
      new Scope({ ...source, filename: text.file, code: text.code }, standard, source.filename),
    ]),
  );
  const uses = findTokens(texts, ({ text }) => text === name);
  const isReported = (use: FoundToken) => use.file === reported?.file && use.line === reported.line;
  for (const use of [...uses.filter(isReported), ...uses].slice(0, 50)) {
    const qualifier = readQualifier(use);
    const offset = use.text.tokens[use.at]?.start ?? 0;
    const known = (scopes.get(use.text)?.visible(offset, qualifier) ?? []).map((one) => one.name);
    if (known.includes(name) && !(isReported(use) && uses.length === 1)) continue;
    const written = qualifier ? `${qualifier}.${name}` : name;
    const hint = suggest(name, qualifier, known, standard);
    return { file: use.file, line: use.line, message: `undefined symbol : ${written}`, hint };
  }
  return undefined;
}

function readQualifier({ text: { tokens }, at }: FoundToken): string {
  const names: string[] = [];
  for (let dot = at - 1; tokens[dot]?.text === '.'; dot -= 2)
    names.push(tokens[dot - 1]?.text ?? '');
  return names.reverse().join('.');
}

function suggest(name: string, qualifier: string, known: string[], standard: StandardModules) {
  const modules = prefixedModules(standard);
  if (!qualifier && modules.some(({ prefix }) => prefix === name)) {
    return 'Add import("stdfaust.lib"); at the top.';
  }
  const elsewhere = modules.flatMap(({ prefix, module }) =>
    module.entries
      .filter((entry) => entry.name === name && entry.documented)
      .map(() => `${prefix}.${name}`),
  );
  const similar = nearestNames(
    name,
    known.filter((other) => other !== name),
  ).map((other) => (qualifier ? `${qualifier}.${other}` : other));
  const inLibrary = foreignNames.get(name.toLowerCase()) ?? elsewhere;
  // A slip in one of the user's own names is likelier than a name from another language.
  const slipFirst = !qualifier && elsewhere.length === 0;
  const ranked = slipFirst ? [...similar, ...inLibrary] : [...inLibrary, ...similar];
  const [best, ...others] = [...new Set(ranked)].slice(0, 3);
  if (best)
    return `Did you mean ${best}?${others.length > 0 ? ` Or ${others.join(', or ')}?` : ''}`;
  return qualifier
    ? `${qualifier} has no such member. search_faust_lib finds a function by what it does.`
    : 'Define it, or import the library that does. search_faust_lib finds a function by what it does.';
}
