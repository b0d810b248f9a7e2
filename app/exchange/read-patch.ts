import { Failure } from '../../shared/contract/errors';
import { baseName } from '../../shared/contract/filenames';
import { filename as filenameField } from '../../shared/contract/tools/fields';
import { singleVersionFile, renameInBundle, type Bundle, type BundleSound } from './bundle';
import { importCandidates, findReferences } from '../../shared/engine/compiler/syntax/references';
import type { Files } from '../services/call';
import { decodeSourceFile } from '../../shared/engine/text-file';

export const isSourceName = (name: string): boolean => filenameField.safeParse(name).success;

/**
 * Reads a source from a folder, with the libraries, components and sounds that it names, and those
 * that they name. What is not there is left to the workspace and the standard library.
 */
export async function readPatchFiles(
  disk: Files,
  folder: string,
  name: string,
): Promise<{ bundle: Bundle; warnings: string[] }> {
  const warnings = new Set<string>();
  const findFirst = async (names: string[]) => {
    for (const tried of names) {
      try {
        return { found: tried, bytes: await disk.read(folder + tried) };
      } catch (thrown) {
        const { code } = Failure.from(thrown);
        if (code === 'forbidden')
          warnings.add(
            `${tried} was not read: load brings only what lies in or under ${folder}. Load it by itself.`,
          );
        else if (code !== 'not_found' && code !== 'invalid_args') throw thrown;
      }
    }
    return null;
  };

  const texts = new Map([[name, decodeSourceFile(name, await disk.read(folder + name))]]);
  const sounds = new Map<string, BundleSound>();
  // A map's iterator also visits what is added on the way.
  for (const [importer, text] of texts) {
    const references = findReferences(text);
    for (const named of references.files) {
      const meanings = importCandidates(named, texts.keys());
      const file = meanings.some((meant) => texts.has(meant)) ? null : await findFirst(meanings);
      if (file) texts.set(file.found, decodeSourceFile(file.found, file.bytes));
    }
    for (const named of references.sounds.filter((named) => !sounds.has(named))) {
      const file = await findFirst([...importCandidates(named, [importer]), baseName(named)]);
      if (file) sounds.set(named, { name: named, bytes: file.bytes });
    }
  }

  const files = [...texts].map(([filename, text]) => singleVersionFile(filename, text, 'loaded'));
  // Faust imports a file of any name, but the workspace tells patches from libraries by ending.
  const renames = new Map(
    [...texts.keys()].filter((file) => !isSourceName(file)).map((file) => [file, `${file}.lib`]),
  );
  const lowerCased = name.replace(/\.\w+$/, (ending) => ending.toLowerCase());
  if (lowerCased !== name) renames.set(name, lowerCased);
  const bundle = renameInBundle(
    { files, sounds: [...sounds.values()], selected: name },
    renames,
    new Map(),
  );
  return { bundle, warnings: [...warnings] };
}
