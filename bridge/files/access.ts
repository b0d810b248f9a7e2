import { stat } from 'node:fs/promises';
import { dirname, isAbsolute, resolve } from 'node:path';
import { Failure } from '../../shared/contract/errors';
import { isSoundName, isSourceName } from '../../shared/contract/project-files';
import { isWithin, realLocation, type PathUse } from './paths';

/** What one call may reach on disk. */
export interface Access {
  /** The real location of a path that the call may use in that way, or else `forbidden`. */
  locate(path: string, use: 'read' | 'write'): Promise<string>;
}

/**
 * Opens the paths that a call was given, within the folders of `--files`; null allows any folder.
 * Both checks follow links, and neither depends on whether the path exists.
 */
export async function grantAccess(
  given: readonly { path: string; use: PathUse }[],
  allowed: string[] | null,
): Promise<Access> {
  const locateAllowed = async (path: string) => {
    const place = await realLocation(path);
    if (!allowed) return place;
    const folders = await Promise.all(allowed.map((folder) => realLocation(folder)));
    if (folders.some((folder) => isWithin(folder, place))) return place;
    throw new Failure(
      'forbidden',
      `${path} is outside the folders that this Famulus may use.`,
      `Use a path under ${allowed.join(' or ')}, or restart Famulus with --files and that folder.`,
    );
  };

  const grants = await Promise.all(
    given.map(async ({ path, use }) => {
      const place = await locateAllowed(path);
      const beside = use === 'read-beside' && (await isFile(place));
      const roots = beside ? [place, await realLocation(dirname(path))] : [place];
      // Faust code may name a file anywhere, through `../` or a link.
      const namesFiles = use === 'read-beside' && (!beside || isSourceName(path));
      return { use, roots, namesFiles };
    }),
  );

  return {
    async locate(path, use) {
      const roots = grants.flatMap((grant) =>
        use === 'read' || grant.use === 'write' ? grant.roots : [],
      );
      const place = isAbsolute(path) ? await locateAllowed(resolve(path)) : null;
      if (place !== null && roots.some((root) => isWithin(root, place))) return place;
      const mayBeNamed = use === 'read' && grants.some((grant) => grant.namesFiles);
      if (place !== null && mayBeNamed && [path, place].every(isProjectFile)) return place;
      throw new Failure(
        'forbidden',
        `This call may not ${use} ${path}: it is not under a path that the call was given.`,
        'Move the file under that path, or name it in a call of its own.',
      );
    },
  };
}

const isProjectFile = (path: string) => isSourceName(path) || isSoundName(path);

const isFile = (path: string) =>
  stat(path).then(
    (stats) => stats.isFile(),
    () => false,
  );
