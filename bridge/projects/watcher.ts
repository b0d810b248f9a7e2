import { basename, relative, resolve, sep } from 'node:path';
import type { FSWatcher } from 'chokidar';
import { Cell, until } from '../../shared/contract/cell';
import { isPassedOver } from '../../shared/contract/project-files';
import { isWithin } from '../files/paths';
import { log } from '../log';
import { isProjectFile } from './scan';

/** A save or a checkout is over when nothing has changed for this long. */
const quietMs = 40;
/** A program that never stops writing holds the rest up no longer than this. */
const longestWaitMs = 300;

interface WatcherHooks {
  /** Whether the file at this path is as we have just written it, so that its event is no news. */
  isOwnWrite(path: string): boolean;
  onChange(): void;
}

/** Reports changes to a project's sources and sounds, once for each burst. It never polls. */
export class FolderWatcher {
  /** When the burst that is under way began. */
  readonly #burstStart = new Cell<number | null>(null);
  readonly #linkTargets = new Set<string>();
  readonly #root: string;
  readonly #hooks: WatcherHooks;
  #watcher: FSWatcher | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(root: string, hooks: WatcherHooks) {
    this.#root = root;
    this.#hooks = hooks;
  }

  /** Resolves once every later change will be seen. */
  async start(): Promise<void> {
    const { watch } = await import('chokidar');
    const watcher = (this.#watcher = watch(this.#root, {
      ignoreInitial: true,
      followSymlinks: false,
      ignorePermissionErrors: true,
      atomic: false,
      ignored: (path, stats) =>
        this.#isPassedOver(path) || (stats?.isFile() === true && !isProjectFile(path)),
    }));
    watcher.on('all', (event, path) => {
      if (!event.endsWith('Dir')) this.#notice(path);
    });
    // These come before the file is looked at, so a call that follows a save at once waits for it.
    watcher.on('raw', (_event, name, details) => {
      const { watchedPath } = details as { watchedPath?: string };
      if (!name || !watchedPath) return;
      const path = basename(watchedPath) === name ? watchedPath : resolve(watchedPath, name);
      if (isProjectFile(name) || !basename(name).includes('.')) this.#notice(path);
    });
    watcher.on('error', (error) => log.info(`cannot watch all of ${this.#root}: ${String(error)}`));
    await new Promise<void>((ready) => watcher.once('ready', ready));
  }

  /** Also watches where the folder's links lead. */
  follow(targets: string[]): void {
    for (const target of targets) {
      const isWatched = isWithin(this.#root, target) && !this.#isPassedOver(target);
      if (isWatched || this.#linkTargets.has(target) || this.#watcher?.closed) continue;
      this.#linkTargets.add(target);
      this.#watcher?.add(target);
    }
  }

  /** Resolves when no burst is under way. */
  async quiet(): Promise<void> {
    await until(this.#burstStart, (start) => start === null);
  }

  async close(): Promise<void> {
    clearTimeout(this.#timer);
    this.#burstStart.set(null);
    await this.#watcher?.close();
  }

  #isPassedOver(path: string): boolean {
    const isIn = (top: string) =>
      isWithin(top, path) && !relative(top, path).split(sep).filter(Boolean).some(isPassedOver);
    const leadsTo = (target: string) => isIn(target) || isWithin(path, target);
    return !isIn(this.#root) && ![...this.#linkTargets].some(leadsTo);
  }

  #notice(path: string): void {
    if (this.#isPassedOver(path) || this.#hooks.isOwnWrite(path)) return;
    const start = this.#burstStart.get() ?? performance.now();
    this.#burstStart.set(start);
    clearTimeout(this.#timer);
    const end = () => {
      this.#hooks.onChange();
      this.#burstStart.set(null);
    };
    this.#timer = setTimeout(end, Math.min(quietMs, start + longestWaitMs - performance.now()));
  }
}
