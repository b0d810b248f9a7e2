import { isSkipped, lex, splice, unquoted } from './lexer';

/** A filename in a text: a `source` in `import`, `library` or `component`, or a soundfile's `sound`. */
export interface WrittenName {
  kind: 'source' | 'sound';
  name: string;
  /** Its offset in the text. */
  start: number;
}

/** The sounds that a label names in `[url:…]`: one name, or a list of quoted ones. */
function soundsInLabel(label: string, start: number): WrittenName[] {
  return [...label.matchAll(/(?<=\[ ?url ?:)[^[\]]*/g)].flatMap(({ 0: list, index }) =>
    [...list.matchAll(list.includes("'") ? /'([^']*)'/g : /(\S(?:.*\S)?)/g)].map((match) => {
      const [whole, name = ''] = match;
      const quote = Number(whole !== name);
      return { kind: 'sound', name, start: start + index + match.index + quote };
    }),
  );
}

/** Every filename that a text gives outside its comments, in order. */
export function locateNames(code: string): WrittenName[] {
  const names: WrittenName[][] = [];
  let [beforeLast, last] = ['', ''];
  for (const lexeme of lex(code)) {
    if (isSkipped(lexeme)) continue;
    const primitive = last === '(' ? beforeLast : '';
    [beforeLast, last] = [last, lexeme.text];
    if (lexeme.kind !== 'string') continue;
    const [name, start] = [unquoted(lexeme), lexeme.start + 1];
    if (/^(?:import|library|component)$/.test(primitive))
      names.push([{ kind: 'source', name, start }]);
    // A soundfile with no url plays the sound that its label names.
    else if (primitive === 'soundfile' && !name.includes('['))
      names.push([{ kind: 'sound', name, start }]);
    else names.push(soundsInLabel(name, start));
  }
  return names.flat();
}

/** The text with each filename replaced by what `rename` gives for it. */
export function replaceNames(code: string, rename: (written: WrittenName) => string): string {
  const splices = locateNames(code).map((written) => {
    const { name, start } = written;
    return { start, end: start + name.length, text: rename(written) };
  });
  return splice(code, splices);
}

/** The distinct sources and sounds that a text names. */
export function findReferences(code: string): { files: string[]; sounds: string[] } {
  const names = locateNames(code);
  const distinct = (wanted: WrittenName['kind']) => [
    ...new Set(names.filter(({ kind }) => kind === wanted).map(({ name }) => name)),
  ];
  return { files: distinct('source'), sounds: distinct('sound') };
}
