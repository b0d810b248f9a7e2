import { Cell, until } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { ProjectFolder } from '../../shared/contract/project-folder';
import { diskFailure } from '../files/disk';
import { isWithin, realLocation } from '../files/paths';
import { log } from '../log';
import { WatchedFolder } from './folder';

/** The arguments of a call that opens a project. */
export interface Opening {
  path: string;
  includePaths?: string[];
}

/** Calls the active tab, with no deadline. */
type CallTab = (name: string, args: object) => Promise<unknown>;

interface OpenProject {
  folder: WatchedFolder;
  watching: Promise<void>;
  opening: Opening;
  /** Whether a tab has been given `open_project` for it, which also selects one of its patches. */
  wasShown: boolean;
  /** Whether the active tab has been given `opening`. */
  isKnownToTab: boolean;
  /** Counts the changes on disk, and those that the tab has taken in. */
  changes: number;
  changesSynced: Cell<number>;
  isSyncing: boolean;
  /** From now on no sync is asked for, since that would open it in the tab again. */
  isClosing: boolean;
}

/** After these, the tab may have opened the project all the same, or the next one will. */
const inconclusive = ['timeout', 'cancelled', 'webapp_disconnected'];

/**
 * The folders that clients have opened as projects. Only a client's call adds one, never a tab. The
 * active tab is asked to sync after each change in them.
 */
export class OpenProjects {
  /** By real path. */
  readonly #projects = new Map<string, OpenProject>();
  #callTab: CallTab | null = null;

  /** Says which tab is active, if any. A new one is given every project. */
  setTab(callTab: CallTab | null): void {
    this.#callTab = callTab;
    for (const project of this.#projects.values()) {
      project.isKnownToTab = false;
      this.#noteChange(project);
    }
  }

  /** The folder at a real path, for a tab's request. */
  require(path: string): ProjectFolder {
    const project = this.#projects.get(path);
    if (project) return project.folder;
    throw new Failure('forbidden', `${path} is not an open project.`, 'Call open_project first.');
  }

  /**
   * Grants a folder, and has it opened in the active tab, or in the next one. Links may lead into
   * `allowed`, or anywhere if that is null.
   */
  open(given: Opening, allowed: string[] | null): Promise<void> {
    return this.#grant(given, allowed, (project, opening) => {
      Object.assign(project, { opening, wasShown: false, isKnownToTab: false });
      this.#noteChange(project);
      return Promise.resolve();
    });
  }

  /** Grants a folder, and makes a client's own call that opens it in the tab. */
  openWith<Reply>(
    given: Opening,
    allowed: string[] | null,
    call: (args: object) => Promise<Reply>,
  ): Promise<Reply> {
    return this.#grant(given, allowed, async (project, opening) => {
      const reply = await call(opening);
      if (opening.includePaths) project.opening = opening;
      return reply;
    });
  }

  /** Takes a folder's grant away, whatever the tab answers. With no path, it means the only one. */
  async closeWith<Reply>(
    given: Partial<Opening>,
    call: (args: object) => Promise<Reply>,
  ): Promise<Reply> {
    const [only, ...others] = this.#projects.keys();
    const path = given.path ? await realLocation(given.path) : others.length === 0 && only;
    if (!path) return call(given);
    const project = this.#projects.get(path);
    if (project) project.isClosing = true;
    try {
      return await call({ ...given, path });
    } finally {
      await this.#unwatch(path);
    }
  }

  /** Resolves once the tab has taken in all that has been saved so far. */
  async inStep(signal: AbortSignal): Promise<void> {
    await Promise.all([...this.#projects.values()].map((project) => this.#inStep(project, signal)));
  }

  async closeAll(): Promise<void> {
    await Promise.all([...this.#projects.keys()].map((path) => this.#unwatch(path)));
  }

  async #grant<Result>(
    given: Opening,
    allowed: string[] | null,
    open: (project: OpenProject, opening: Opening) => Promise<Result>,
  ): Promise<Result> {
    const opening = { path: await realLocation(given.path) };
    const roots = allowed && (await Promise.all(allowed.map((folder) => realLocation(folder))));
    const isNew = !this.#projects.has(opening.path);
    const project = this.#projects.get(opening.path) ?? this.#watch(opening, roots);
    try {
      await project.watching;
      const includePaths = given.includePaths && (await project.folder.include(given.includePaths));
      return await open(project, { ...opening, includePaths });
    } catch (error) {
      const failure = diskFailure(error, given.path);
      if (isNew && !inconclusive.includes(failure.code)) await this.#unwatch(opening.path);
      throw failure;
    }
  }

  #watch(opening: Opening, allowed: string[] | null): OpenProject {
    const { path } = opening;
    this.#refuseNested(path);
    const mayRead = (place: string) => allowed?.some((root) => isWithin(root, place)) ?? true;
    const folder = new WatchedFolder(path, mayRead, () => this.#noteChange(project));
    const project: OpenProject = {
      folder,
      watching: folder.open(),
      opening,
      wasShown: true,
      isKnownToTab: true,
      changes: 0,
      changesSynced: new Cell(0),
      isSyncing: false,
      isClosing: false,
    };
    this.#projects.set(path, project);
    return project;
  }

  /** A file in two projects would have two histories, which would overwrite each other. */
  #refuseNested(path: string): void {
    for (const other of this.#projects.keys()) {
      if (!isWithin(other, path) && !isWithin(path, other)) continue;
      const message = `${path} shares files with ${other}, which is open.`;
      throw new Failure('conflict', message, 'Work in that project, or close_project it first.');
    }
  }

  async #unwatch(path: string): Promise<void> {
    const project = this.#projects.get(path);
    if (!project) return;
    this.#projects.delete(path);
    project.isClosing = true;
    project.changesSynced.set(Infinity);
    await project.folder.close();
  }

  async #inStep(project: OpenProject, signal: AbortSignal): Promise<void> {
    await project.folder.quiet();
    const { changes } = project;
    if (this.#callTab) await until(project.changesSynced, (synced) => synced >= changes, signal);
  }

  #noteChange(project: OpenProject): void {
    project.changes++;
    if (!project.isSyncing) void this.#sync(project);
  }

  /** Calls the tab until it has every change. Those that come during a call share the next. */
  async #sync(project: OpenProject): Promise<void> {
    project.isSyncing = true;
    while (project.changesSynced.get() < project.changes) {
      await project.watching.catch(() => null);
      const { changes, opening, wasShown, isKnownToTab } = project;
      const args = isKnownToTab ? { path: opening.path } : opening;
      if (this.#callTab && !project.isClosing) {
        project.wasShown = project.isKnownToTab = true;
        await this.#callTab(wasShown ? 'sync_project' : 'open_project', args).catch(
          (error: unknown) => {
            const { code, message } = Failure.from(error);
            log[code === 'webapp_disconnected' ? 'debug' : 'info'](`${opening.path}: ${message}`);
          },
        );
      }
      project.changesSynced.set(Math.max(changes, project.changesSynced.get()));
    }
    project.isSyncing = false;
  }
}
