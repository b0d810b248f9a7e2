// Edits of whole files, sounds and folders. Each is one undo step.

import { Failure } from '../../shared/contract/errors';
import { baseName } from '../../shared/contract/filenames';
import { nearestNames } from '../../shared/contract/nearest';
import { isSourceName } from '../../shared/contract/project-files';
import { sayList } from '../../shared/contract/wording';
import { withChanges } from './changes';
import { recordStep, type StepDetails } from './history';
import { namesInFolder } from './projects';
import { select, withoutStalePointers } from './selection';
import { versionsByFile, versionsOf } from './sessions';
import {
  versionKey,
  type Change,
  type Draft,
  type Move,
  type Stamp,
  type Version,
  type Workspace,
} from './state';
import { withMoves, withVersion } from './versions';

/** A file, a sound, or a folder with all that lies in it. A folder's name ends in a slash. */
export interface Target {
  name: string;
  files: string[];
  sounds: string[];
}

/** What a name stands for, or a `not_found`. A folder's closing slash may be left out. */
export function requireTarget(workspace: Workspace, name: string): Target {
  if (versionsByFile(workspace).has(name)) return { name, files: [name], sounds: [] };
  if (workspace.sounds.has(name)) return { name, files: [], sounds: [name] };
  const folder = name.replace(/\/$/, '');
  const { files, sounds } = namesInFolder(workspace, folder);
  if (files.length + sounds.length > 0 || workspace.projects.has(folder)) {
    return { name: `${folder}/`, files, sounds };
  }
  const near = nearestNames(name, [
    ...versionsByFile(workspace).keys(),
    ...workspace.sounds.keys(),
  ]);
  throw new Failure(
    'not_found',
    `There is no ${name.slice(0, 200)}.`,
    `list_files shows what there is${near.length > 0 ? `, such as ${sayList(near)}` : ''}.`,
  );
}

const isFolder = (name: string) => name.endsWith('/');

const endingOf = (name: string) => name.slice(name.lastIndexOf('.')).toLowerCase();

function checkNewName(workspace: Workspace, from: string, to: string): void {
  const isSound = !isSourceName(from);
  if (isSound === isSourceName(to) || (!isSound && endingOf(from) !== endingOf(to))) {
    throw new Failure(
      'invalid_args',
      `${to} is another kind of file than ${from}.`,
      isSound ? 'Keep its ending.' : `Keep the ending ${endingOf(from)}.`,
    );
  }
  if (versionsByFile(workspace).has(to) || workspace.sounds.has(to)) {
    throw new Failure('conflict', `There is already a file named ${to}.`, 'Choose another name.');
  }
}

/** A project goes with its top folder, and an include path with the folder that it names. */
function moveProject({ projects }: Workspace, from: string, to: string): Change[] {
  const [[top = '', ...inner], [newTop = '', ...newInner]] = [from.split('/'), to.split('/')];
  const project = projects.get(top);
  if (!project || !isFolder(from)) return [];
  const [path, newPath] = [inner.join('/'), newInner.join('/')];
  if (path === '') {
    const staysProject = newTop !== '' && newPath === '' && !projects.has(newTop);
    return [
      ['projects', top, null],
      ...(staysProject ? [['projects', newTop, project] satisfies Change] : []),
    ];
  }
  const includePaths = project.includePaths.flatMap((included) => {
    if (!`${included}/`.startsWith(path)) return included;
    return newTop === top ? (newPath + `${included}/`.slice(path.length)).slice(0, -1) || '.' : [];
  });
  return [['projects', top, { ...project, includePaths }]];
}

/** A rename, worked out: the new name of each file and sound, and the workspace that has them. */
export interface Renaming {
  to: string;
  files: Move[];
  sounds: Move[];
  renamed: Workspace;
}

/** Renames a target, with no step. Given a folder as its new name, a file moves into it. */
export function planRename(workspace: Workspace, target: Target, wanted: string): Renaming {
  const from = target.name;
  const to =
    isFolder(from) === isFolder(wanted) ? wanted : wanted + (isFolder(from) ? '/' : baseName(from));
  if (to === from) return { to, files: [], sounds: [], renamed: workspace };
  if (isFolder(from) && to.startsWith(from)) {
    throw new Failure(
      'invalid_args',
      `${from} cannot move into itself.`,
      'Choose a folder outside it.',
    );
  }
  const move = (name: string): Move => [name, to + name.slice(from.length)];
  const [files, sounds] = [target.files.map(move), target.sounds.map(move)];
  for (const [old, name] of [...files, ...sounds]) checkNewName(workspace, old, name);
  const renamed = withChanges(withMoves(workspace, files), [
    ...sounds.flatMap(([old, name]): Change[] => [
      ['sounds', old, null],
      ['sounds', name, workspace.sounds.get(old) ?? null],
    ]),
    ...moveProject(workspace, from, to),
  ]);
  return { to, files, sounds, renamed };
}

/** The details of the step that renames a target. Undoing the rename of one file selects it. */
export function renameStep({ name }: Target, { to, files }: Renaming, stamp: Stamp): StepDetails {
  const focus = { undoFocus: { filename: name }, redoFocus: { filename: to } };
  return { ...stamp, ...focus, label: `renamed ${name} to ${to}`, moves: files };
}

/** Deletes a target with its versions, its settings and its `drafts`. */
export function deleteTarget(
  workspace: Workspace,
  { name, files, sounds }: Target,
  stamp: Stamp,
  drafts: Draft[],
): Workspace {
  const emptied = withChanges(workspace, [
    ...files.flatMap((filename): Change[] => [
      ...versionsOf(workspace, filename).map((version): Change => [
        'versions',
        versionKey(version),
        null,
      ]),
      ['settings', filename, null],
    ]),
    ...sounds.map((sound): Change => ['sounds', sound, null]),
    ...(isFolder(name) ? [['projects', name.slice(0, -1), null] satisfies Change] : []),
  ]);
  const { selected } = workspace.head;
  return recordStep(workspace, withoutStalePointers(emptied), {
    ...stamp,
    label: `deleted ${name}`,
    undoFocus: { filename: selected !== null && files.includes(selected) ? selected : name },
    undoDrafts: drafts,
  });
}

/** Starts a new file from one version, with its patch's values and presets and the `draft` over it. */
export function duplicateFile(
  workspace: Workspace,
  source: Version,
  to: string,
  stamp: Stamp,
  draft?: string,
): Workspace {
  checkNewName(workspace, source.filename, to);
  const copy = { filename: to, sha1: source.sha1 };
  const fresh = { ...copy, label: `copy of ${source.filename}`, compiles: source.compiles };
  const copied = withChanges(withVersion(workspace, fresh, stamp), [
    ['settings', to, workspace.settings.get(source.filename) ?? null],
  ]);
  return recordStep(workspace, select(copied, copy, stamp.at), {
    ...stamp,
    label: `duplicated ${source.filename} as ${to}`,
    undoFocus: { filename: source.filename },
    redoFocus: copy,
    redoDrafts: draft === undefined ? [] : [{ ...copy, text: draft }],
  });
}
