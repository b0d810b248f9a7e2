import { nearestNames } from '../../../contract/nearest';
import type { Diagnostic } from '../../../contract/tools/fields';
import { foreignNames } from '../library/vocabulary';
import { prefixedModules, Scope, type StandardModules } from '../library/scope';
import { outline } from '../syntax/outline';
import { findTokens, type Context, type FoundToken, type Place, type UserText } from './places';

const addImport = 'Add import("stdfaust.lib"); at the top.';

/** Points at the user's own use of a name that is not defined, and says what they may have meant. */
export function explainUndefinedName(
  name: string,
  reported: Place | undefined,
  context: Context,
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
    const [prefix = '', joiner] = [2, 1].map((back) => use.text.tokens[use.at - back]?.text);
    const isMisjoined = joiner === ':' && scopes.get(use.text)?.find(offset, `${prefix}.${name}`);
    const hint = isMisjoined
      ? `A prefix is joined with a dot: write ${prefix}.${name}.`
      : suggest(name, qualifier, known, standard);
    return { file: use.file, line: use.line, message: `undefined symbol : ${written}`, hint };
  }
  return explainLabel(name, texts);
}

/** In a label, `%i` stands for the value of `i`. */
function explainLabel(name: string, texts: UserText[]): Diagnostic | undefined {
  const pattern = RegExp(`%\\d?\\{?${name}\\b`);
  const [label] = findTokens(texts, ({ kind, text }) => kind === 'string' && pattern.test(text));
  return (
    label && {
      file: label.file,
      line: label.line,
      message: `a label holds %${name}, which stands for the value of ${name}, and nothing there defines ${name}`,
      hint: `Use the name of the counter, as in par(i, 4, button("key %i")), or delete the "%".`,
    }
  );
}

/** Explains a patch that defines no `process`. */
export function noProcess({ code }: UserText) {
  const lines = new Map(outline(code).definitions.map(({ name, line }) => [name, line]));
  const [similar = ''] = nearestNames('process', lines.keys());
  return {
    line: lines.get(similar) ?? 1,
    message: 'undefined symbol : process',
    hint: similar
      ? `Rename ${similar} to process, which is what a patch plays.`
      : 'A patch plays what it defines as process, such as process = os.osc(440) * 0.1;',
  };
}

/** Explains a name that a standard library uses, and that nothing defines for it. */
export function unknownInLibrary(name: string, file: string, { texts, standard }: Context) {
  const [use] = findTokens(texts, ({ text }) => text === `"${file}"`);
  const isPrefix = prefixedModules(standard).some(({ prefix }) => prefix === name);
  return {
    ...(use && { file: use.file, line: use.line }),
    message: `undefined symbol : ${name}${/\w/.test(file) ? `, in ${file}` : ''}`,
    hint: isPrefix
      ? `${file} counts on the standard prefixes. ${addImport} If it is opened with library(), import it instead.`
      : 'A library that the patch uses needs this name, and nothing defines it there. Use another function.',
  };
}

function readQualifier({ text: { tokens }, at }: FoundToken): string {
  const names: string[] = [];
  for (let dot = at - 1; tokens[dot]?.text === '.' && tokens[dot - 1]?.kind === 'name'; dot -= 2)
    names.push(tokens[dot - 1]?.text ?? '');
  return names.reverse().join('.');
}

function suggest(name: string, qualifier: string, known: string[], standard: StandardModules) {
  const modules = prefixedModules(standard);
  const isPrefix = (word: string) => modules.some(({ prefix }) => prefix === word);
  if (!qualifier && isPrefix(name)) return addImport;
  if (/^[A-G][bs]?\d$/.test(name))
    return 'Faust has no names for notes. Give hertz, or a MIDI key as in ba.midikey2hz(69).';
  const elsewhere = modules.flatMap(({ prefix, module }) =>
    module.entries
      .filter((entry) => entry.name === name && entry.documented)
      .map(() => `${prefix}.${name}`),
  );
  const similar = nearestNames(
    name,
    known.filter((other) => other !== name && !(other.length < name.length && isPrefix(other))),
  ).map((other) => (qualifier ? `${qualifier}.${other}` : other));
  const inLibrary = foreignNames.get(name.toLowerCase()) ?? elsewhere;
  // A slip in one of the user's own names is likelier than a name from another language.
  const slipFirst = !qualifier && elsewhere.length === 0;
  const ranked = slipFirst ? [...similar, ...inLibrary] : [...inLibrary, ...similar];
  const [best, ...others] = [...new Set(ranked)].slice(0, 3);
  if (best) {
    const lacksImport = !qualifier && best.includes('.') && !known.some(isPrefix);
    return `Did you mean ${best}?${others.length > 0 ? ` Or ${others.join(', or ')}?` : ''}${lacksImport ? ` ${addImport}` : ''}`;
  }
  return qualifier
    ? `${qualifier} has no such member. search_faust_lib finds a function by what it does.`
    : `Define it, as in ${name} = 0.5; or import the library that does. search_faust_lib finds a function by what it does.`;
}
