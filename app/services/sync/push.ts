// From the workspace to the disk. Each change names the hash that it expects to replace, and the
// bridge refuses it if the file has another.
import { Failure } from '../../../shared/contract/errors';
import { baseName } from '../../../shared/contract/filenames';
import { isSourceName } from '../../../shared/contract/project-files';
import { computeSha1 } from '../../../shared/engine/sha1';
import type { Context } from '../context';
import type { OpenProject } from '../../workspace/open-projects';
import { withChanges } from '../../workspace/changes';
import { doneSteps } from '../../workspace/history';
import { isUnwritten } from '../../workspace/on-disk';
import { findCommit, versionsOf } from '../../workspace/sessions';
import { commitId, type Change, type Workspace } from '../../workspace/state';
import { encodeLike } from './encode';

/** One change on disk, which resolves with the rows that record it. */
interface DiskChange {
  /** What it does, for a message: "written", "renamed". */
  verb: string;
  filename: string;
  make(): Promise<Change[]>;
}

/** Pairs each file that has left the workspace with the new file that has its history. */
function findRenames(workspace: Workspace, filenames: string[]): [from: string, to: string][] {
  const arrivals = new Map<string, string[]>();
  for (const filename of filenames) {
    const commit = findCommit(workspace, filename);
    if (!commit || workspace.onDisk.get(filename)?.hash) continue;
    if (!isUnwritten(workspace, filename)) continue;
    for (const id of new Set([commit.id, ...versionsOf(workspace, filename).map(commitId)])) {
      arrivals.set(id, [...(arrivals.get(id) ?? []), filename]);
    }
  }
  const paired = new Set<string>();
  return filenames.flatMap((from) => {
    const id = findCommit(workspace, from) ? undefined : workspace.onDisk.get(from)?.commit;
    // Sounds with the same bytes have the same id.
    const namesakes = arrivals.get(id ?? '')?.filter((name) => !paired.has(name)) ?? [];
    const to = namesakes.find((name) => baseName(name) === baseName(from)) ?? namesakes[0];
    if (to === undefined) return [];
    paired.add(to);
    return [[from, to]];
  });
}

/** The renames and deletions among these files that the disk has yet to follow. */
export function planMoves(
  { store }: Context,
  project: OpenProject,
  filenames: string[],
): DiskChange[] {
  const { workspace } = store;
  const { disk, diskFiles, deletions } = project;

  const renames = findRenames(workspace, filenames).map(([from, to]): DiskChange => ({
    verb: 'renamed',
    filename: from,
    async make() {
      const file = diskFiles.get(from);
      if (file) {
        if (diskFiles.has(to)) throw new Failure('forbidden', `There is a ${to} already.`, '');
        await disk.move(file.name, project.nameOnDisk(to), file.hash);
        diskFiles.delete(from);
        diskFiles.set(to, { ...file, name: project.nameOnDisk(to) });
      }
      return (['onDisk', 'missing'] as const).flatMap((table) => [
        [table, from, null],
        [table, to, workspace[table].get(from) ?? null],
      ]) as Change[];
    },
  }));

  const removals = filenames.flatMap((filename): DiskChange[] => {
    const [row, step] = [workspace.onDisk.get(filename), deletions.get(filename)];
    if (!step || !doneSteps(workspace).includes(step)) return [];
    // A file that has the name now is not the one that was deleted.
    if (findCommit(workspace, filename)) deletions.delete(filename);
    if (!deletions.has(filename) || !row?.hash) return [];
    const make = async (): Promise<Change[]> => {
      const file = diskFiles.get(filename);
      if (file && file.hash !== row.hash) {
        throw new Failure('forbidden', 'It has been changed there, so it is back.', '');
      }
      if (file) await disk.remove(file.name, file.hash);
      diskFiles.delete(filename);
      // The form stays, for an undo.
      return [['onDisk', filename, { ...row, commit: '', base: null, hash: null }]];
    };
    return [{ verb: 'deleted', filename, make }];
  });
  return [...renames, ...removals];
}

async function writeCommit(
  app: Context,
  project: OpenProject,
  workspace: Workspace,
  filename: string,
): Promise<Change[]> {
  const [commit, row] = [findCommit(workspace, filename), workspace.onDisk.get(filename)];
  const [file, name] = [project.diskFiles.get(filename), project.nameOnDisk(filename)];
  const sound = workspace.sounds.get(filename);
  if (!commit) return [];
  const record = (hash: string): Change[] => [
    ['onDisk', filename, { ...row, commit: commit.id, base: commit.sha1, hash }],
    ['missing', filename, null],
  ];
  if (file && commit.sha1 === row?.base) return record(file.hash);
  if (file && project.refused.has(filename)) {
    throw new Failure(
      'forbidden',
      'What is there now could not be read.',
      'Mend or move that file.',
    );
  }
  // A sound is never overwritten. With no hash in its row, the disk's is read again.
  if (file && sound) return [['onDisk', filename, { commit: '', base: null, hash: null }]];

  const bytes =
    sound && !isSourceName(filename)
      ? await app.sounds.bytes(sound)
      : encodeLike(
          await app.texts.get(commit.sha1),
          file ? await project.disk.read(name) : row?.form,
        );
  const hash = await computeSha1(bytes);
  if (hash !== file?.hash) await project.disk.write(name, bytes, file?.hash ?? null);
  project.diskFiles.set(filename, { name, hash });
  return record(hash);
}

/** The commits among these files that are to be written: those whose file on disk is as it was. */
export function planWrites(app: Context, project: OpenProject, filenames: string[]): DiskChange[] {
  const { workspace } = app.store;
  const isAsKnown = (filename: string) =>
    project.refused.has(filename) ||
    (project.diskFiles.get(filename)?.hash ?? null) ===
      (workspace.onDisk.get(filename)?.hash ?? null);
  return filenames
    .filter((filename) => isUnwritten(workspace, filename) && isAsKnown(filename))
    .map((filename) => ({
      verb: 'written',
      filename,
      make: () => writeCommit(app, project, workspace, filename),
    }));
}

/**
 * Makes changes on disk and records them. One that is refused becomes an alert, and blocks no
 * other. Resolves with false if a file was not as the scan had found it.
 */
export async function push(app: Context, changes: DiskChange[]): Promise<boolean> {
  const rows: Change[] = [];
  let isComplete = true;
  for (const change of changes) {
    try {
      rows.push(...(await change.make()));
    } catch (thrown) {
      const { code, message, hint } = Failure.from(thrown);
      if (code === 'webapp_disconnected') throw thrown;
      if (code === 'conflict' || code === 'not_found') isComplete = false;
      else
        app.projects.alert(
          `${change.filename} was not ${change.verb} on disk. ${message} ${hint}`.trim(),
        );
    }
  }
  // If this is lost, the next sync finds that the disk has these very texts.
  if (rows.length > 0) await app.store.commit((workspace) => withChanges(workspace, rows));
  return isComplete;
}
