import { Failure } from '../../../shared/contract/errors';
import { baseName, withSlashes } from '../../../shared/contract/filenames';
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
  /** Folders in the project, as the bridge has resolved them. */
  includePaths?: string[] | undefined;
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
  { path, includePaths }: Opening,
): Promise<{ project: OpenProject; isNew: boolean }> {
  const findOpen = () => app.projects.all.find((project) => project.path === path);
  const register = async () => {
    if (!call.reachProject) {
      const hint = 'Run `famulus --project FOLDER`, or drop the folder here to work on a copy.';
      throw new Failure('forbidden', 'Only the bridge can open a folder on disk.', hint);
    }
    const { disk, lifetime } = call.reachProject(path);
    const origin = withSlashes(path);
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

  const open = includePaths ? undefined : findOpen();
  const opened = open ? { project: open, isNew: false } : await app.memory.loads.run(register);
  await sync(app, opened.project);
  return opened;
}
