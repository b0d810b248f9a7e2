import { Failure } from '../../../shared/contract/errors';
import { baseName, normalizeName } from '../../../shared/contract/filenames';
import type { Call } from '../call';
import type { Context } from '../context';
import { OpenProject } from '../../workspace/open-projects';
import { withChanges } from '../../workspace/changes';
import { withNothingToWrite } from '../../workspace/on-disk';
import { namesInFolder, projectFor, withProject } from '../../workspace/projects';
import type { Change, Workspace } from '../../workspace/state';
import { followCommits, sync } from './sync';

interface Opening {
  /** A real path, which the bridge has granted. */
  path: string;
  includePaths?: string[] | undefined;
}

const withSlashes = (path: string) => (path.startsWith('/') ? path : path.replaceAll('\\', '/'));

/** An include path as a project keeps it: relative to its folder. */
function relativeInclude(root: string, given: string): string {
  const path = withSlashes(given);
  const isAbsolute = /^(\/|~|[a-z]:)/i.test(path);
  const whole = normalizeName(`${isAbsolute ? '' : `${root}/`}${path}/`).replace(/\/+$/, '/');
  if (whole.startsWith(`${root}/`)) return whole.slice(root.length + 1, -1) || '.';
  throw new Failure(
    'invalid_args',
    `The include path ${given} lies outside ${root}.`,
    'Open a folder that holds both, or make a symbolic link to it in the project and name that.',
  );
}

/** Ties a top folder to a path. What the workspace had there before is not written to the disk. */
function withSyncedFolder(workspace: Workspace, folder: string, path: string): Workspace {
  if (workspace.syncedFolders.get(folder) === path) return workspace;
  const forgotten = (['onDisk', 'missing'] as const).flatMap((table) =>
    [...workspace[table].keys()]
      .filter((name) => name.startsWith(`${folder}/`))
      .map((name): Change => [table, name, null]),
  );
  const { files, sounds } = namesInFolder(workspace, folder);
  const tied = withChanges(workspace, [...forgotten, ['syncedFolders', folder, path]]);
  return withNothingToWrite(tied, [...files, ...sounds]);
}

/** Opens a project unless it is open, and brings it in step. `isNew`: the workspace lacked it. */
export async function openProject(
  app: Context,
  call: Call,
  { path, includePaths: given }: Opening,
): Promise<{ project: OpenProject; isNew: boolean }> {
  const findOpen = () => app.projects.all.find((project) => project.path === path);
  const register = async () => {
    if (!call.reachProject) {
      const hint = 'Run `famulus --project FOLDER`, or drop the folder here to work on a copy.';
      throw new Failure('forbidden', 'Only the bridge can open a folder on disk.', hint);
    }
    const { disk, lifetime } = call.reachProject(path);
    const origin = withSlashes(path);
    const includePaths = given?.map((include) => relativeInclude(origin, include));
    // This fails unless the bridge has granted the folder.
    await disk.scan();

    let [folder, isNew] = ['', false];
    await app.store.commit((workspace) => {
      folder = findOpen()?.folder ?? projectFor(workspace, origin, baseName(origin));
      const known = workspace.projects.get(folder);
      isNew = known === undefined;
      const row = { includePaths: includePaths ?? known?.includePaths ?? [], origin };
      return withSyncedFolder(withProject(workspace, folder, row), folder, path);
    });
    const open = findOpen();
    if (open) return { project: open, isNew };
    const project = new OpenProject(folder, path, disk);
    app.projects.add(project, lifetime);
    followCommits(app, project);
    return { project, isNew };
  };

  const open = given ? undefined : findOpen();
  const opened = open ? { project: open, isNew: false } : await app.memory.loads.run(register);
  await sync(app, opened.project);
  return opened;
}
