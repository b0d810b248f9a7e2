import { withChanges } from './changes';
import { versionsByFile } from './sessions';
import type { Change, Workspace } from './state';

/**
 * Undo does not cover Orbit positions, so they are kept in step with the files here. They go with
 * a file that is gone, unless another came in the same step: that is a rename, done or undone.
 */
export function withOrbitsFollowing(before: Workspace, after: Workspace): Workspace {
  if (after.versions === before.versions) return after;
  const [was, is] = [versionsByFile(before), versionsByFile(after)];
  const [arrived, ...others] = [...is.keys()].filter((filename) => !was.has(filename));
  const changes = [...after.orbits]
    .filter(([filename]) => !is.has(filename))
    .flatMap(([filename, orbit]): Change[] => [
      ['orbits', filename, null],
      ...(arrived && others.length === 0 ? [['orbits', arrived, orbit] satisfies Change] : []),
    ]);
  return changes.length > 0 ? withChanges(after, changes) : after;
}
