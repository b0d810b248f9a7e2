import {
  isProjectPath,
  type DiskFile,
  type ProjectFolder,
} from '../../shared/contract/project-folder';
import { Failure } from '../../shared/contract/errors';
import { withChanges } from './changes';
import { nextStep } from './history';
import { TaskQueue } from '../../shared/contract/queue';
import { findCommit, versionsOf } from './sessions';
import { commitId, type Change, type Step, type Workspace } from './state';
import type { Store } from './store';

/** A project that is being kept in step with its folder on disk. */
export class OpenProject {
  /** Syncs take turns. */
  readonly syncs = new TaskQueue();
  /** The sync that waits for its turn. It will see every change so far, so none needs another. */
  nextSync: Promise<void> | null = null;
  /** By filename, as of the last scan. */
  diskFiles = new Map<string, DiskFile>();
  /** By filename: the files on disk that could not be taken in, so that they are not read again. */
  readonly refused = new Map<string, { hash: string; warning: string }>();
  /** By filename: the step of `delete_file`. The file is off the disk while that is in effect. */
  readonly deletions = new Map<string, Step>();
  /** The files that left the workspace but not the disk, and so were read again, until that is said. */
  readonly returned: string[] = [];

  constructor(
    readonly folder: string,
    readonly path: string,
    readonly disk: ProjectFolder,
  ) {}

  /** A file's path under the folder on disk. */
  nameOnDisk(filename: string): string {
    return filename.slice(this.folder.length + 1);
  }

  holds(filename: string): boolean {
    return filename.startsWith(`${this.folder}/`);
  }
}

/** Whether a step gave a file or a sound another name. */
function wasMoved(
  before: Workspace,
  after: Workspace,
  name: string,
  { moves = [] }: Step,
): boolean {
  const sha1 = before.sounds.get(name)?.sha1;
  return (
    moves.some(([from]) => from === name) ||
    [...after.sounds].some(([other, sound]) => sound.sha1 === sha1 && !before.sounds.has(other))
  );
}

const alertsKept = 20;

/** The open projects. They last as long as the connection to the bridge that granted them. */
export class OpenProjects {
  readonly #projects = new Set<OpenProject>();
  readonly #deleting: string[] = [];
  #alerts: { text: string; told: Set<string> }[] = [];

  constructor(
    private readonly store: Store,
    private readonly notify: (notice: string) => void,
  ) {
    store.review = (before, after) => this.#review(before, after);
  }

  get all(): OpenProject[] {
    return [...this.#projects];
  }

  /** Keeps a project open until the signal aborts. */
  add(project: OpenProject, until: AbortSignal): void {
    until.throwIfAborted();
    until.addEventListener('abort', () => this.remove(project));
    this.#projects.add(project);
    this.#publish();
  }

  remove(project: OpenProject): void {
    if (this.#projects.delete(project)) this.#publish();
  }

  /** Runs `delete_file` of a file, a sound or a folder. No other step may remove one from the disk. */
  async whileDeleting<T>(name: string, work: () => Promise<T>): Promise<T> {
    this.#deleting.push(name);
    try {
      return await work();
    } finally {
      this.#deleting.splice(this.#deleting.indexOf(name), 1);
    }
  }

  /** Tells the person at once, and each assistant in its next reply that has warnings. */
  alert(text: string): void {
    this.notify(text);
    if (this.#alerts.some((alert) => alert.text === text)) return;
    this.#alerts = [...this.#alerts.slice(1 - alertsKept), { text, told: new Set() }];
  }

  /** The alerts that this assistant has not been given yet. */
  takeAlerts(assistant: string): string[] {
    const fresh = this.#alerts.filter(({ told }) => !told.has(assistant));
    for (const { told } of fresh) told.add(assistant);
    return fresh.map(({ text }) => text);
  }

  /** Every undo step passes here, so that no command can do to a project what the disk cannot follow. */
  #review(before: Workspace, after: Workspace): Workspace {
    if (after.head.step === before.head.step || this.#projects.size === 0) return after;
    const step = after.steps === before.steps ? undefined : nextStep(after, 'undo');
    if (step) {
      for (const project of this.#projects) this.#checkStep(project, before, after, step);
      return after;
    }
    // The step that is undone may be the `load` that made a project which is open now.
    const kept = this.all.filter(({ folder }) => !after.projects.has(folder));
    return withChanges(
      after,
      kept.map(({ folder }): Change => ['projects', folder, before.projects.get(folder) ?? null]),
    );
  }

  #checkStep(project: OpenProject, before: Workspace, after: Workspace, step: Step): void {
    if (!after.projects.has(project.folder)) {
      const message = `${project.folder} is open on ${project.path}, so it cannot be moved or deleted.`;
      throw new Failure(
        'conflict',
        message,
        'Close it first: call close_project, or stop Famulus.',
      );
    }
    if (before.versions === after.versions && before.sounds === after.sounds) return;
    const named = step.redo.changes.flatMap(([table, , row]) =>
      table === 'versions' && row ? row.filename : [],
    );
    for (const filename of [...named, ...(step.moves ?? []).map(([, to]) => to)]) {
      if (!project.holds(filename) || isProjectPath(project.nameOnDisk(filename))) continue;
      throw new Failure(
        'invalid_args',
        `${filename} cannot be a file in the project ${project.folder}.`,
        'No part of its path may be empty, start with a dot, or be node_modules.',
      );
    }
    for (const [filename, { readOnly }] of project.diskFiles) {
      const was = findCommit(before, filename);
      if (!was || was.id === findCommit(after, filename)?.id) continue;
      if (readOnly) {
        throw new Failure(
          'forbidden',
          `${filename} ${readOnly}, so it is read-only here. Nothing was changed.`,
          'Change it with another editor, or work on a copy under another name.',
        );
      }
      const isKept = versionsOf(after, filename).some((version) => commitId(version) === was.id);
      if (isKept || after.sounds.has(filename) || wasMoved(before, after, filename, step)) continue;
      const isMeant = (name: string) => `${filename}/`.startsWith(name.replace(/\/?$/, '/'));
      if (!this.#deleting.some(isMeant)) {
        throw new Failure(
          'conflict',
          `That is what ${filename} holds on disk, so nothing was deleted.`,
          'To remove the file from the disk, use delete_file.',
        );
      }
      project.deletions.set(filename, step);
    }
  }

  #publish(): void {
    this.store.setTab({ projects: this.all.map(({ folder, path }) => ({ folder, path })) });
  }
}
