// From the disk to the workspace. Nothing here is an undo step.
import { Failure } from '../../../shared/contract/errors';
import type { DiskFile } from '../../../shared/contract/project-folder';
import { isSourceName } from '../../../shared/contract/project-files';
import { computeSha1 } from '../../../shared/engine/sha1';
import { readSourceFile } from '../../../shared/engine/text-file';
import { sayList } from '../../../shared/contract/wording';
import { planCarry } from '../carry-settings';
import type { Context } from '../context';
import type { OpenProject } from '../../workspace/open-projects';
import { withChanges, withHead } from '../../workspace/changes';
import { mergeTexts } from '../../workspace/merge';
import { isUnwritten, withMissing } from '../../workspace/on-disk';
import { findCommit, isMissingOnDisk, latestCommit, type Commit } from '../../workspace/sessions';
import type { Change, OnDisk, Sound, Workspace } from '../../workspace/state';
import { withVersions } from '../../workspace/versions';
import { unusualForm } from './encode';

/** The author of what is saved with another program. */
const diskActor = { kind: 'assistant', name: 'disk' } as const;

/** A file whose content has been read and stored, though the workspace does not name it yet. */
interface Incoming {
  filename: string;
  /** The commit that it was compared with. If another has come since, it must be compared again. */
  ours: Commit | undefined;
  row: Omit<OnDisk, 'commit'> & { base: string };
  sound?: Sound;
  /** How it meets a commit that has not been written: as their merge, as a clash, or not at all. */
  meeting?: { merged: string } | 'conflict' | 'sameText';
}

const sourcesAtOnce = 32;

async function meet(app: Context, ours: Commit, base: string | null, theirs: string, sha1: string) {
  if (sha1 === base) return 'sameText';
  const baseText = base && (await app.texts.get(base).catch(() => null));
  const merged =
    baseText === null ? null : mergeTexts(await app.texts.get(ours.sha1), baseText, theirs);
  return merged === null ? 'conflict' : { merged: await app.texts.put(merged) };
}

/** Null if the file has changed again since the scan. */
async function readIncoming(
  app: Context,
  project: OpenProject,
  filename: string,
  { name, hash, unreadable }: DiskFile,
): Promise<Incoming | null> {
  if (unreadable) throw new Failure('invalid_args', unreadable, '');
  const { workspace } = app.store;
  const ours = findCommit(workspace, filename);
  if (ours?.sha1 === hash && !isSourceName(name))
    return { filename, ours, row: { base: hash, hash } };
  const bytes = await project.disk.read(name);
  if ((await computeSha1(bytes)) !== hash) return null;
  const isContested = ours !== undefined && isUnwritten(workspace, filename);

  if (!isSourceName(name)) {
    const sound = await app.sounds.put(filename, bytes);
    const row = { base: sound.sha1, hash };
    return { filename, ours, row, sound, ...(isContested && { meeting: 'conflict' }) };
  }
  const { text, form } = readSourceFile(filename, bytes);
  const sha1 = await app.texts.put(text);
  const incoming = { filename, ours, row: { base: sha1, hash, form: unusualForm(form) } };
  if (!isContested || sha1 === ours.sha1) return incoming;
  const base = workspace.onDisk.get(filename)?.base ?? null;
  return { ...incoming, meeting: await meet(app, ours, base, text, sha1) };
}

function withIncoming(workspace: Workspace, arrivals: Incoming[]): Workspace {
  const stamp = { actor: diskActor, at: Date.now() };
  const version = (filename: string, sha1: string, label: string) =>
    ({ filename, sha1, label, compiles: null }) as const;

  const taken = arrivals.filter(
    ({ ours, row, meeting }) => ours?.sha1 !== row.base && meeting !== 'sameText',
  );
  const saved = withChanges(
    withVersions(
      workspace,
      taken.flatMap(({ filename, ours, row, sound }) =>
        sound ? [] : version(filename, row.base, ours ? 'saved on disk' : 'from the disk'),
      ),
      stamp,
    ),
    taken.flatMap(({ filename, sound }): Change[] => (sound ? [['sounds', filename, sound]] : [])),
  );
  const rows = arrivals.flatMap(({ filename, row, meeting }): Change[] => {
    const inStep =
      meeting === 'sameText'
        ? workspace.onDisk.get(filename)?.commit
        : findCommit(saved, filename)?.id;
    return [
      ['onDisk', filename, { commit: inStep ?? '', ...row }],
      ['missing', filename, null],
    ];
  });
  // A merge is a commit on top of the disk's text, and is written as any other is.
  const merges = arrivals.flatMap(({ filename, row, meeting }) =>
    typeof meeting === 'object' && meeting.merged !== row.base
      ? version(filename, meeting.merged, 'merged with the disk')
      : [],
  );
  return withVersions(withChanges(saved, rows), merges, stamp);
}

/** Marks a file as missing. If it was only moved, its settings and the selection follow it. */
function withVanished(workspace: Workspace, filename: string, created: Incoming[]): Workspace {
  const [row, settings] = [workspace.onDisk.get(filename), workspace.settings.get(filename)];
  const movedTo = created.find(
    ({ row: { hash }, sound }) => hash === row?.hash && !sound,
  )?.filename;
  const marked = withMissing(workspace, filename);
  if (!movedTo) return marked;
  const follow = (name: string | null) => (name === filename ? movedTo : name);
  return withHead(withChanges(marked, [['settings', movedTo, settings ?? null]]), {
    selected: follow(marked.head.selected),
    lastPatch: follow(marked.head.lastPatch),
  });
}

/** Tells the activity log of saved files, and lets values follow a control that they renamed. */
async function followSaves(app: Context, before: Workspace, saved: string[]): Promise<void> {
  app.activity.add(diskActor, `changed ${sayList(saved, 3)}`);
  const { apply, notes } = await planCarry(app, app.store.workspace, saved, undefined, before);
  await app.store.commit(apply);
  for (const note of notes) app.activity.add(diskActor, note);
}

function describeClash(workspace: Workspace, filename: string, how: string): string {
  const ours = latestCommit(workspace, filename);
  if (!ours) return `${filename} was ${how} on disk and replaced here. The disk's sound stands.`;
  return (
    `${filename} was ${how} on disk while it was changed here, and the two do not merge. The disk ` +
    `stands; the text from here was not written, and is kept as version ${ours.number} (${ours.sha1}).`
  );
}

/**
 * Takes in those of these files that have changed on disk or vanished from it. Resolves with
 * whether that is complete; if not, something changed meanwhile and needs another look.
 */
export async function pull(
  app: Context,
  project: OpenProject,
  filenames: string[],
  syncAgain: () => void,
): Promise<boolean> {
  const before = app.store.workspace;
  const changed = filenames.flatMap((filename) => {
    const file = project.diskFiles.get(filename);
    const isKnown =
      findCommit(before, filename) && file?.hash === before.onDisk.get(filename)?.hash;
    const wasRefused = project.refused.get(filename)?.hash === file?.hash;
    if (!wasRefused) project.refused.delete(filename);
    return file && !isKnown && !wasRefused ? { filename, file } : [];
  });
  const vanished = filenames.filter((filename) => {
    if (project.diskFiles.has(filename) || !findCommit(before, filename)) return false;
    const isNew = isUnwritten(before, filename) && !before.onDisk.get(filename)?.hash;
    return !isNew && !isMissingOnDisk(before, filename);
  });
  if (changed.length + vanished.length === 0) return true;

  const arrivals: Incoming[] = [];
  let isComplete = true;
  const take = async ({ filename, file }: (typeof changed)[number]) => {
    try {
      const incoming = await readIncoming(app, project, filename, file);
      if (incoming) arrivals.push(incoming);
      else isComplete = false;
    } catch (thrown) {
      const { code, message, hint } = Failure.from(thrown);
      if (code === 'not_found' || code === 'conflict') return void (isComplete = false);
      if (!['invalid_args', 'too_large', 'forbidden'].includes(code)) throw thrown;
      const warning = `${filename} was not read from the disk. ${message} ${hint}`.trim();
      project.refused.set(filename, { hash: file.hash, warning });
      if (findCommit(before, filename)) app.projects.alert(warning);
    }
  };
  const sources = changed.filter(({ filename }) => isSourceName(filename));
  for (let at = 0; at < sources.length; at += sourcesAtOnce) {
    await Promise.all(sources.slice(at, at + sourcesAtOnce).map(take));
  }
  // Sounds are large, so they are read one at a time.
  for (const sound of changed.filter(({ filename }) => !isSourceName(filename))) await take(sound);
  arrivals.sort((a, b) => (a.filename < b.filename ? -1 : 1));

  const [alerts, saved]: [string[], string[]] = [[], []];
  const takeIn = (workspace: Workspace) => {
    const isAsCompared = (filename: string) =>
      findCommit(workspace, filename)?.id === findCommit(before, filename)?.id &&
      workspace.onDisk.get(filename) === before.onDisk.get(filename);
    const isReady = (filename: string) => {
      // A commit that is being compiled lacks the disk's change, and must be merged with it.
      const edits = app.memory.textEdits.pending(filename);
      if (edits) void edits.then(syncAgain);
      else if (!isAsCompared(filename)) isComplete = false;
      return !edits && isAsCompared(filename);
    };
    const ready = arrivals.filter(({ filename }) => isReady(filename));
    const gone = vanished.filter(isReady);
    alerts.push(
      ...ready.flatMap(({ filename, meeting }) =>
        meeting === 'conflict' ? describeClash(workspace, filename, 'changed') : [],
      ),
      ...gone.flatMap((filename) =>
        isUnwritten(workspace, filename) ? describeClash(workspace, filename, 'removed') : [],
      ),
    );
    const returned = ready.filter(
      ({ filename, ours }) => !ours && before.onDisk.get(filename)?.hash,
    );
    project.returned.push(...returned.map(({ filename }) => filename));
    saved.push(
      ...ready.flatMap(({ filename, ours, row }) =>
        ours && ours.sha1 !== row.base ? filename : [],
      ),
    );
    const created = ready.filter(({ ours }) => !ours);
    return gone.reduce(
      (next, name) => withVanished(next, name, created),
      withIncoming(workspace, ready),
    );
  };
  await app.typing.commit(takeIn, { actor: diskActor });
  for (const alert of alerts) app.projects.alert(alert);
  // That compiles, which no sync should wait for. On a full disk the values stay as they are.
  if (saved.length > 0) followSaves(app, before, saved).catch(() => undefined);
  return isComplete;
}
