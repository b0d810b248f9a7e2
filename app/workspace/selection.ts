import { withChanges, withHead } from './changes';
import { activeSession, currentVersion } from './sessions';
import {
  isLibrary,
  sessionKey,
  type Change,
  type Focus,
  type Session,
  type Workspace,
} from './state';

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

/** Makes a session the active one; null is the empty slot. */
export function select(workspace: Workspace, session: Session | null, now: number): Workspace {
  if (!session) return withHead(workspace, { selected: null });
  const { filename, sha1 } = session;
  const shown = withChanges(recordUse(workspace, session, now), [['shown', filename, sha1]]);
  return withHead(shown, {
    selected: filename,
    ...(!isLibrary(filename) && { lastPatch: filename }),
  });
}

/** Brings to the front what a step changed, if that still exists. */
export function selectFocus(workspace: Workspace, focus: Focus, now: number): Workspace {
  if (!focus) return workspace;
  const { filename, sha1 = '' } = focus;
  const session =
    workspace.versions.get(sessionKey({ filename, sha1 })) ?? currentVersion(workspace, filename);
  return session && session !== activeSession(workspace)
    ? select(workspace, session, now)
    : workspace;
}

/** Forgets what points at versions that are gone. Losing the active one leaves the empty slot. */
export function withoutStalePointers(workspace: Workspace): Workspace {
  const texts = new Set([...workspace.versions.values()].map(({ sha1 }) => sha1));
  const lost = [...workspace.shown]
    .filter(([filename, sha1]) => !workspace.versions.has(sessionKey({ filename, sha1 })))
    .map(([filename]) => filename);
  const unused = [...workspace.usage.keys()].filter((sha1) => !texts.has(sha1));
  const { selected, lastPatch } = workspace.head;
  return withHead(
    withChanges(workspace, [
      ...lost.map((filename): Change => ['shown', filename, null]),
      ...unused.map((sha1): Change => ['usage', sha1, null]),
    ]),
    {
      selected: selected !== null && lost.includes(selected) ? null : selected,
      lastPatch: lastPatch !== null && currentVersion(workspace, lastPatch) ? lastPatch : null,
    },
  );
}
