import { baseName } from '../../shared/contract/filenames';
import { sameJson } from '../workspace/changes';
import { currentText, type Bundle, type BundleFile, type BundleSound } from './bundle';
import { findReferences } from '../../shared/engine/compiler/syntax/references';

/** The parts of a file that count as a change. Its usage and its Orbit do not. */
const workIn = ({ versions, current, settings }: BundleFile) => [
  versions.map(({ text, draft }) => [text, draft]),
  current,
  settings,
];

const sameBytes = (a: Uint8Array, b: Uint8Array) =>
  a.length === b.length && a.every((byte, at) => byte === b[at]);

const nameOf = (item: BundleFile | BundleSound) => ('name' in item ? item.name : item.filename);

/** Without their folders, since an import may leave those out. */
function namesIn(texts: string[], filename: string): Set<string> {
  const named = texts
    .map((text) => findReferences(text, filename))
    .flatMap(({ files, sounds }) => [...files, ...sounds]);
  return new Set(named.map(baseName));
}

/**
 * The part of a workspace that is new since an earlier copy of it: what has changed, the files that
 * sound different for it, and whatever those name, so that their imports can follow a renaming.
 */
export function findChangedSince(earlier: Bundle, bundle: Bundle): Bundle {
  const oldFiles = new Map(earlier.files.map((file) => [file.filename, workIn(file)]));
  const oldSounds = new Map(earlier.sounds.map(({ name, bytes }) => [name, bytes]));
  const changed = new Set([
    ...bundle.files.filter((file) => !sameJson(oldFiles.get(file.filename), workIn(file))),
    ...bundle.sounds.filter(
      ({ name, bytes }) => !sameBytes(oldSounds.get(name) ?? new Uint8Array(), bytes),
    ),
  ]);

  const readers = bundle.files.map((file) => ({
    file,
    reads: namesIn([currentText(file)], file.filename),
  }));
  // A set's iterator also visits what is added on the way.
  for (const item of changed) {
    for (const { file, reads } of readers) if (reads.has(baseName(nameOf(item)))) changed.add(file);
  }
  for (const item of changed) {
    const named = namesIn(
      'versions' in item ? item.versions.map(({ text }) => text) : [],
      nameOf(item),
    );
    for (const other of [...bundle.files, ...bundle.sounds]) {
      if (named.has(baseName(nameOf(other)))) changed.add(other);
    }
  }

  const files = bundle.files.filter((file) => changed.has(file));
  const ifNew = (name: string | null) =>
    files.some((file) => file.filename === name) ? name : null;
  return {
    files,
    sounds: bundle.sounds.filter((sound) => changed.has(sound)),
    projects: bundle.projects?.filter(
      (project) =>
        !earlier.projects?.some((old) => sameJson(old, project)) ||
        [...changed].some((item) => nameOf(item).startsWith(`${project.name}/`)),
    ),
    selected: ifNew(bundle.selected),
    head: bundle.head && { ...bundle.head, lastPatch: ifNew(bundle.head.lastPatch) },
  };
}
