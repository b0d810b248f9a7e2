import { folderOf, normalizeName } from '../../../contract/filenames';

/** Comments, and strings with the primitive that they are the first argument of, if any. */
const tokens =
  /\/\/.*|\/\*[^]*?(?:\*\/|$)|(?:\b(import|library|component|soundfile)\s*\(\s*)?"([^"]*)"/g;

const urlList = /(?<=\[ ?url ?:)[^[\]]*/g;

type Rename = (name: string) => string;

function mapSounds(label: string, sound: Rename, isSoundfile: boolean): string {
  // A soundfile with no url plays the sound that its label names.
  if (isSoundfile && !label.includes('[')) return sound(label);
  return label.replace(urlList, (list) =>
    list.includes("'")
      ? list.replace(/'([^']*)'/g, (_, name: string) => `'${sound(name)}'`)
      : list.replace(list.trim(), (name) => sound(name)),
  );
}

/** Passes each name of a file or a sound in the text, comments aside, through a function. */
function mapReferences(code: string, file: Rename, sound: Rename): string {
  return code.replace(tokens, (token, primitive: string | undefined, text: string | undefined) => {
    if (text === undefined) return token;
    const namesFile = primitive !== undefined && primitive !== 'soundfile';
    const mapped = namesFile ? file(text) : mapSounds(text, sound, primitive === 'soundfile');
    return `${token.slice(0, -text.length - 1)}${mapped}"`;
  });
}

/** What a text names in `import`, `library` and `component`, and in soundfiles. */
export function findReferences(code: string): { files: string[]; sounds: string[] } {
  const [files, sounds] = [new Set<string>(), new Set<string>()];
  const noteIn = (names: Set<string>) => (name: string) => {
    names.add(name);
    return name;
  };
  mapReferences(code, noteIn(files), noteIn(sounds));
  return { files: [...files], sounds: [...sounds] };
}

/** The names that an import may mean, as the compiler tries them: at the top, then beside files. */
export function importCandidates(name: string, filesRead: Iterable<string>): string[] {
  const beside = [...filesRead].map((file) => normalizeName(folderOf(file) + name));
  return [...new Set([name, normalizeName(name), ...beside])];
}

/** New names by old. Those that are not in it stay. */
export type Renames = ReadonlyMap<string, string>;

export interface Renaming {
  /** Every file that the texts may import, so that a name is read as the compiler reads it. */
  among: readonly string[];
  files: Renames;
  sounds: Renames;
}

/** The text with its imports and soundfiles following files and sounds that changed their names. */
export function followRenames(code: string, { among, files, sounds }: Renaming): string {
  if (files.size === 0 && sounds.size === 0) return code;
  const meant = (name: string) =>
    importCandidates(name, among).find((file) => among.includes(file)) ?? name;
  return mapReferences(
    code,
    (name) => files.get(meant(name)) ?? name,
    (name) => sounds.get(name) ?? name,
  );
}
