// Faust knows no wrong count of arguments: one that is left out becomes an input, and an extra one
// feeds an input. So a call that differs from its usage is only a suspect, and is blamed if the
// program gets further once it is mended.
import type { Diagnostic } from '../../../contract/tools/fields';
import { findCalls, type Call } from '../syntax/calls';
import { splice, type Token } from '../syntax/lexer';
import { allDefinitions, outline } from '../syntax/outline';
import { mendConstants, mendCount, type Mend } from './mends';
import { userText, type Context, type UserText } from './places';
import type { Stage } from './trace';
import { argumentReader, usageReader } from './usage';

interface Suspect {
  text: UserText;
  call: Call;
  mend: Mend;
}

/** Bounds on the search, so that an error in a large program is still told quickly. */
const [mostCalls, mostMends, searchMs] = [300, 8, 3000];

/** The tokens of a stage, and of the definitions that it leads to, nearest first. */
function reachTokens(texts: UserText[], start: { file: string; tokens: Token[] }) {
  const bodies = new Map<string, (typeof start)[]>();
  for (const { file, code } of texts) {
    for (const { name, body } of allDefinitions(outline(code))) {
      if (!bodies.has(name)) bodies.set(name, []);
      bodies.get(name)?.push({ file, tokens: body });
    }
  }
  const reached = new Set([start]);
  for (const { tokens } of reached) {
    for (const { text } of tokens) {
      for (const body of bodies.get(text) ?? []) reached.add(body);
      bodies.delete(text);
    }
  }
  return [...reached].flatMap(({ file, tokens }) => tokens.map(({ start }) => ({ file, start })));
}

function* listSuspects(
  context: Context,
  from: Pick<Stage, 'file' | 'tokens'>,
  ofConstants: boolean,
) {
  const readers = new Map(
    context.texts.map((text) => {
      const calls = findCalls(text.tokens)
        .filter(({ name, args }) => args.length > 0 || name.includes('.'))
        .map((call) => [text.tokens[call.first]?.start, call] as const);
      const [usageOf, argumentsOf] = [usageReader(text, context), argumentReader(text)];
      return [text.file, { text, calls: new Map(calls), usageOf, argumentsOf }];
    }),
  );
  let examined = 0;
  for (const { file, start } of reachTokens(context.texts, from)) {
    const reader = readers.get(file);
    const call = reader?.calls.get(start);
    if (!reader || !call) continue;
    if (++examined > mostCalls) return;
    reader.calls.delete(start);
    const usage = reader.usageOf(call);
    if (!usage) continue;
    const misuse = { name: call.name, given: reader.argumentsOf(call), usage };
    const mends = [...mendCount(misuse), ...(ofConstants ? mendConstants(misuse) : [])];
    yield* mends.map((mend): Suspect => ({ text: reader.text, call, mend }));
  }
}

/** The text with other arguments in some of its calls. What follows a call keeps its line. */
function withArguments({ file, code }: UserText, changes: [Call, string[]][]): UserText {
  const countLines = (it: string) => it.split('\n').length;
  const splices = changes.map(([{ nameEnd: start, end }, args]) => {
    const list = args.length > 0 ? `(${args.join(', ')})` : '';
    const lost = countLines(code.slice(start, end)) - countLines(list);
    return { start, end, text: list + '\n'.repeat(lost) };
  });
  return userText(file, splice(code, splices));
}

const blame = ({ text, call, mend: { message, hint } }: Suspect): Diagnostic => ({
  file: text.file,
  line: text.tokens[call.first]?.line ?? 1,
  message,
  hint,
});

/**
 * Finds the call whose arguments cause an error, among those that some tokens lead to. `helps`
 * tells whether the error is gone with one of the user's texts changed.
 */
export async function blameArguments(
  context: Context,
  from: Pick<Stage, 'file' | 'tokens'>,
  { ofConstants, helps }: { ofConstants: boolean; helps: (text: UserText) => Promise<boolean> },
): Promise<Diagnostic | undefined> {
  const deadline = performance.now() + searchMs;
  const tried: Suspect[] = [];
  for (const suspect of listSuspects(context, from, ofConstants)) {
    const { text, call, mend } = suspect;
    const helpsWith = (args: string[]) => helps(withArguments(text, [[call, args]]));
    if ((await helpsWith(mend.args)) && !(mend.control && (await helpsWith(mend.control))))
      return blame(suspect);
    if (performance.now() > deadline) return undefined;
    if (tried.push(suspect) >= mostMends) break;
  }

  // The same mistake is often made twice in one chain, where neither mend helps alone.
  const overlap = ({ call: a }: Suspect, { call: b }: Suspect) =>
    a.first <= b.last && b.first <= a.last;
  const [first, ...others] = tried.filter(
    (it, at) =>
      it.text === tried[0]?.text && !tried.slice(0, at).some((other) => overlap(it, other)),
  );
  if (!first || others.length === 0) return undefined;
  const changes = [first, ...others].map(({ call, mend }): [Call, string[]] => [call, mend.args]);
  return (await helps(withArguments(first.text, changes))) ? blame(first) : undefined;
}

/** Explains `os.osc()`, which is a syntax error, where the function does take arguments. */
export function blameEmptyCall(context: Context, text: UserText, last: number) {
  const isEmpty = text.tokens[last - 1]?.text === '(' && text.tokens[last]?.text === ')';
  const call = findCalls(isEmpty ? text.tokens : []).find(
    (it) => it.last === last && it.args.length === 0,
  );
  const usage = call && usageReader(text, context)(call);
  const [mend] = call && usage ? mendCount({ name: call.name, given: [], usage }) : [];
  return call && mend && blame({ text, call, mend });
}

/** The usage of the library function that a stage feeds, if it feeds one. */
export function findFedUsage(context: Context, { file, link }: Stage): string | undefined {
  const text = context.texts.find((it) => it.file === file);
  const fed = findCalls(text?.tokens ?? []).find(
    ({ first, name }) =>
      link && text?.tokens[first - 1]?.start === link.start && name.includes('.'),
  );
  return text && fed && usageReader(text, context)(fed)?.text;
}
