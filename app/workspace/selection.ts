import { isSongName } from '../../shared/contract/project-files';
import { withChanges, withHead } from './changes';
import { activeSession, currentVersion, findVersion } from './sessions';
import { isPatch, type Change, type Focus, type Session, type Workspace } from './state';

/** Stepping quickly through the list should not make a session look well used. */
const scoreEveryMs = 700;

/** Counts one use of a session: a selection, or five seconds of playing. */
export function recordUse(
  workspace: Workspace,
  { sha1, filename }: Session,
  now: number,
): Workspace {
  const { score = 0, scoredAt = 0 } = workspace.usage.get(sha1) ?? {};
  const scored = now - scoredAt >= scoreEveryMs ? { score: score + 1, scoredAt: now } : {};
  const usage = { score, scoredAt, usedAt: now, filename, ...scored };
  return withChanges(workspace, [['usage', sha1, usage]]);
}

/** Selects a file, and makes one of its versions current. Null is the empty slot. */
export function select(
  workspace: Workspace,
  session: (Session & { number?: number }) | null,
  now: number,
): Workspace {
  const version = session && findVersion(workspace, session);
  if (!version) return withHead(workspace, { selected: null });
  const { filename, number } = version;
  const shown = withChanges(recordUse(workspace, version, now), [['shown', filename, number]]);
  return withHead(shown, {
    selected: filename,
    ...(isPatch(filename) && { lastPatch: filename }),
    ...(isSongName(filename) && { lastSong: filename }),
  });
}

/** Selects what a step changed, if that still exists. */
export function selectFocus(workspace: Workspace, focus: Focus, now: number): Workspace {
  if (!focus) return workspace;
  const current = currentVersion(workspace, focus.filename);
  const isShown = focus.number === undefined && focus.sha1 === current?.sha1;
  const version = isShown ? current : (findVersion(workspace, focus) ?? current);
  return version && version !== activeSession(workspace)
    ? select(workspace, version, now)
    : workspace;
}

/** Forgets what points at versions that are gone. Losing the active one leaves the empty slot. */
export function withoutStalePointers(workspace: Workspace): Workspace {
  const texts = new Set([...workspace.versions.values()].map(({ sha1 }) => sha1));
  const lost = [...workspace.shown]
    .filter(([filename, number]) => !findVersion(workspace, { filename, number }))
    .map(([filename]) => filename);
  const unused = [...workspace.usage.keys()].filter((sha1) => !texts.has(sha1));
  const ifThere = (filename: string | null) =>
    filename !== null && currentVersion(workspace, filename) ? filename : null;
  const { selected, lastPatch } = workspace.head;
  return withHead(
    withChanges(workspace, [
      ...lost.map((filename): Change => ['shown', filename, null]),
      ...unused.map((sha1): Change => ['usage', sha1, null]),
    ]),
    {
      selected: selected !== null && lost.includes(selected) ? null : ifThere(selected),
      lastPatch: ifThere(lastPatch),
    },
  );
}
