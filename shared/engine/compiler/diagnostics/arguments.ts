// Faust knows no wrong count of arguments: one that is left out becomes an input, and an extra one
// feeds an input. So a call that differs from its usage is only a suspect, and is blamed if the
// program gets further once it is mended.
import type { Diagnostic } from '../../../contract/tools/fields';
import { findCalls, type Call } from '../syntax/calls';
import { splice } from '../syntax/lexer';
import { allDefinitions, outline } from '../syntax/outline';
import { mendConstants, mendCount, sayShortfall, type Mend, type Misuse } from './mends';
import { userText, type Context, type UserText } from './places';
import { stop, type Stage } from './trace';
import { argumentReader, usageReader } from './usage';

interface Suspect {
  text: UserText;
  call: Call;
  misuse: Misuse;
  mends: Mend[];
}

/** Bounds on the search, so that an error in a large program is still told quickly. */
const [mostCalls, mostSuspects, mostMends, searchMs] = [300, 6, 10, 3000];

type Tokens = Pick<Stage, 'file' | 'tokens'>;

/** The tokens of each start in turn, and of the definitions that it leads to, nearest first. */
function reachTokens(texts: UserText[], starts: Tokens[]) {
  const bodies = new Map<string, Tokens[]>();
  for (const { file, code } of texts) {
    for (const { name, body } of allDefinitions(outline(code))) {
      if (!bodies.has(name)) bodies.set(name, []);
      bodies.get(name)?.push({ file, tokens: body });
    }
  }
  return starts.flatMap((from) => {
    const reached = new Set([from]);
    for (const { tokens } of reached) {
      for (const { text } of tokens) {
        for (const body of bodies.get(text) ?? []) reached.add(body);
        bodies.delete(text);
      }
    }
    return [...reached].flatMap(({ file, tokens }) => tokens.map(({ start }) => ({ file, start })));
  });
}

function listSuspects(context: Context, from: Tokens[], ofConstants: boolean) {
  const readers = new Map(
    context.texts.map((text) => {
      const calls = findCalls(text.tokens)
        .filter(({ name, args }) => args.length > 0 || name.includes('.'))
        .map((call) => [text.tokens[call.first]?.start, call] as const);
      const [usageOf, argumentsOf] = [usageReader(text, context), argumentReader(text)];
      return [text.file, { text, calls: new Map(calls), usageOf, argumentsOf }];
    }),
  );
  const suspects: Suspect[] = [];
  let examined = 0;
  for (const { file, start } of reachTokens(context.texts, from)) {
    const reader = readers.get(file);
    const call = reader?.calls.get(start);
    if (!reader || !call) continue;
    if (++examined > mostCalls || suspects.length >= mostSuspects) break;
    reader.calls.delete(start);
    const usage = reader.usageOf(call);
    if (!usage) continue;
    const misuse = { name: call.name, given: reader.argumentsOf(call), usage };
    const mends = [...mendCount(misuse), ...(ofConstants ? mendConstants(misuse) : [])];
    if (mends.length > 0) suspects.push({ text: reader.text, call, misuse, mends });
  }
  return suspects;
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

const blame = (
  text: UserText,
  call: Call,
  { message, hint }: Pick<Mend, 'message' | 'hint'>,
): Diagnostic => ({
  file: text.file,
  line: text.tokens[call.first]?.line ?? 1,
  message,
  hint,
});

/** Whether the error is gone with one of the user's texts changed. */
type Helps = (text: UserText) => Promise<boolean>;

/** The same mistake is often made twice in one chain, where neither mend helps alone. */
async function blameTogether([first, ...rest]: Suspect[], helps: Helps) {
  const apart = first ? [first] : [];
  for (const it of rest) {
    const isApart = apart.every(
      ({ call }) => call.last < it.call.first || it.call.last < call.first,
    );
    if (it.text === first?.text && isApart) apart.push(it);
  }
  if (!first || apart.length < 2) return undefined;
  const changes = apart.map(({ call, mends }): [Call, string[]] => [call, mends[0]!.args]);
  const isMended = await helps(withArguments(first.text, changes));
  return isMended ? blame(first.text, first.call, first.mends[0]!) : undefined;
}

/** No number stands in for a missing list or function. But such a call fails by itself, once it is reached. */
async function blameShortfall({ text, call, misuse }: Suspect, helps: Helps) {
  const said = call.args.length > 0 && sayShortfall(misuse);
  const given = misuse.given.map((it) => it.text);
  // Arguments are evaluated from the last to the first.
  if (!said || !(await helps(withArguments(text, [[call, [stop, ...given]]])))) return undefined;
  const start = text.tokens[call.first]?.start ?? 0;
  const stoppingAfter = splice(text.code, [
    { start, end: start, text: `(\\(famulus_n).(${stop})(outputs(` },
    { start: call.end, end: call.end, text: ')))' },
  ]);
  return (await helps(userText(text.file, stoppingAfter))) ? undefined : blame(text, call, said);
}

/** Finds the call whose arguments cause an error, among those that some tokens lead to. */
export async function blameArguments(
  context: Context,
  from: Tokens[],
  { ofConstants, helps }: { ofConstants: boolean; helps: Helps },
): Promise<Diagnostic | undefined> {
  const suspects = listSuspects(context, from, ofConstants);
  const tryMend = async ({ text, call }: Suspect, mend: Mend) => {
    const helpsWith = (args: string[]) => helps(withArguments(text, [[call, args]]));
    const isCause =
      (await helpsWith(mend.args)) && !(mend.control && (await helpsWith(mend.control)));
    return isCause ? blame(text, call, mend) : undefined;
  };
  const trials = [
    ...suspects
      .flatMap((suspect) => suspect.mends.map((mend, rank) => ({ suspect, mend, rank })))
      .sort((a, b) => a.rank - b.rank)
      .slice(0, mostMends)
      .map(
        ({ suspect, mend }) =>
          () =>
            tryMend(suspect, mend),
      ),
    () => blameTogether(suspects, helps),
    ...suspects.map((suspect) => () => blameShortfall(suspect, helps)),
  ];
  const deadline = performance.now() + searchMs;
  for (const trial of trials) {
    const found = await trial();
    if (found || performance.now() > deadline) return found;
  }
  return undefined;
}

/** Explains `os.osc()`, which is a syntax error, where the function does take arguments. */
export function blameEmptyCall(context: Context, text: UserText, last: number) {
  const isEmpty = text.tokens[last - 1]?.text === '(' && text.tokens[last]?.text === ')';
  const call = findCalls(isEmpty ? text.tokens : []).find(
    (it) => it.last === last && it.args.length === 0,
  );
  const usage = call && usageReader(text, context)(call);
  const [mend] = call && usage ? mendCount({ name: call.name, given: [], usage }) : [];
  return call && mend && blame(text, call, mend);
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
