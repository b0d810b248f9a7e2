// Keeps an open project and its folder in step. A sync compares both sides with the `onDisk` rows,
// which say what they last agreed on, so it needs no log of events and may be cut off at any point.
import { Failure } from '../../../shared/contract/errors';
import { tools, type ToolName } from '../../../shared/contract/tools';
import { sayList } from '../../../shared/contract/wording';
import type { Call } from '../call';
import type { Context } from '../context';
import type { OpenProject } from '../../workspace/open-projects';
import { isUnwritten } from '../../workspace/on-disk';
import { namesInFolder } from '../../workspace/projects';
import { findCommit, isMissingOnDisk } from '../../workspace/sessions';
import type { Workspace } from '../../workspace/state';
import { pull } from './pull';
import { planMoves, planWrites, push } from './push';

/** A file that changes under each of these tries is left until it next changes. */
const tries = 4;

/** Every file of a project that the workspace has, or has had on disk. */
function knownFiles(workspace: Workspace, project: OpenProject): string[] {
  const { files, sounds } = namesInFolder(workspace, project.folder);
  const remembered = [...workspace.onDisk.keys()].filter((name) => project.holds(name));
  return [...new Set([...files, ...sounds, ...remembered])];
}

/** The files that have changed in the workspace since they were last in step. */
function findPending(workspace: Workspace, project: OpenProject): string[] {
  return knownFiles(workspace, project).filter((filename) => {
    if (isUnwritten(workspace, filename)) return true;
    const isHere = findCommit(workspace, filename) && !isMissingOnDisk(workspace, filename);
    const wasThere = workspace.onDisk.get(filename)?.hash;
    return Boolean(isHere) !== Boolean(wasThere) && !project.refused.has(filename);
  });
}

/** Resolves with false if either side changed under it. */
async function syncOnce(app: Context, project: OpenProject): Promise<boolean> {
  const scanned = await project.disk.scan();
  project.diskFiles = new Map(scanned.map((file) => [`${project.folder}/${file.name}`, file]));
  const allFiles = () => [
    ...new Set([...knownFiles(app.store.workspace, project), ...project.diskFiles.keys()]),
  ];
  const filesAtRest = () => allFiles().filter((name) => !project.diskFiles.get(name)?.isBeingSaved);

  // A file that has left the workspace is read in again, unless it was renamed or deleted. So each
  // of the later steps starts only when no such move is outstanding.
  const tried = new Set<string>();
  const newMoves = () => planMoves(app, project, allFiles()).filter((m) => !tried.has(m.filename));
  const moves = newMoves();
  for (const { filename } of moves) tried.add(filename);
  if (!(await push(app, moves)) || newMoves().length > 0) return false;

  const isPulled = await pull(app, project, filesAtRest(), () => void sync(app, project));
  if (newMoves().length > 0) return false;
  return (await push(app, planWrites(app, project, filesAtRest()))) && isPulled;
}

/** Brings both sides in step. It never rejects: what goes wrong becomes an alert. */
export function sync(app: Context, project: OpenProject): Promise<void> {
  const isOpen = () => app.projects.all.includes(project);
  return (project.nextSync ??= project.syncs.run(async () => {
    project.nextSync = null;
    try {
      for (let tried = 0; tried < tries && isOpen(); tried++) {
        if (await syncOnce(app, project)) return;
      }
    } catch (thrown) {
      const { code, message, hint } = Failure.from(thrown);
      if (code === 'webapp_disconnected' || !isOpen()) return;
      app.projects.alert(`${project.folder} is out of step with the disk. ${message} ${hint}`);
    }
  }));
}

/** Whether anything has changed that the disk could have to follow. */
const hasWorkChanged = (before: Workspace, after: Workspace): boolean =>
  before.versions !== after.versions ||
  before.sounds !== after.sounds ||
  before.missing !== after.missing;

/** Syncs after each change to the project's files in the workspace, for as long as it is open. */
export function followCommits(app: Context, project: OpenProject): void {
  let seen = app.store.workspace;
  const stop = app.store.subscribe(({ workspace }) => {
    if (!app.projects.all.includes(project)) {
      stop();
      return;
    }
    const isNews = hasWorkChanged(seen, workspace);
    seen = workspace;
    if (isNews && findPending(workspace, project).length > 0) void sync(app, project);
  });
}

/** Waits until all that has been committed is on disk. Resolves with warnings of what is not. */
export async function flushProjects(app: Context): Promise<string[]> {
  const flush = async (project: OpenProject) => {
    const pending = () => findPending(app.store.workspace, project);
    if (pending().length > 0) await project.syncs.drained();
    if (pending().length > 0) await sync(app, project);
    return pending();
  };
  const left = (await Promise.all(app.projects.all.map(flush))).flat();
  const returned = app.projects.all.flatMap((project) => project.returned.splice(0));
  return [
    left.length > 0 &&
      `Not yet on disk: ${sayList(left, 5)}. That is tried again at the next change.`,
    returned.length > 0 &&
      `Still on disk, and so back in the project: ${sayList(returned, 5)}. Only delete_file removes a file.`,
  ].filter((warning) => typeof warning === 'string');
}

/** Waits until a call's changes since `before` are on disk, and adds the warnings to its reply. */
export async function finishOnDisk(
  app: Context,
  { actor }: Call,
  name: ToolName,
  before: Workspace,
  reply: { warnings?: string[] },
): Promise<object> {
  const isEdit = tools[name].access !== 'reads' && name !== 'sync_project';
  const flushed =
    isEdit && hasWorkChanged(before, app.store.workspace) ? await flushProjects(app) : [];
  if (!('warnings' in tools[name].output.shape)) return reply;
  const alerts = actor.kind === 'assistant' ? app.projects.takeAlerts(actor.name) : [];
  const warnings = [...alerts, ...flushed];
  return warnings.length > 0
    ? { ...reply, warnings: [...warnings, ...(reply.warnings ?? [])] }
    : reply;
}
