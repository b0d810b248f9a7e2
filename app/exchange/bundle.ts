import type { Actor } from '../../shared/contract/tools/fields';
import { followRenames, type Renames } from '../../shared/engine/compiler/syntax/references';
import type { Head, Rows, Version } from '../workspace/state';

/** Work on its way in or out. Every format is read into a bundle, and written from one. */
export interface Bundle {
  files: BundleFile[];
  sounds: BundleSound[];
  /** The file to show after the import. */
  selected: string | null;
  /** Only a whole workspace carries this. */
  head?: Pick<Head, 'view' | 'order' | 'lastPatch'> | undefined;
}

/** A patch or a library, with as much of its history as the format holds. */
export interface BundleFile {
  filename: string;
  /** Oldest first, and never empty. */
  versions: BundleVersion[];
  /** The index of the version that the file shows. */
  current: number;
  settings?: Rows['settings'] | undefined;
  orbit?: Rows['orbits'] | undefined;
}

export interface BundleVersion extends Pick<Version, 'label' | 'compiles' | 'origin'> {
  text: string;
  /** Where these are missing, the versions count from 1, and each was made from the one before. */
  number?: number | undefined;
  parent?: number | null | undefined;
  kept?: true | undefined;
  /** By default, whoever imports it, and the time of the import. */
  author?: Actor | undefined;
  createdAt?: number | undefined;
  draft?: string | undefined;
  usage?: Omit<Rows['usage'], 'filename'> | undefined;
}

/** A sound file, as it is stored. */
export interface BundleSound {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

/** A file with no history, which has yet to be checked. */
export function singleVersionFile(filename: string, text: string, label = ''): BundleFile {
  return { filename, versions: [{ text, label, compiles: null }], current: 0 };
}

/** The text of the version that the file shows. */
export function currentText({ versions, current }: BundleFile): string {
  return versions[current]?.text ?? '';
}

/** The bundle under other names, with the imports and soundfiles in it following. */
export function renameInBundle(bundle: Bundle, files: Renames, sounds: Renames): Bundle {
  const among = bundle.files.map(({ filename }) => filename);
  const follow = (text: string) => followRenames(text, { among, files, sounds });
  const nameOf = (filename: string | null) =>
    filename === null ? null : (files.get(filename) ?? filename);
  return {
    files: bundle.files.map((file) => ({
      ...file,
      filename: files.get(file.filename) ?? file.filename,
      versions: file.versions.map((version) => ({
        ...version,
        text: follow(version.text),
        draft: version.draft && follow(version.draft),
      })),
    })),
    sounds: bundle.sounds.map(({ name, bytes }) => ({ name: sounds.get(name) ?? name, bytes })),
    selected: nameOf(bundle.selected),
    head: bundle.head && { ...bundle.head, lastPatch: nameOf(bundle.head.lastPatch) },
  };
}
