import { existsSync, readFileSync } from 'node:fs';
import { lstat, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import {
  isProjectPath,
  type DiskFile,
  type ProjectFolder,
} from '../../shared/contract/project-folder';
import { isPassedOver } from '../../shared/contract/project-files';
import { readLimited } from '../files/disk';
import { absolutePath, isWithin, realLocation } from '../files/paths';
import { KnownFiles, type KnownFile } from './known-files';
import { hashBytes, listProject } from './scan';
import { FolderWatcher } from './watcher';
import {
  changedOnDisk,
  createFile,
  moveFile,
  removeFile,
  replaceFile,
  type Places,
} from './writes';

const forbidden = (message: string, hint = 'Save it under another name in the project.') =>
  new Failure('forbidden', message, hint);

/** The folder of an open project. It changes only sources and sounds that lie inside it. */
export class WatchedFolder implements ProjectFolder {
  readonly #files: KnownFiles;
  /** The hashes of what was written here, by place, until something else is seen there. */
  readonly #ownWrites = new Map<string, string>();
  /** Kept after a file has gone, so that it comes back as it was. */
  readonly #modes = new Map<string, { mode: number; uid: number; gid: number }>();
  /** The include paths outside the project, by their names in it. */
  #mounts = new Map<string, string>();
  readonly #watcher: FolderWatcher;

  /** `root` is a real path. `mayRead` says which places outside it a link may lead to. */
  constructor(
    private readonly root: string,
    private readonly mayRead: (place: string) => boolean,
    onChange: () => void,
  ) {
    this.#files = new KnownFiles(root, onChange);
    this.#watcher = new FolderWatcher(root, {
      isOwnWrite: (path) => this.#isOwnWrite(path),
      onChange,
    });
  }

  /** Starts watching. A folder past the limits is refused before that. */
  async open(): Promise<void> {
    if (!(await stat(this.root)).isDirectory()) {
      const hint = 'Give its folder, or load the file.';
      throw new Failure('invalid_args', `${this.root} is not a folder.`, hint);
    }
    const { leftovers } = await listProject(this.root, this.mayRead);
    await Promise.allSettled(leftovers.map((path) => rm(path)));
    await this.#watcher.start();
  }

  /**
   * Takes include paths, absolute or relative to the folder, and gives them as folders in it. One
   * that lies elsewhere is listed in it from now on, read-only.
   */
  async include(paths: string[]): Promise<string[]> {
    const [mounts, names] = [new Map<string, string>(), [] as string[]];
    for (const path of paths) {
      const given = path.startsWith('~') ? absolutePath(path) : resolve(this.root, path);
      const place = isWithin(this.root, given) ? given : await realLocation(given);
      let name = relative(this.root, place).replaceAll(sep, '/') || '.';
      if (!isWithin(this.root, place)) {
        if (!this.mayRead(place)) {
          const hint = 'Restart Famulus with --files and that folder.';
          throw forbidden(`${given} is outside the folders that this Famulus may use.`, hint);
        }
        name = basename(place).replace(/^\.+/, '') || 'include';
        while (mounts.has(name) || isPassedOver(name) || existsSync(join(this.root, name)))
          name += '_';
        mounts.set(name, place);
      }
      names.push(name);
    }
    await listProject(this.root, this.mayRead, mounts);
    this.#mounts = mounts;
    return names;
  }

  close(): Promise<void> {
    this.#files.close();
    return this.#watcher.close();
  }

  /** Resolves when no save is under way, and `onChange` has been called for the last. */
  quiet(): Promise<void> {
    return this.#watcher.quiet();
  }

  async scan(): Promise<DiskFile[]> {
    await this.quiet();
    const { files, linkTargets } = await listProject(this.root, this.mayRead, this.#mounts);
    this.#watcher.follow(linkTargets);
    const known = await this.#files.update(files);
    for (const { name, place, stats, file } of known) {
      if (this.#ownWrites.get(place) !== file.hash) this.#ownWrites.delete(place);
      this.#modes.set(name, {
        mode: Number(stats.mode),
        uid: Number(stats.uid),
        gid: Number(stats.gid),
      });
    }
    return known.map(({ file }) => file);
  }

  async read(name: string): Promise<Uint8Array<ArrayBuffer>> {
    return readLimited(this.#require(name).place);
  }

  async write(name: string, bytes: Uint8Array, expected: string | null): Promise<void> {
    const path = await this.#locate(name);
    if (expected === null) {
      this.#ownWrites.set(path, hashBytes(bytes));
      await createFile(path, bytes, this.#modes.get(name));
      // No scan may come before an editor's first save of it, which must be waited for too.
      const stats = await stat(path, { bigint: true }).catch(() => null);
      const file = { name, hash: hashBytes(bytes) };
      if (stats) this.#files.byName.set(name, { name, place: path, stats, file, isSettled: false });
      return;
    }
    const known = this.#requireWritable(name);
    if ((await realLocation(path)) !== known.place) throw changedOnDisk(path);
    const all = [...this.#files.byName.values()];
    const twins = this.#files.findHardLinks(known, all).filter((place) => place !== known.place);
    // Where other names lead to the file, the tab has yet to learn that they changed too.
    const isAlone = twins.length === 0 && all.every((o) => o === known || o.place !== known.place);
    if (isAlone) this.#ownWrites.set(known.place, hashBytes(bytes));
    const places: Places = [known.place, ...twins];
    const { lateSave } = await replaceFile(places, bytes, expected);
    // The editor's text may replace what we have written since, but no later save.
    const putBack = (saved: Buffer | null) =>
      saved && replaceFile(places, saved, this.#ownWrites.get(known.place) ?? hashBytes(bytes));
    lateSave.then(putBack).catch(() => null);
  }

  async move(name: string, to: string, expected: string): Promise<void> {
    const known = this.#requireWritable(name);
    const [path, target] = [await this.#locate(name), await this.#locate(to)];
    if (dirname(path) !== dirname(target) && (await lstat(path)).isSymbolicLink()) {
      throw forbidden(
        `${path} is a link, which would break in another folder.`,
        'Move it by hand.',
      );
    }
    await moveFile(path, target, expected);
    this.#files.byName.delete(name);
    const place = known.place === path ? target : known.place;
    this.#files.byName.set(to, { ...known, name: to, place, file: { ...known.file, name: to } });
  }

  async remove(name: string, expected: string): Promise<void> {
    this.#requireWritable(name);
    removeFile(await this.#locate(name), expected);
    this.#files.byName.delete(name);
  }

  #isOwnWrite(path: string): boolean {
    const written = this.#ownWrites.get(path);
    if (written === undefined) return false;
    try {
      if (hashBytes(readFileSync(path)) === written) return true;
    } catch {
      // It has gone since, which is news.
    }
    this.#ownWrites.delete(path);
    return false;
  }

  #require(name: string): KnownFile {
    const known = this.#files.byName.get(name);
    if (!known) throw changedOnDisk(join(this.root, name));
    return known;
  }

  #requireWritable(name: string): KnownFile {
    const known = this.#require(name);
    if (known.file.readOnly) throw forbidden(`${join(this.root, name)} ${known.file.readOnly}.`);
    return known;
  }

  /** The path of a name that a scan would list, in a real folder that lies inside the project. */
  async #locate(name: string): Promise<string> {
    if (!isProjectPath(name)) throw forbidden(`${name} is no name for a file in a project.`);
    const mount = this.#mounts.get(name.split('/')[0] ?? '');
    if (mount) throw forbidden(`${mount} lies outside the project, so it is read-only.`);
    // A folder that has been moved or unmounted must not be made anew.
    await stat(this.root);
    const path = join(this.root, name);
    const folder = await realLocation(dirname(path));
    if (isWithin(this.root, folder)) return join(folder, basename(path));
    throw forbidden(`${dirname(path)} is linked to a folder outside the project.`);
  }
}
