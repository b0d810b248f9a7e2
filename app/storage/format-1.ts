// Format 1 held each text of a file once, under `SHA1 FILENAME`, and ordered versions by their time.
// Importers read a library's newest text that compiled, whichever version the library showed.

import { changesBetween, withChanges } from '../workspace/changes';
import {
  currentVersion,
  findVersion,
  importedVersion,
  versionsByFile,
  versionsOf,
} from '../workspace/sessions';
import {
  isLibrary,
  keptTypingLabel,
  versionKey,
  type Change,
  type Move,
  type Step,
  type StepSide,
  type Version,
  type Workspace,
} from '../workspace/state';
import { withMoves } from '../workspace/versions';

type OldVersion = Omit<Version, 'number' | 'parent' | 'kept'>;

/** Whether a version of format 1 was set aside. No importer read a library that was not checked. */
export const wasKept = (
  filename: string,
  { label, compiles }: Pick<Version, 'label' | 'compiles'>,
): boolean => label === keptTypingLabel || (isLibrary(filename) && compiles === null);

/** Numbers versions by their time. One that is older than its file's newest is no new commit. */
function withOldVersions(workspace: Workspace, versions: OldVersion[]): Workspace {
  const numbers = new Map<string, number>();
  const rows = versions
    .toSorted((a, b) => a.createdAt - b.createdAt)
    .map((old): Change => {
      const { filename } = old;
      const last = versionsOf(workspace, filename).at(-1);
      const before = numbers.get(filename) ?? last?.number ?? 0;
      const isOlder = old.createdAt < (last?.createdAt ?? 0);
      const kept = (isOlder || wasKept(filename, old)) && { kept: true as const };
      const version = {
        ...old,
        number: before + 1,
        parent: isOlder ? null : before || null,
        ...kept,
      };
      numbers.set(filename, version.number);
      return ['versions', versionKey(version), version];
    });
  return withChanges(workspace, rows);
}

/** Makes each library show what its importers read in format 1, unless they read that anyway. */
function withLibrariesAsImported(workspace: Workspace, filenames: Iterable<string>): Workspace {
  const changes = [...filenames].filter(isLibrary).flatMap((filename): Change[] => {
    const inForce = versionsOf(workspace, filename)
      .toSorted((a, b) => a.createdAt - b.createdAt)
      .findLast(({ compiles }) => compiles);
    const isRead = inForce === importedVersion(workspace, filename);
    const shown = inForce && (isRead ? currentVersion(workspace, filename) : inForce);
    return shown ? [['shown', filename, shown.number]] : [];
  });
  return withChanges(workspace, changes);
}

/** One side of an old step, applied to a workspace that is already numbered. */
function applyOldChanges(workspace: Workspace, { changes, focus }: StepSide): Workspace {
  const rows = changes.filter((change) => change[0] === 'versions');
  const sessions = rows.map(([, key]) => ({ sha1: key.slice(0, 40), filename: key.slice(41) }));
  const removals = sessions
    .flatMap((session) => findVersion(workspace, session) ?? [])
    .map((version): Change => ['versions', versionKey(version), null]);
  const numbered = withOldVersions(
    workspace,
    rows.flatMap(([, , row]) => row ?? []),
  );
  const filenames = new Set(sessions.map(({ filename }) => filename));
  const changed = withChanges(numbered, removals);
  const focused = focus && filenames.has(focus.filename) && findVersion(changed, focus);
  const shown: Change[] = focused ? [['shown', focused.filename, focused.number]] : [];
  return withLibrariesAsImported(withChanges(changed, shown), filenames);
}

/** The steps on one side of the present. It walks through them, to learn each version's number. */
function upgradeSteps(present: Workspace, direction: 'undo' | 'redo'): Change[] {
  const upgraded: Change[] = [];
  const stride = direction === 'redo' ? 1 : -1;
  let [here, number] = [present, present.head.step + Math.max(0, stride)];
  for (let step; (step = present.steps.get(String(number))); number += stride) {
    const { undo, redo } = step;
    let fields: Partial<Step>;
    if (step.label.startsWith('renamed ') && undo.focus && redo.focus) {
      const [from, to] = [undo.focus.filename, redo.focus.filename];
      const moves: Move[] = [[from, to]];
      here = withMoves(here, direction === 'redo' ? moves : [[to, from]]);
      fields = {
        moves,
        undo: { changes: [], focus: { filename: from } },
        redo: { changes: [], focus: { filename: to } },
      };
    } else {
      const there = applyOldChanges(here, step[direction]);
      const [before, after] = direction === 'redo' ? [here, there] : [there, here];
      const side = (old: StepSide, from: Workspace, to: Workspace) => ({
        // Selecting an old text of a library would now change what its importers read.
        focus:
          old.focus && isLibrary(old.focus.filename) ? { filename: old.focus.filename } : old.focus,
        changes: [
          ...old.changes.filter(([table]) => table !== 'versions'),
          ...changesBetween(from, to, ['versions']),
          ...changesBetween(from, to, ['shown']).filter(([, , row]) => row !== null),
        ],
      });
      fields = { undo: side(undo, after, before), redo: side(redo, before, after) };
      here = there;
    }
    upgraded.push(['steps', String(number), { ...step, ...fields }]);
  }
  return upgraded;
}

/** A workspace that was replayed from entries of format 1, as format 2 has it. It is deterministic. */
export function upgradeFormat1(old: Workspace): Workspace {
  const numbered = withOldVersions({ ...old, versions: new Map(), shown: new Map() }, [
    ...old.versions.values(),
  ]);
  const shown = [...versionsByFile(numbered)].flatMap(([filename, versions]): Change[] => {
    const sha1: unknown = old.shown.get(filename);
    const version = versions.find((version) => version.sha1 === sha1) ?? versions.at(-1);
    return version ? [['shown', filename, version.number]] : [];
  });
  const present = withLibrariesAsImported(
    withChanges(numbered, shown),
    versionsByFile(numbered).keys(),
  );
  return withChanges(present, [...upgradeSteps(present, 'undo'), ...upgradeSteps(present, 'redo')]);
}
