import { withChanges } from './changes';
import { versionsByFile } from './sessions';
import type { Project, Workspace } from './state';

/** The top folder of a name; undefined for a name without folders. */
const topFolder = (name: string) => /^([^/]*)\//.exec(name)?.[1];

/** The project that a file or a sound lies in, by its folder's name. */
export function projectOf({ projects }: Workspace, name: string): string | undefined {
  const folder = topFolder(name);
  return folder !== undefined && projects.has(folder) ? folder : undefined;
}

/** Projects as the resolver takes them: each folder a whole path that ends in a slash. */
export function projectsOf({ projects }: Pick<Workspace, 'projects'>) {
  return [...projects].map(([name, { includePaths }]) => ({
    folder: `${name}/`,
    includePaths: includePaths.map((path) => (path === '.' ? `${name}/` : `${name}/${path}/`)),
  }));
}

/** The files and the sounds under a folder, which is given without a closing slash. */
export function namesInFolder(workspace: Workspace, folder: string) {
  const inside = (names: Iterable<string>) =>
    [...names].filter((name) => name.startsWith(`${folder}/`));
  return {
    files: inside(versionsByFile(workspace).keys()),
    sounds: inside(workspace.sounds.keys()),
  };
}

/** The names to try in turn for a project: `synth`, `synth 2`, `synth 3`, … */
export function numberedProject(wanted: string, n: number): string {
  const name = wanted.replace(/[/\\"'[\]{};\p{Cc}]|^\.+$/gu, '_') || 'project';
  return n === 1 ? name : `${name} ${n}`;
}

/** A name for a new project that no project and no other top folder has. */
export function freeProjectName(workspace: Workspace, wanted: string): string {
  const names = [...versionsByFile(workspace).keys(), ...workspace.sounds.keys()];
  const taken = new Set([...workspace.projects.keys(), ...names.map(topFolder)]);
  let n = 1;
  while (taken.has(numberedProject(wanted, n))) n++;
  return numberedProject(wanted, n);
}

/** The project that came from this place before, or else a free name for it. */
export function projectFor(workspace: Workspace, origin: string, wanted: string): string {
  const [known] = [...workspace.projects].find(([, row]) => row.origin === origin) ?? [];
  return known ?? freeProjectName(workspace, wanted);
}

/** Sets or removes a project's row, with no undo step. Its files stay as they are. */
export function withProject(workspace: Workspace, folder: string, row: Project | null): Workspace {
  return withChanges(workspace, [['projects', folder, row]]);
}
