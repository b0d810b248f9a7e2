import { withChanges, withHead } from './changes';
import { currentVersion, findVersion, versionsByFile, versionsOf } from './sessions';
import {
  keptTypingLabel,
  person,
  versionKey,
  type Change,
  type Move,
  type Session,
  type Stamp,
  type Version,
  type Workspace,
} from './state';

/** A text that is to become a version. By default its parent is its file's current version. */
export type NewVersion = Pick<
  Version,
  'filename' | 'sha1' | 'label' | 'compiles' | 'kept' | 'origin'
> &
  Partial<Pick<Version, 'parent'>>;

/** The highest number that a version of this file has had, deleted and undone ones included. */
export const lastNumber = (workspace: Workspace, filename: string): number =>
  Math.max(
    workspace.numbers.get(filename) ?? 0,
    versionsOf(workspace, filename).at(-1)?.number ?? 0,
  );

/** Appends versions to their files under the next numbers. One that is not `kept` becomes current. */
function appendVersions(
  workspace: Workspace,
  versions: readonly (NewVersion & Pick<Version, 'author' | 'createdAt'>)[],
): Workspace {
  const [numbers, shown] = [new Map<string, number>(), new Map<string, number>()];
  const changes = versions.flatMap((fresh): Change[] => {
    const { filename, sha1, label, compiles, kept, origin, author, createdAt } = fresh;
    const current = shown.get(filename) ?? currentVersion(workspace, filename)?.number ?? null;
    // A new file starts from 1, even where a deleted one had its name.
    const last = numbers.get(filename) ?? (current || kept ? lastNumber(workspace, filename) : 0);
    const [number, parent] = [last + 1, fresh.parent === undefined ? current : fresh.parent];
    const version = { filename, sha1, number, parent, label, compiles, author, createdAt };
    numbers.set(filename, number);
    if (!kept) shown.set(filename, number);
    return [
      ...(last === 0 ? [['orbits', filename, null] satisfies Change] : []),
      [
        'versions',
        versionKey(version),
        { ...version, ...(kept && { kept }), ...(origin !== undefined && { origin }) },
      ],
      ['numbers', filename, number],
      ...(kept ? [] : [['shown', filename, number] satisfies Change]),
    ];
  });
  return withChanges(workspace, changes);
}

/** Appends new texts to their files, with no undo step and no change of the selected file. */
export function withVersions(
  workspace: Workspace,
  fresh: readonly NewVersion[],
  { actor, at }: Stamp,
): Workspace {
  // No two versions share a time, since it orders the list of sessions.
  let createdAt = at - 1;
  for (const version of workspace.versions.values()) {
    createdAt = Math.max(createdAt, version.createdAt);
  }
  return appendVersions(
    workspace,
    fresh.map((version) => ({ ...version, author: actor, createdAt: ++createdAt })),
  );
}

/** `withVersions`, for one text. */
export const withVersion = (workspace: Workspace, fresh: NewVersion, stamp: Stamp): Workspace =>
  withVersions(workspace, [fresh], stamp);

/** Keeps a text that was typed `over` a version, unless its file has that text already. */
export function withKeptTyping(
  workspace: Workspace,
  { filename, sha1, compiles = null }: Session & Partial<Pick<Version, 'compiles'>>,
  over: Session,
): Workspace {
  if (findVersion(workspace, { filename, sha1 })) return workspace;
  const parent = findVersion(workspace, over)?.number ?? null;
  const kept = { filename, sha1, parent, compiles, label: keptTypingLabel, kept: true } as const;
  return withVersion(workspace, kept, { actor: person, at: Date.now() });
}

/**
 * Applies an undo step's changes. Versions also arrive outside of steps, so one may have taken a
 * number that the step gives back; it is then kept under the next number.
 */
export function withRestored(workspace: Workspace, changes: readonly Change[]): Workspace {
  const freed = new Set(
    changes.flatMap(([table, key, row]) => (table === 'versions' && !row ? key : [])),
  );
  const inTheWay = changes.flatMap(([table, key, row]) => {
    if (table !== 'versions' || !row || freed.has(key)) return [];
    const there = workspace.versions.get(key);
    return there && there.createdAt !== row.createdAt ? { ...there, kept: true as const } : [];
  });
  return appendVersions(withChanges(workspace, changes), inTheWay);
}

/** The tables that hold one row for each file. */
const fileTables = ['settings', 'shown', 'numbers', 'orbits'] as const;

/** Gives files new names, with their versions and all else that belongs to them. */
export function withMoves(workspace: Workspace, moves: readonly Move[]): Workspace {
  if (moves.length === 0) return workspace;
  const names = new Map(moves);
  const [removals, additions]: [Change[], Change[]] = [[], []];
  for (const [from, to] of moves) {
    if (!versionsByFile(workspace).has(from)) continue;
    for (const version of versionsOf(workspace, from)) {
      const moved = { ...version, filename: to };
      removals.push(['versions', versionKey(version), null]);
      additions.push(['versions', versionKey(moved), moved]);
    }
    for (const table of fileTables) {
      removals.push([table, from, null]);
      additions.push([table, to, workspace[table].get(from) ?? null] as Change);
    }
  }
  for (const [sha1, usage] of workspace.usage) {
    const filename = names.get(usage.filename);
    if (filename) additions.push(['usage', sha1, { ...usage, filename }]);
  }
  const follow = (filename: string | null) => filename && (names.get(filename) ?? filename);
  return withHead(withRestored(workspace, [...removals, ...additions]), {
    selected: follow(workspace.head.selected),
    lastPatch: follow(workspace.head.lastPatch),
    ...(workspace.head.lastSong && { lastSong: follow(workspace.head.lastSong) ?? undefined }),
  });
}
