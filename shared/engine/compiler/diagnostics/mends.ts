import { sayList } from '../../../contract/wording';
import type { Argument, Parameter, Usage } from './usage';

/** Other arguments for a call, and what to tell if the program is better for them. */
export interface Mend {
  args: string[];
  /** As many as before, with plain numbers for those left out. If that helps too, the count was right. */
  control?: string[];
  message: string;
  hint: string;
}

/** A call, beside what its function expects. */
export interface Misuse {
  name: string;
  given: Argument[];
  usage: Usage;
}

/** What people and libraries call the same thing. */
const synonyms = [/freq|cutoff|pitch|hz|^f[cr0x]?$/i, /gate|trig|button|^t$/i, /^q$|res/i];
const longestQuote = 80;
const longestDescription = 120;

/** Faust's libraries write in capitals what must be known when compiling. */
const isConstant = ({ name, description }: Parameter) =>
  /^[A-PR-Z]$/.test(name) || /constant numerical|compile.time|\border\b/.test(description);
const isSmallCount = ({ value = NaN, isControl }: Argument) =>
  !isControl && Number.isInteger(value) && value >= 0 && value <= 32;
const exampleOf = ({ example = 1 }: Parameter) => String(example);

/** From 0, where an argument has the parameter's name or its usual size, to 2. */
function measureMisfit(argument: Argument, parameter: Parameter): number {
  const [{ text, value }, { name, example }] = [argument, parameter];
  const isNamedAlike =
    text.toLowerCase().startsWith(name.toLowerCase()) ||
    synonyms.some((words) => words.test(text) && words.test(name));
  if (isNamedAlike) return 0;
  if (value === undefined || example === undefined) return 1;
  const size = (it: number) => Math.log10(Math.abs(it) + 0.01);
  return Math.min(2, 0.1 + Math.abs(size(value) - size(example)));
}

function sayFix({ name, usage }: Misuse, args: string[], otherwise: string, more = ''): string {
  const call = (args.length > 0 ? `${name}(${args.join(', ')})` : name).replace(/\s+/g, ' ');
  const isQuotable = call.length <= longestQuote && !call.includes('//');
  return `${isQuotable ? `Write ${call}` : otherwise}${more}. Usage: ${usage.text}`;
}

function sayParameter({ name, description }: Parameter): string {
  const [clause = ''] = description.replaceAll('`', '').split(/[.;,](?: |$)(?![^(]*\))/);
  const isTelling = clause.length > name.length && clause.length <= longestDescription;
  return isTelling ? `${name}: ${clause}` : name;
}

function sayMismatch({ name, given, usage }: Misuse, wanted: number): string {
  const here = wanted === usage.parameters.length ? '' : ' here';
  const fault = wanted > given.length ? 'too few' : 'too many';
  return `${fault} arguments: ${name} takes ${wanted || 'none'}${here}, but is given ${given.length || 'none'}`;
}

/** The ways to fill a call up to so many arguments, the likeliest first. */
function addArguments(misuse: Misuse, wanted: number): Mend[] {
  const { given } = misuse;
  const parameters = misuse.usage.parameters.slice(0, wanted);
  const lacking = wanted - given.length;
  const misfit = (gap: number) =>
    given.reduce(
      (sum, it, at) => sum + measureMisfit(it, parameters[at < gap ? at : at + lacking]!),
      0,
    );
  const gaps = Array.from({ length: given.length + 1 }, (_, at) => given.length - at);
  gaps.sort((a, b) => misfit(a) - misfit(b));
  return [...new Set([...gaps.slice(0, 2), 0])].map((gap) => {
    const missing = parameters.slice(gap, gap + lacking);
    const args = given.map(({ text }) => text).toSpliced(gap, 0, ...missing.map(exampleOf));
    const names = sayList(missing.map(({ name }) => name));
    const [only] = lacking === 1 ? missing : [];
    const verb = `${only ? 'is' : 'are'}${given.length > 0 ? ' probably' : ''}`;
    return {
      args,
      message: `${sayMismatch(misuse, wanted)} (${names} ${verb} missing)`,
      hint: sayFix(
        misuse,
        args,
        `Add ${sayList(missing.map(exampleOf))} as argument ${gap + 1}`,
        `, with your own value${only ? ` for ${sayParameter(only)}` : 's'}`,
      ),
    };
  });
}

/** Leaves out the arguments that fit least, so that so many are left. */
function dropArguments(misuse: Misuse, wanted: number): Mend[] {
  const { given, usage } = misuse;
  const excess = given.length - wanted;
  const misfit = (gap: number) =>
    given.toSpliced(gap, excess).reduce((sum, it, at) => {
      const parameter = usage.parameters[at];
      return sum + (parameter ? measureMisfit(it, parameter) : 1);
    }, 0);
  // An argument at the end is far likelier to be the extra one than any other.
  const gaps = Array.from({ length: wanted }, (_, at) => at);
  const likelier = gaps.filter((gap) => misfit(gap) < misfit(wanted) - 1);
  const [likeliest = wanted] = likelier.sort((a, b) => misfit(a) - misfit(b));
  return [...new Set([likeliest, wanted])].map((gap) => {
    const texts = given.map(({ text }) => text);
    const extra = given.slice(gap, gap + excess);
    const args = texts.toSpliced(gap, excess);
    const quoted = sayList(extra.map(({ text }) => `"${text}"`));
    const which = quoted.length <= longestQuote / 2 ? quoted : `argument ${gap + 1}`;
    return {
      args,
      ...(extra.some(({ value }) => value === undefined) && {
        control: texts.toSpliced(gap, excess, ...extra.map(() => '1')),
      }),
      message: `${sayMismatch(misuse, wanted)} (${which} ${excess > 1 ? 'are' : 'is'} extra)`,
      hint: sayFix(misuse, args, `Leave ${which} out`),
    };
  });
}

/** The mends of a call with more or fewer arguments than its usage has. */
export function mendCount(misuse: Misuse): Mend[] {
  const [given, documented] = [misuse.given.length, misuse.usage.parameters.length];
  if (given === documented) return [];
  // A signal may be fed in or be the last argument, so the documented count is not the only right one.
  const counts = new Set(given < documented ? [documented, given + 1] : [given - 1, documented]);
  return [...counts].flatMap((wanted) =>
    (wanted > given ? addArguments : dropArguments)(misuse, wanted),
  );
}

/** The mends of a call that gives a control, or a huge number, for an order or a count. */
export function mendConstants(misuse: Misuse): Mend[] {
  const { name, given, usage } = misuse;
  const texts = given.map(({ text }) => text);
  return usage.parameters.flatMap((parameter, at): Mend[] => {
    const argument = given[at];
    if (!argument || !isConstant(parameter) || isSmallCount(argument)) return [];
    const small = given.findIndex((it, other) => other > at && isSmallCount(it));
    const swapped = small >= 0 && texts.with(at, texts[small]!).with(small, argument.text);
    const replaced = texts.with(at, exampleOf(parameter));
    const wanted = argument.isControl
      ? 'a number that no control changes'
      : 'a small, fixed number';
    const constant = {
      args: replaced,
      message: `${name} needs ${wanted} for ${sayParameter(parameter)}`,
      hint: sayFix(misuse, replaced, `Give a number, such as ${exampleOf(parameter)}`),
    };
    if (!swapped) return [constant];
    const message = `the arguments of ${name} are in the wrong order: argument ${at + 1} is ${sayParameter(parameter)}`;
    const hint = sayFix(misuse, swapped, `Swap arguments ${at + 1} and ${small + 1}`);
    return [{ args: swapped, message, hint }, constant];
  });
}

/** What to tell of a call that fails within its function, where no mend with numbers helped. */
export function sayShortfall(misuse: Misuse): Pick<Mend, 'message' | 'hint'> | undefined {
  const { parameters, text } = misuse.usage;
  if (misuse.given.length >= parameters.length) return undefined;
  const names = sayList(parameters.map(({ name }) => name));
  return {
    message: sayMismatch(misuse, parameters.length),
    hint: `Give it ${names}. Usage: ${text}`,
  };
}
