import { folderOf } from '../../../../shared/contract/filenames';
import { versionsByFile } from '../../../workspace/sessions';
import type { Workspace } from '../../../workspace/state';

/** What each folder holds, by whole paths. A folder's path ends in a slash, and the top's is empty. */
export type Tree = ReadonlyMap<string, readonly string[]>;

/** Whether a path is a folder's. */
export const isFolder = (path: string): boolean => path.endsWith('/');

/** The folder that holds a file or a folder. */
export const parentOf = (path: string): string => folderOf(path.replace(/\/$/, ''));

/** The last part of a path; a folder's keeps its slash. */
export const ownName = (path: string): string => path.slice(parentOf(path).length);

/** Whether a name lies in folders. One such as `../x.lib` only looks like a path. */
export const isInTree = (name: string): boolean =>
  name.includes('/') && !/(^|\/)\.{0,2}(\/|$)/.test(name);

/** What the row of a file or a sound says: in the tree, its name without its folders. */
export const rowName = (name: string): string => (isInTree(name) ? ownName(name) : name);

const collator = new Intl.Collator('en', { numeric: true });
const compare = (a: string, b: string) => collator.compare(a, b);

/** The tree of these paths: projects first, then other folders, then files, each in order of name. */
export function buildTree(projects: string[], names: string[]): Tree {
  const tree = new Map<string, string[]>();
  const known = new Set(['']);
  for (let path of [...projects, ...names]) {
    for (; !known.has(path); path = parentOf(path)) {
      known.add(path);
      const siblings = tree.get(parentOf(path)) ?? [];
      siblings.push(path);
      tree.set(parentOf(path), siblings);
    }
  }
  const rank = (path: string) => (isFolder(path) ? Number(!projects.includes(path)) : 2);
  for (const children of tree.values()) {
    children.sort((a, b) => rank(a) - rank(b) || compare(a, b));
  }
  return tree;
}

/** The folder of each project, also of an empty one. */
export const projectFolders = ({ projects }: Workspace): string[] =>
  [...projects.keys()].map((name) => `${name}/`);

/** Every folder of the workspace, in order of path. */
export function listFolders(workspace: Workspace): string[] {
  const names = [...versionsByFile(workspace).keys(), ...workspace.sounds.keys()].filter(isInTree);
  const tree = buildTree(projectFolders(workspace), names);
  return [...tree.values()].flat().filter(isFolder).sort(compare);
}
