import type { Entry } from '../library/module';
import { Scope } from '../library/scope';
import { findCalls, spanText, type Call } from '../syntax/calls';
import type { Token } from '../syntax/lexer';
import { allDefinitions, outline } from '../syntax/outline';
import { primitives } from '../syntax/primitives';
import { userText, type Context, type UserText } from './places';

/** An argument as it is written, with the number that it is, or that its slider starts at. */
export interface Argument {
  text: string;
  value: number | undefined;
  isControl: boolean;
}

export interface Parameter {
  name: string;
  description: string;
  /** What the function's own example gives it. */
  example: number | undefined;
}

/** How a function is meant to be called. */
export interface Usage {
  /** One line, such as `_ : fi.lowpass(N,fc) : _`. */
  text: string;
  /** Without the signals that are fed in. */
  parameters: Parameter[];
}

const mostIndirections = 3;

/** Gives the arguments of any call in a text. */
export function argumentReader({ code, tokens }: UserText): (call: Call) => Argument[] {
  const bodies = new Map(allDefinitions(outline(code)).map(({ name, body }) => [name, body]));
  function evaluate(expression: Token[], depth: number): Omit<Argument, 'text'> {
    const written = expression.map(({ text }) => text).join('');
    const body = depth < mostIndirections && bodies.get(written);
    if (body) return evaluate(body, depth + 1);
    const control = /^(?:[hv]slider|nentry)\("[^"]*",([^,]*)|^(?:button|checkbox)\(/.exec(written);
    const value = Number(control ? (control[1] ?? 1) : written);
    return { value: Number.isFinite(value) ? value : undefined, isControl: control !== null };
  }
  return ({ args }) =>
    args.map(([from, to]) => {
      const expression = tokens.slice(from, to);
      return { text: spanText(code, expression), ...evaluate(expression, 0) };
    });
}

/** The arguments of each call of a function in some documentation. */
function readCalls(code: string, name: string): Argument[][] {
  const text = userText('', code);
  return findCalls(text.tokens)
    .filter((call) => call.name.split('.').at(-1) === name)
    .map(argumentReader(text));
}

type Documented = Pick<Entry, 'name' | 'usage' | 'signature' | 'params' | 'testCode'>;

/** Of the forms that the documentation shows, the one nearest to so many arguments. */
function readUsage(entry: Documented, written: string, given: number): Usage {
  const { name, signature } = entry;
  const forms = entry.usage
    // `fdelay[N]` stands for `fdelay1`, `fdelay2` and so on.
    .replace(/\w+\[\w\]\w*/g, name)
    .split('\n')
    .flatMap((line) => {
      const [args] = readCalls(line, name);
      const text = line
        .replace(/\/\/.*|;/g, '')
        .replace(RegExp(`(\\w+\\.)*\\b${name}\\b`), written);
      return args ? [{ text: text.trim(), names: args.map((it) => it.text) }] : [];
    })
    .sort((a, b) => Math.abs(a.names.length - given) - Math.abs(b.names.length - given));
  const { text, names } = forms[0] ?? {
    text: signature.length > 0 ? `${written}(${signature.join(', ')})` : written,
    names: signature,
  };
  const [example = []] = readCalls(entry.testCode, name);
  const parameters = names.map((it, at) => ({
    name: it,
    description: entry.params.find((param) => param.name === it)?.description ?? '',
    example: example[at]?.value,
  }));
  return { text, parameters };
}

/** Gives the usage of what a call in this text names: a primitive, or a function in scope. */
export function usageReader(
  text: UserText,
  { source, standard }: Context,
): (call: Call) => Usage | undefined {
  const patch = source.filename;
  const scope = new Scope({ ...source, filename: text.file, code: text.code }, standard, patch);
  return ({ name: written, nameEnd, args }) => {
    const primitive = primitives.get(written);
    const entry = primitive
      ? { name: written, usage: primitive.usage, signature: [], params: [], testCode: '' }
      : scope.find(nameEnd, written);
    return entry && !('parameter' in entry) ? readUsage(entry, written, args.length) : undefined;
  };
}
