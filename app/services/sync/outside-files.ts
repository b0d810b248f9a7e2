import { sayList } from '../../../shared/contract/wording';
import { findDependencies } from '../../../shared/engine/compiler/dependencies';
import type { Context } from '../context';
import { readSource } from '../source';

/** Alerts when a file of an open project starts to use others that its folder on disk lacks. */
export async function alertOfOutsideFiles(
  app: Context,
  filename: string,
  before: string,
  after: string,
): Promise<void> {
  const project = app.projects.all.find((open) => open.holds(filename));
  if (!project) return;
  const listOutside = async (code: string) => {
    const { files, sounds } = findDependencies(await readSource(app, filename, code));
    return [...files, ...sounds].filter((name) => !project.holds(name));
  };
  const outside = await listOutside(after);
  const known = outside.length > 0 ? await listOutside(before) : [];
  const added = outside.filter((name) => !known.includes(name));
  if (added.length === 0) return;
  app.projects.alert(
    `${filename} uses ${sayList(added, 6)} from outside its project, so it plays only in this workspace. Move what it uses into ${project.folder}/.`,
  );
}
