import type { FaustError } from '../faust/instance';
import { asWritten } from '../syntax/printed';
import { outline, type Block } from '../syntax/outline';
import { findTokens, type Place, type UserText } from './places';

/** What went wrong, and how to mend it. */
export interface Cause {
  message: string;
  hint: string;
  /** Where it is, if the message tells. */
  place?: Place | undefined;
  /** Though it has a place, a call with the wrong count of arguments may be the cause. */
  ofArguments?: boolean;
  /** A call that gives something else for an order or a count may be the cause. */
  ofConstants?: boolean;
}

interface Rule {
  pattern: RegExp;
  explain(groups: string[], texts: UserText[]): Partial<Cause>;
}

/** The strings that hold this label, whatever metadata and groups they add. */
function findLabel(texts: UserText[], label: string): Place[] {
  const bare = (text: string) =>
    text
      .replace(/\[[^[\]]*\]|"/g, '')
      .split('/')
      .at(-1)
      ?.trim()
      .replace(/\W/g, '_');
  const wanted = bare(label);
  return findTokens(texts, ({ kind, text }) => kind === 'string' && bare(text) === wanted);
}

const findFirstToken = (texts: UserText[], pattern: RegExp) =>
  findTokens(texts, ({ text }) => pattern.test(text))[0];

/** Each definition of the name, and whether its block had one before it. */
function findDefinitions(texts: UserText[], name: string) {
  const inBlock = (file: string, { definitions }: Block): (Place & { again: boolean })[] => [
    ...definitions
      .filter((one) => one.name === name)
      .map(({ line }, at) => ({ file, line, again: at > 0 })),
    ...definitions.flatMap(({ blocks }) => blocks.flatMap((block) => inBlock(file, block))),
  ];
  return texts.flatMap(({ file, code }) => inBlock(file, outline(code)));
}

/** A message may quote any text of the user's, so no pattern runs on without a bound. */
const rules: Rule[] = [
  {
    pattern: /too much arguments : (\d+), instead of : (\d+)/,
    explain: ([given, taken]) => ({
      message: `too many arguments: ${Number(given) - Number(taken)} more than the function takes`,
      hint: 'Leave the extra ones out. Only a function takes arguments: to multiply, write *.',
    }),
  },
  {
    pattern: /the Faust program has no output signal/,
    explain: () => ({
      message: 'the patch has no outputs, so there is nothing to hear',
      hint: 'Let at least one signal out: "!" drops the signal that it is given.',
    }),
  },
  {
    pattern: /(?:outside of|should be less than) .{0,300} in '\w+\("([^"]*)"/,
    explain: ([label = ''], texts) => ({
      hint: 'The order is label, default, min, max, step, and the default must lie in the range.',
      place: findLabel(texts, label)[0],
    }),
  },
  {
    pattern: /path '(.{0,1000})' is already used/,
    explain: ([path = ''], texts) => ({
      hint: 'Two different controls have this label. Rename one, define it once and use the name twice, or put %i in a label inside par.',
      place: findLabel(texts, path).slice(0, 2).at(-1),
    }),
  },
  {
    pattern: /possible negative values of|too big delay value|can't compute the min and max/,
    explain: (_, texts) => ({
      message: 'the length of a delay may be negative, or has no usable upper bound',
      hint: 'Bound it: de.delay(maxSamples, n) with a constant maxSamples, or @(max(0, min(n, 48000))).',
      ofArguments: true,
      place: findFirstToken(texts, /^@$/) ?? findFirstToken(texts, /^\w?delay|echo/),
    }),
  },
  {
    pattern:
      /must be an? .{0,300}constant|not a constant expression|checkInit failed|checkKonst failed/,
    explain: () => ({
      message: 'a value that must be constant depends on a control or a signal',
      hint: "Counts in par, seq and sum, a table's size, a filter's order and a slider's range are fixed when compiling: give numbers there.",
      ofConstants: true,
    }),
  },
  {
    pattern: /(?:division|%) by 0/,
    explain: (_, texts) => ({
      hint: 'The divisor is always 0. In par, seq and sum, the counter starts at 0.',
      place: findTokens(
        texts,
        ({ text }, near) => /^[/%]$/.test(text) && /^0\.?0*$/.test(near(1)),
      )[0],
    }),
  },
  {
    pattern: /foreign \w+ '(\w+)' is not allowed/,
    explain: ([name = ''], texts) => ({
      message: `${name} is foreign C code, and WebAssembly can call only the functions of C's <math.h>`,
      hint: /rand/.test(name)
        ? 'For a random source use no.noise or no.noises.'
        : 'Write it in Faust, or find a library function that does the same.',
      place: findFirstToken(texts, new RegExp(`^${name}$`)),
    }),
  },
  {
    pattern: /foreign function '(\w+)' has the wrong types/,
    explain: ([name = ''], texts) => ({
      message: `${name} is declared with other arguments or another result than it has in C`,
      hint: 'Declare it as in <math.h>, with float for a real number and int for a whole one.',
      place: findFirstToken(texts, new RegExp(`^${name}$`)),
    }),
  },
  {
    pattern: /endless evaluation cycle|recursive definition|stack overflow in eval/,
    explain: () => ({
      message: 'a definition depends on itself without end',
      hint: 'A name cannot be assigned again. Feedback is written with ~, as in +(x) ~ *(0.5), or with letrec.',
    }),
  },
  {
    pattern: /pattern matching failed/,
    explain: () => ({
      message: 'no rule of a function matches its arguments',
      hint: 'Such arguments must be constants of the kind that the rules name: 2 does not match 2.0, and ba.take counts from 1.',
      ofConstants: true,
    }),
  },
  {
    pattern: /multiple definitions of symbol '(\w+)'/,
    explain: ([name = ''], texts) => ({
      message: `multiple definitions of symbol '${name}'`,
      hint:
        name === 'process'
          ? 'A patch has one process. Rename each, and mix them in a new one: process = a + b;'
          : 'A name is defined once and never assigned again: rename one of them.',
      place: findDefinitions(texts, name).find(({ again }) => again),
    }),
  },
  {
    pattern: /redefinition of symbols are not allowed : (\w+)/,
    explain: ([name = ''], texts) => ({
      message: `multiple definitions of symbol '${name}'`,
      hint: 'An imported library defines that name too (stdfaust.lib takes two-letter names such as os, re, no and db): rename yours.',
      place: findDefinitions(texts, name)[0],
    }),
  },
  {
    pattern: /no environment to access : 0,(\w+) : -/,
    explain: ([prefix = ''], texts) => ({
      message: `a minus sign cannot stand before ${prefix}.…`,
      hint: 'A minus sign goes only before a number or a plain name: write 0 - x or -1 * x.',
      place: findTokens(
        texts,
        ({ text }, near) => text === '-' && near(1) === prefix && /^[=,(:*/+]$/.test(near(-1)),
      )[0],
    }),
  },
  {
    pattern: /no environment to access : .{0,1000}\)\.(\w+)/,
    explain: ([name = ''], texts) => ({
      message: `a dot cannot join ${name} to the call before it`,
      hint: 'One block feeds the next with ":", as in a : b.',
      place: findTokens(texts, ({ text }, near) => near(-2) + near(-1) + text === `).${name}`)[0],
    }),
  },
  {
    pattern: /out of range soundfile part number/,
    explain: (_, texts) => ({
      message: "a soundfile's part number is not known to lie in 0–255",
      hint: 'Feed it the part, then the read position: 0, position : soundfile("name", 1).',
      place: findFirstToken(texts, /^soundfile$/),
    }),
  },
];

const failures: Record<Exclude<FaustError['kind'], 'rejected'>, Cause> = {
  stack: {
    message:
      'the compiler ran out of stack: a recursion does not end, or the program nests too deeply',
    hint: "Give a recursive function a rule that stops it, such as f(0) = …; write feedback with ~; give a filter's order as a number, never a slider; keep counts in par and seq to some hundreds.",
    ofConstants: true,
  },
  memory: {
    message: 'the compiler ran out of memory',
    hint: 'Lower the counts in par, seq, sum and prod.',
  },
  network: {
    message: 'a library cannot be imported from a URL',
    hint: 'Add the file with load or submit, and import it by its filename.',
  },
  crashed: {
    message: 'the Faust compiler crashed on this program',
    hint: 'This is a fault in Faust. Write the part that you last changed in another way.',
  },
};

/** The cause of an error that is neither of syntax, nor of a name, nor of wiring. */
export function explainCause(error: FaustError, complaint: string, texts: UserText[]): Cause {
  if (error.kind === 'network')
    return { ...failures.network, place: findFirstToken(texts, /^"\w+:\/\//) };
  const [emptyLetrec] = findTokens(
    error.kind === 'stack' ? texts : [],
    ({ text }, near) => text === 'letrec' && /^(?:\}|where)$/.test(near(2)),
  );
  if (emptyLetrec) {
    const hint = "Delete it, or give it an equation, as in x letrec { 'x = x + 1; }.";
    return { message: 'a letrec has no equations', hint, place: emptyLetrec };
  }
  if (error.kind !== 'rejected') return failures[error.kind];
  const plain = {
    message: asWritten(complaint),
    hint: 'Check the arguments of the functions in this definition.',
  };
  for (const rule of rules) {
    const match = rule.pattern.exec(complaint);
    if (match) return { ...plain, ...rule.explain(match.slice(1), texts) };
  }
  return plain;
}
