import type { ReadImport } from '../faust/file-system';
import { FaustError, type FaustInstance } from '../faust/instance';
import type { Imports } from '../imports';
import { allDefinitions, outline, type Definition } from '../syntax/outline';
import { endOf, splice, type Token } from '../syntax/lexer';
import type { UserText } from './places';

/** A definition's chain from one of its stages on: `a : b : c`, `b : c` or `c`. */
export interface Stage {
  /** The same in a text where only a call's arguments differ. */
  key: string;
  file: string;
  first: Token;
  /** The whole chain's. */
  tokens: Token[];
  /** The operator that joins it to the next. */
  link: Token | undefined;
  end: number;
}

/** A name that nothing defines, at which the compiler stops. That counts as no error. */
export const stop = 'famulus_stop';

/** How far the compiler got. */
interface Trace {
  /** None if the entry was evaluated to its end. */
  error: FaustError | undefined;
  /** The last stage that started and did not finish. */
  culprit: Stage | undefined;
  /** The keys of the stages that finished whenever they started. */
  finished: Set<string>;
}

/**
 * Finds the stage at which an error with no line arises. The compiler reads a file when it
 * evaluates `library(…)`, so each stage is made to read one as it starts, and another once
 * its wiring has been checked. The first text is the patch.
 */
export async function traceStages(
  { faust, imports, entry }: { faust: FaustInstance; imports: Imports; entry: string },
  [main, ...imported]: UserText[],
): Promise<Trace> {
  const watched: Stage[] = [];
  const instrument = ({ file, code }: UserText) => {
    const stages = allDefinitions(outline(code)).flatMap((one) => splitStages(file, one));
    // Stages end together, and the innermost must be closed first.
    const insertions = stages.reverse().flatMap((stage) => {
      const [before, after] = reportingWrapper(watched.push(stage) - 1);
      return [
        { start: stage.first.start, end: stage.first.start, text: before },
        { start: stage.end, end: stage.end, text: after },
      ];
    });
    return splice(code, insertions);
  };

  const [running, finished] = [new Set<Stage>(), new Set<string>()];
  const importer: ReadImport = (name) => {
    const [, event, id] = /^famulus-(start|finish)-(\d+)$/.exec(name) ?? [];
    const stage = watched[Number(id)];
    if (!stage) {
      const text = imported.find(({ file }) => file === imports.resolved.get(name));
      return text ? imports.prepare(text.file, instrument(text)) : imports.read(name);
    }
    running[event === 'start' ? 'add' : 'delete'](stage);
    finished[event === 'start' ? 'delete' : 'add'](stage.key);
    return 'one = 1;';
  };

  const code = `${main ? imports.prepare(main.file, instrument(main)) : ''}\nfamulus_entry = ${entry}, ${stop};`;
  const thrown = await faust
    .compile(code, '-pn famulus_entry', importer)
    .catch((it: unknown) => it);
  const error = thrown instanceof FaustError && !thrown.message.includes(stop) ? thrown : undefined;
  return { error, culprit: [...running].at(-1), finished };
}

/** What goes before and after an expression so that it reports, and keeps its value. */
function reportingWrapper(id: number): [string, string] {
  const read = (event: string) => `library("famulus-${event}-${id}").one`;
  const checked = `par(famulus_i, 0 * outputs(famulus_x) + ${read('finish')}, famulus_x)`;
  return [` \\(famulus_s).(\\(famulus_x).(${checked})((`, `)))(${read('start')}) `];
}

/** The stages of a body up to its `with`, if it wires or applies something and so can be at fault. */
function splitStages(file: string, { name, line, body, blocks }: Definition): Stage[] {
  const tokens: Token[] = [];
  const links: number[] = [];
  let depth = 0;
  for (const token of body) {
    depth += Number(token.text === '(') - Number(token.text === ')');
    if (depth === 0 && /^(?:with|letrec)$/.test(token.text)) break;
    if (depth === 0 && /^(?::|<:|:>)$/.test(token.text)) links.push(tokens.length);
    tokens.push(token);
  }
  const last = tokens.at(-1);
  const isOpaque = ({ text }: Token) => /^(?:library|environment|case|\[)$/.test(text);
  const wires = ({ text }: Token) => /^[:<~(+*/-]/.test(text);
  if (!last || tokens.some(isOpaque) || !tokens.some(wires)) return [];
  const trailing = blocks.find(({ opener, start }) => opener === 'waveform' && start > last.start);
  const end = trailing?.end ?? endOf(last);
  return [-1, ...links].flatMap((before, at) => {
    const first = tokens[before + 1];
    const [key, link] = [[file, line, name, at].join(), tokens[links[at] ?? -1]];
    return first ? [{ key, file, first, tokens, link, end }] : [];
  });
}
