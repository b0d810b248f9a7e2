import { folderOf, baseName, splitExtension } from '../../contract/filenames';
import { nearestNames } from '../../contract/nearest';
import { sayList } from '../../contract/wording';
import {
  createResolver,
  isAbsolute,
  nameFor,
  projectFor,
  searchOrder,
  type Reference,
  type Resolution,
} from './resolve';
import type { Source } from './service';
import { standardLibraries } from './standard';

type Missing = Extract<Resolution, { found: null }>;

const stemOf = (path: string) => splitExtension(baseName(path.replaceAll('\\', '/')))[0];

/** Says where a file was looked for in vain, and how to make it found. */
export function explainMissing(reference: Reference, missing: Missing, source: Source) {
  const { kind, name } = reference;
  const what =
    kind === 'sound' ? `There is no sound ${JSON.stringify(name)}` : `unable to open file ${name}`;
  return {
    message: `${what}. Searched: ${sayList(missing.searched, 8)}.`,
    hint: findFix(reference, missing, source),
  };
}

function findFix(reference: Reference, { namesakes }: Missing, source: Source): string {
  const { files, otherFiles = [], sounds = [], projects } = source;
  const quoted = (path: string) => `"${nameFor(path, reference, projects)}"`;
  const unread = createResolver({ files: otherFiles, projects })(reference);
  if (unread.found === 'file') return `${unread.path} has no version that compiles. Mend it first.`;
  if (namesakes.length > 0) {
    return `Write the path of the file that you mean: ${namesakes.slice(0, 4).map(quoted).join(' or ')}.`;
  }

  const own = reference.kind === 'sound' ? sounds : [...Object.keys(files), ...otherFiles];
  const spellings = new Map([
    ...(reference.kind === 'sound' ? [] : standardLibraries).map(
      (it) => [stemOf(it), `"${it}"`] as const,
    ),
    ...own.filter((path) => path !== reference.from).map((it) => [stemOf(it), quoted(it)] as const),
  ]);
  const [similar = ''] = nearestNames(stemOf(reference.name), spellings.keys());
  const guess = spellings.get(similar);
  const advice = adviseAdding(reference, source);
  return guess ? `Did you mean ${guess}? If not: ${advice}` : advice;
}

function adviseAdding(reference: Reference, { projects }: Source): string {
  const project = projectFor(projects, reference);
  const [first] = searchOrder(
    { ...reference, name: reference.name.replaceAll('\\', '/') },
    project,
  );
  const path = first && 'path' in first ? first.path : reference.name;
  const hasFolders = /[\\/]/.test(reference.name);
  const holder = hasFolders ? 'the folder that this path starts from' : 'its folder';
  if (project && isAbsolute(reference.patch)) {
    return `Put it in ${folderOf(path)}, or give ${holder} with -I.`;
  }
  const reload = `load the patch again with ${holder} in includePaths`;
  if (reference.kind === 'sound')
    return `Add it with load, or drop it on the studio; or ${reload}.`;
  return /\.(?:lib|dsp)$/i.test(path)
    ? `Add it to the workspace as ${path}, or ${reload}.`
    : `Add it to the workspace as ${path}.lib, and import it by that name.`;
}
