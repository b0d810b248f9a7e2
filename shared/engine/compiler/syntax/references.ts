import { isSongName, isSoundName } from '../../../contract/project-files';
import { cleanSource } from './clean';
import { isSkipped, lex, splice, unquoted } from './lexer';

/** A filename in a text: a `source` in `import`, `library` or `component`, or a soundfile's `sound`. */
export interface WrittenName {
  kind: 'source' | 'sound';
  name: string;
  /** Its offset in the text. */
  start: number;
  /** In a song, the scalar that stands at that offset, with any quotes. */
  written?: string;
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

/** A YAML comment, or a scalar: in double quotes, in single quotes, or plain. */
const yamlToken =
  /#.*|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\n]|'')*)'|(?![-?]\s)[^\s,:[\]{}](?:[^\s,:[\]{}]|:(?![\s,[\]{}]|$)|[ \t]+(?=[^\s,:#[\]{}]))*/g;

/**
 * The patches and sounds of a song, which are the scalars that end as their files do. It takes no
 * YAML parser, so it also follows a song that has a mistake.
 */
function locateInSong(text: string): WrittenName[] {
  return [...text.matchAll(yamlToken)].flatMap(({ 0: token, 1: double, 2: single, index }) => {
    const name = double ?? single?.replaceAll("''", "'") ?? token;
    const kind = isSoundName(name) ? 'sound' : /\.dsp$/i.test(name) && 'source';
    return kind && !token.startsWith('#') ? { kind, name, start: index, written: token } : [];
  });
}

/** A name as a YAML scalar, in quotes if it needs them. */
const asScalar = (name: string) =>
  /^[\p{L}\p{N}_.][\p{L}\p{N}_./ ()+-]*$/u.test(name) ? name : JSON.stringify(name);

/** Every filename that a file's text gives outside its comments, in order. By default it is Faust. */
export function locateNames(code: string, filename = ''): WrittenName[] {
  if (isSongName(filename)) return locateInSong(code);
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

/** The filenames of a file as they are read, which for Faust is after its text has been cleaned. */
export const readNames = (code: string, filename: string): WrittenName[] =>
  locateNames(isSongName(filename) ? code : cleanSource(code), filename);

/** The text with each filename replaced by what `rename` gives for it. */
export function replaceNames(
  code: string,
  rename: (found: WrittenName) => string,
  filename = '',
): string {
  const splices = locateNames(code, filename).flatMap((found) => {
    const { name, start, written } = found;
    const text = rename(found);
    if (text === name) return [];
    return { start, end: start + (written ?? name).length, text: written ? asScalar(text) : text };
  });
  return splice(code, splices);
}

/** The distinct sources and sounds that a text names. */
export function findReferences(code: string, filename = ''): { files: string[]; sounds: string[] } {
  const names = locateNames(code, filename);
  const distinct = (wanted: WrittenName['kind']) => [
    ...new Set(names.filter(({ kind }) => kind === wanted).map(({ name }) => name)),
  ];
  return { files: distinct('source'), sounds: distinct('sound') };
}
