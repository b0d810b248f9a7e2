// The Vite config loads this file and what it imports, and asks for their extensions.
import { aliasedLibrary, outline, type Block, type Definition } from '../syntax/outline.ts';
import { commentAt, docFinder, sections, type Doc } from './docs.ts';

/** A definition with its documentation. */
export interface Entry extends Doc {
  name: string;
  file: string;
  line: number;
  signature: string[];
  section: string;
  /** It has a documentation block, and not just a comment. */
  documented: boolean;
  /** The file that it stands for, if it is a prefix. */
  library?: string;
  /** What it holds, if it is an environment. */
  members?: Entry[];
}

/** What a file offers to those that import it. */
export interface Module {
  file: string;
  imports: string[];
  entries: Entry[];
}

/** Gives the entries of any block of this text. Standard and user libraries are read alike. */
export function entryReader(file: string, code: string): (block: Block) => Entry[] {
  const lines = code.split(/\r?\n/);
  const docOf = docFinder(lines);
  const sectionOf = sections(lines);

  // One line may hold thousands of definitions.
  const comments: Doc[] = [];
  const commentOn = (line: number) => (comments[line] ??= commentAt(lines, line));

  function describe(definition: Definition, rules: Definition[], top: boolean): Entry {
    const { name, line } = definition;
    const block = top ? docOf(name) : undefined;
    const { summary, description, usage, params, testCode } = block ?? commentOn(line);
    // Of a function's rules, the general one names its parameters.
    const { signature } =
      rules.find((rule) => rule.signature.every((one) => /^[A-Za-z]/.test(one))) ?? definition;
    const library = aliasedLibrary(definition);
    const environment =
      definition.body[0]?.text === 'environment' ? definition.blocks[0] : undefined;
    return {
      name,
      file,
      line,
      signature,
      summary,
      description,
      usage,
      params,
      testCode,
      section: sectionOf[line - 1] ?? '',
      documented: block !== undefined,
      ...(library !== undefined && { library }),
      ...(environment && { members: entries(environment) }),
    };
  }

  function entries({ definitions, opener }: Block): Entry[] {
    const rules = new Map<string, [Definition, ...Definition[]]>();
    for (const definition of definitions) {
      const known = rules.get(definition.name);
      if (known) known.push(definition);
      else rules.set(definition.name, [definition]);
    }
    return [...rules.values()].map((all) => describe(all[0], all, opener === ''));
  }

  return entries;
}

/** The imports and the documented definitions of a text. */
export function readModule(file: string, code: string): Module {
  const block = outline(code);
  return { file, imports: block.imports, entries: entryReader(file, code)(block) };
}
