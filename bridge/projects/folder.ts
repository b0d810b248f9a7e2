import { existsSync, readFileSync, type BigIntStats } from 'node:fs';
import { lstat, rm, stat } from 'node:fs/promises';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { formatBytes, limits } from '../../shared/contract/limits';
import {
  isProjectPath,
  type DiskFile,
  type ProjectFolder,
} from '../../shared/contract/project-folder';
import { isPassedOver } from '../../shared/contract/project-files';
import { diskFailure, hashFile, readLimited } from '../files/disk';
import { absolutePath, isWithin, realLocation } from '../files/paths';
import { hashBytes, listProject, type FoundFile } from './scan';
import { FolderWatcher } from './watcher';
import { changedOnDisk, createFile, moveFile, removeFile, replaceFile } from './writes';

/** How long a file may stay missing, or empty, before that is believed. Saves pass through both. */
const graceMs = { missing: 250, empty: 1_000 };
/** Some file systems keep times in steps of 2 s, so a younger file may change with no sign of it. */
const timeStepMs = 2_000;
const hashesAtOnce = 32;

interface KnownFile extends FoundFile {
  file: DiskFile;
  /** Whether the same size and times will mean the same bytes. */
  isSettled: boolean;
  /** Until when a file that has gone or been emptied is still listed as it was. */
  heldUntil?: number;
}

const signature = ({ ino, size, mtimeNs, ctimeNs }: BigIntStats) =>
  `${ino} ${size} ${mtimeNs} ${ctimeNs}`;

const forbidden = (message: string, hint = 'Save it under another name in the project.') =>
  new Failure('forbidden', message, hint);

/** The folder of an open project. It changes only sources and sounds that lie inside it. */
export class WatchedFolder implements ProjectFolder {
  /** By name, as of the last scan. */
  #known = new Map<string, KnownFile>();
  /** The hashes of what was written here, by place, until something else is seen there. */
  readonly #ownWrites = new Map<string, string>();
  /** Kept after a file has gone, so that it comes back as it was. */
  readonly #modes = new Map<string, { mode: number; uid: number; gid: number }>();
  /** The include paths outside the project, by their names in it. */
  #mounts = new Map<string, string>();
  readonly #watcher: FolderWatcher;
  #graceTimer: NodeJS.Timeout | undefined;

  /** `root` is a real path. `mayRead` says which places outside it a link may lead to. */
  constructor(
    private readonly root: string,
    private readonly mayRead: (place: string) => boolean,
    private readonly onChange: () => void,
  ) {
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
    clearTimeout(this.#graceTimer);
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
    const found = new Map<string, KnownFile>();
    for (let at = 0; at < files.length; at += hashesAtOnce) {
      const batch = files.slice(at, at + hashesAtOnce).map((file) => this.#describe(file, files));
      for (const known of await Promise.all(batch)) found.set(known.name, known);
    }
    this.#holdFilesInMidSave(found);
    this.#known = found;
    return [...found.values()].map(({ file }) => file);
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
      if (stats) this.#known.set(name, { name, place: path, stats, file, isSettled: false });
      return;
    }
    const known = this.#requireWritable(name);
    if ((await realLocation(path)) !== known.place) throw changedOnDisk(path);
    const all = [...this.#known.values()];
    const twins = this.#findHardLinks(known, all).filter((place) => place !== known.place);
    // Where other names lead to the file, the tab has yet to learn that they changed too.
    const isAlone = twins.length === 0 && all.every((o) => o === known || o.place !== known.place);
    if (isAlone) this.#ownWrites.set(known.place, hashBytes(bytes));
    await replaceFile([known.place, ...twins], bytes, expected);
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
    this.#known.delete(name);
    const place = known.place === path ? target : known.place;
    this.#known.set(to, { ...known, name: to, place, file: { ...known.file, name: to } });
  }

  async remove(name: string, expected: string): Promise<void> {
    this.#requireWritable(name);
    removeFile(await this.#locate(name), expected);
    this.#known.delete(name);
  }

  async #describe(found: FoundFile, all: FoundFile[]): Promise<KnownFile> {
    const { name, place, stats } = found;
    const before = this.#known.get(name);
    const isSame = before?.isSettled && signature(before.stats) === signature(stats);
    const isSettled = Date.now() - Number(stats.ctimeMs) > timeStepMs;
    const { hash, unreadable } = isSame ? before.file : await readHash(found);
    if (this.#ownWrites.get(place) !== hash) this.#ownWrites.delete(place);
    const [mode, uid, gid] = [Number(stats.mode), Number(stats.uid), Number(stats.gid)];
    this.#modes.set(name, { mode, uid, gid });

    const isLinkedOutside = stats.nlink > 1 && stats.nlink > this.#findHardLinks(found, all).length;
    const readOnly =
      !isWithin(this.root, place) || isLinkedOutside
        ? 'lies outside the project, or is linked to a file that does'
        : (mode & 0o200) === 0
          ? 'is write-protected'
          : undefined;
    return { ...found, isSettled, file: { name, hash, unreadable, readOnly } };
  }

  /** Lists a file that has just gone or been emptied as it was, and looks again a little later. */
  #holdFilesInMidSave(found: Map<string, KnownFile>): void {
    const now = performance.now();
    let nextLook = Infinity;
    const created = [...found.values()].filter(({ name }) => !this.#known.has(name));
    const createdHashes = new Set(created.map(({ file }) => file.hash));
    for (const [name, before] of this.#known) {
      const size = found.get(name)?.stats.size;
      if (size !== undefined && (size > 0 || before.stats.size === 0n)) continue;
      // It was moved, and the tab must see both ends of that at once.
      if (size === undefined && createdHashes.has(before.file.hash)) continue;
      const heldUntil = before.heldUntil ?? now + graceMs[size === undefined ? 'missing' : 'empty'];
      if (heldUntil <= now) continue;
      const file = { ...before.file, isBeingSaved: true as const };
      found.set(name, { ...before, file, heldUntil, isSettled: false });
      nextLook = Math.min(nextLook, heldUntil);
    }
    clearTimeout(this.#graceTimer);
    if (nextLook < Infinity) this.#graceTimer = setTimeout(this.onChange, nextLook - now + 1);
  }

  /** The places inside the project that are this same file. */
  #findHardLinks({ stats, place }: FoundFile, all: FoundFile[]): string[] {
    if (stats.nlink === 1n) return [place];
    const same = all.filter(({ stats: { ino, dev } }) => ino === stats.ino && dev === stats.dev);
    return [...new Set(same.map((file) => file.place))].filter((it) => isWithin(this.root, it));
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
    const known = this.#known.get(name);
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

async function readHash({ place, stats }: FoundFile): Promise<Omit<DiskFile, 'name'>> {
  const size = Number(stats.size);
  const unread = (unreadable: string) => ({ hash: signature(stats), unreadable });
  if (size > limits.soundBytes) return unread(`It has ${formatBytes(size)}, which is too large.`);
  return hashFile(place).then(
    (hash) => ({ hash }),
    (error: unknown) => unread(diskFailure(error, place).message),
  );
}
