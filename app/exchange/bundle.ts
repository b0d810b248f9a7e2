import { isSongName } from '../../shared/contract/project-files';
import type { Actor } from '../../shared/contract/tools/fields';
import { createMover } from '../../shared/engine/compiler/dependencies';
import { projectsOf } from '../workspace/projects';
import type { Head, Rows, Version } from '../workspace/state';

/** Work on its way in or out. Every format is read into a bundle, and written from one. */
export interface Bundle {
  files: BundleFile[];
  sounds: BundleSound[];
  /** The top folders among its names that are projects. */
  projects?: BundleProject[] | undefined;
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

/** A project, by the name of its folder. */
export interface BundleProject {
  name: string;
  includePaths: string[];
  origin?: string | null | undefined;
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

/** The names of its files, then those of its sounds. */
export const listNames = ({ files, sounds }: Bundle): string[] => [
  ...files.map(({ filename }) => filename),
  ...sounds.map(({ name }) => name),
];

/** New names by old. Those that are not in it stay. */
export type Moves = ReadonlyMap<string, string>;

/** Projects as the workspace stores them, by their names. */
export const projectRows = (projects: BundleProject[] = []) =>
  new Map(
    projects.map(({ name, includePaths, origin = null }) => [name, { includePaths, origin }]),
  );

/** Projects as the resolver takes them. */
export const resolverProjects = (projects: BundleProject[] | undefined) =>
  projectsOf({ projects: projectRows(projects) });

/** Gives the function that makes a text of a bundle's file follow these moves. */
export function followMoves(
  bundle: Bundle,
  moves: Moves,
  projectsAfter = bundle.projects,
  projects = resolverProjects(bundle.projects),
): (text: string, filename: string) => string {
  if (moves.size === 0) return (text) => text;
  const files = bundle.files.map(({ filename }) => filename);
  const sounds = bundle.sounds.map(({ name }) => name);
  const follow = createMover({ files, sounds, projects }, moves, resolverProjects(projectsAfter));
  // A workspace or a song has many patches; any other bundle is read by the one that it shows.
  const reader = !bundle.head && !isSongName(bundle.selected ?? '') && bundle.selected;
  return (text, filename) => follow(text, filename, reader || filename);
}

function rename(
  bundle: Bundle,
  nameOf: (name: string) => string,
  follow: (text: string, filename: string) => string,
): Bundle {
  const { files, sounds, selected, head } = bundle;
  return {
    ...bundle,
    files: files.map((file) => ({
      ...file,
      filename: nameOf(file.filename),
      versions: file.versions.map((version) => ({
        ...version,
        text: follow(version.text, file.filename),
        draft: version.draft && follow(version.draft, file.filename),
      })),
    })),
    sounds: sounds.map(({ name, bytes }) => ({ name: nameOf(name), bytes })),
    selected: selected && nameOf(selected),
    head: head && { ...head, lastPatch: head.lastPatch && nameOf(head.lastPatch) },
  };
}

/**
 * The bundle with some files and sounds moved. An import or a soundfile that would no longer mean
 * what it did is rewritten. The projects may be others afterwards, and before than its own.
 */
export function moveInBundle(...args: Parameters<typeof followMoves>): Bundle {
  const [bundle, moves, projects = bundle.projects] = args;
  return { ...rename(bundle, (name) => moves.get(name) ?? name, followMoves(...args)), projects };
}

/** The bundle with all that lies in one folder moved to another, and no text changed. */
export function moveFolder(bundle: Bundle, from: string, to: string): Bundle {
  const nameOf = (name: string) => (name.startsWith(from) ? to + name.slice(from.length) : name);
  return rename(bundle, nameOf, (text) => text);
}
