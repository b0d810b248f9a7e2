import { Failure } from '../../shared/contract/errors';
import type { projectTools } from '../../shared/contract/tools/projects';
import { sayList } from '../../shared/contract/wording';
import { choosePatch } from '../exchange/read-folder';
import type { Call } from '../services/call';
import { openProject } from '../services/sync/open';
import { flushProjects } from '../services/sync/sync';
import type { Context, Handlers } from '../services/context';
import type { OpenProject } from '../workspace/open-projects';
import { withRestoredOnDisk } from '../workspace/on-disk';
import { namesInFolder } from '../workspace/projects';
import { select } from '../workspace/selection';
import { currentVersion, isMissingOnDisk } from '../workspace/sessions';
import type { Workspace } from '../workspace/state';

/** A reply names this many files at most; list_files has the rest. */
const filesNamed = 500;
const refusalsNamed = 10;

/** The files and the sounds that a project has on disk. */
function listProjectFiles(workspace: Workspace, { folder }: OpenProject): string[] {
  const { files, sounds } = namesInFolder(workspace, folder);
  return [...files, ...sounds].filter((name) => !isMissingOnDisk(workspace, name)).sort();
}

/** Selects a project's main patch, unless one of its files is selected. */
async function showProject(app: Context, call: Call, project: OpenProject): Promise<void> {
  const { workspace } = app.store;
  if (project.holds(workspace.head.selected ?? '')) return;
  const texts = new Map<string, string>();
  for (const filename of listProjectFiles(workspace, project)) {
    const version = currentVersion(workspace, filename);
    if (version) texts.set(filename, await app.texts.get(version.sha1).catch(() => ''));
  }
  const main = choosePatch(texts, project.folder) ?? '';
  const show = (latest: Workspace) => {
    const version = currentVersion(latest, main);
    return version ? select(latest, version, Date.now()) : latest;
  };
  await app.store.commit(show, undefined, call.actor);
}

function describeProject({ store }: Context, project: OpenProject) {
  const files = listProjectFiles(store.workspace, project);
  const refusals = [...project.refused.values()].map(({ warning }) => warning);
  const emptyIncludes = store.workspace.projects
    .get(project.folder)
    ?.includePaths.filter(
      (path) =>
        path !== '.' && !files.some((file) => file.startsWith(`${project.folder}/${path}/`)),
    );
  const warnings = [
    ...(emptyIncludes ?? []).map(
      (path) => `The include path ${project.path}/${path} holds no files.`,
    ),
    ...refusals.slice(0, refusalsNamed),
    refusals.length > refusalsNamed && `${refusals.length} files in all were not read.`,
    files.length > filesNamed && `There are ${files.length} files; list_files gives the rest.`,
    files.length === 0 && `There are no files yet. Submit one as ${project.folder}/NAME.dsp.`,
  ].filter((warning) => typeof warning === 'string');
  return {
    folder: project.folder,
    path: project.path,
    files: files.slice(0, filesNamed),
    warnings,
  };
}

export const projectHandlers: Handlers<typeof projectTools> = {
  async open_project(args, call, app) {
    const { project } = await openProject(app, call, args);
    await showProject(app, call, project);
    return { ...describeProject(app, project), filename: app.store.workspace.head.selected };
  },

  async sync_project(args, call, app) {
    const { project, isNew } = await openProject(app, call, args);
    if (isNew) await showProject(app, call, project);
    return {};
  },

  async close_project({ path }, _call, app) {
    const open = app.projects.all;
    const project = open.find((project) => project.path === path);
    if (!project) {
      const paths = sayList(open.map((project) => project.path));
      const hint = open.length > 0 ? `Give the path of one: ${paths}.` : 'open_project opens one.';
      throw path === undefined && open.length > 0
        ? new Failure('invalid_args', 'Several projects are open.', hint)
        : new Failure('not_found', `No project is open${path ? ` at ${path}` : ''}.`, hint);
    }
    const warnings = await flushProjects(app);
    app.projects.remove(project);
    await project.syncs.drained();
    return { ...describeProject(app, project), warnings };
  },

  async restore_file({ filename }, _call, app) {
    if (!isMissingOnDisk(app.store.workspace, filename)) {
      const message = `${filename} is not a file that has vanished from a project's folder.`;
      throw new Failure('not_found', message, 'list_files marks those as `missing`.');
    }
    await app.store.commit((workspace) => withRestoredOnDisk(workspace, filename));
    return { filename, warnings: [] };
  },
};
