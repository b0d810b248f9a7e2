import { Failure } from '../../shared/contract/errors';
import { freeName, baseName, folderOf } from '../../shared/contract/filenames';
import { findDependencies } from '../../shared/engine/compiler/dependencies';
import { createResolver, isStandardLibrary } from '../../shared/engine/compiler/resolve';
import type { Source } from '../../shared/engine/compiler/service';
import { listSoundNames } from '../../shared/engine/player/controls';
import type { Program } from '../../shared/engine/player/program';
import {
  listNames,
  moveInBundle,
  resolverProjects,
  singleVersionFile,
  type Bundle,
  type BundleFile,
  type BundleVersion,
} from './bundle';
import { commonFolder } from './disk';
import { projectOf } from '../workspace/projects';
import { currentVersion, versionsByFile } from '../workspace/sessions';
import { settingsOf, type Version, type Workspace } from '../workspace/state';
import type { Context } from '../services/context';

const listProjects = ({ projects }: Workspace) =>
  [...projects].map(([name, row]) => ({ name, ...row }));

/** One version of a patch with its settings, then the files that it reads; and its sounds' names. */
export function packPatch(
  workspace: Workspace,
  source: Source,
  program: Program | null,
): { bundle: Bundle; soundNames: string[] } {
  const { filename, code } = source;
  const main = { ...singleVersionFile(filename, code), settings: settingsOf(workspace, filename) };
  // A program tells what was really read; without one, all that the texts name goes along.
  const { files, sounds } = program
    ? { files: program.uses, sounds: listSoundNames(program) }
    : findDependencies(source);
  const others = files.map((name) => singleVersionFile(name, source.files[name] ?? ''));
  const used = new Set([filename, ...files, ...sounds].map((name) => projectOf(workspace, name)));
  const projects = listProjects(workspace).filter(({ name }) => used.has(name));
  return {
    bundle: { files: [main, ...others], sounds: [], projects, selected: filename },
    soundNames: sounds,
  };
}

/**
 * A patch's bundle as files of no project, as links and saved folders hold them. An import that
 * only a project's rules would find is rewritten, so any Faust compiler finds it too.
 */
export function leaveProjects(bundle: Bundle): Bundle {
  const { projects = [], selected } = bundle;
  if (projects.length === 0 || selected === null) return bundle;
  const names = listNames(bundle);
  const own = projects.find(({ name }) => selected.startsWith(`${name}/`));
  const inside = names.filter((name) => own && name.startsWith(`${own.name}/`));
  const root = own ? commonFolder(inside) : '';
  // A project's patch goes to the top, with the files that lie beside and below it.
  const [home, besidePatch] = own ? [folderOf(selected), ''] : ['', folderOf(selected)];
  const shorten = (path: string) =>
    path.slice([home, root, ''].find((folder) => path.startsWith(folder))?.length);
  const resolve = createResolver({ files: names, projects: resolverProjects(projects) });

  const moves = new Map<string, string>();
  const taken = new Set<string>();
  for (const path of new Set([
    ...names.filter((name) => name.startsWith(home)),
    ...inside,
    ...names,
  ])) {
    const name = baseName(path);
    const meant =
      isStandardLibrary(name) && resolve({ kind: 'source', name, from: '', patch: selected });
    const hides = meant && meant.found === 'file' && meant.path === path;
    const wouldHide = (tried: string) =>
      Boolean(meant) && !hides && [name, besidePatch + name].includes(tried);
    const wanted = hides ? besidePatch + name : shorten(path);
    const free = freeName(wanted, (tried) => taken.has(tried) || wouldHide(tried));
    taken.add(free);
    moves.set(path, free);
  }
  return moveInBundle(bundle, moves, []);
}

/** What can be read of these sounds. `warnings` gets a line for each of the rest. */
export async function packSounds(
  app: Context,
  workspace: Workspace,
  names: string[],
  warnings: string[],
): Promise<Bundle['sounds']> {
  const sounds = [];
  for (const name of names) {
    const row = workspace.sounds.get(name) ?? workspace.sounds.get(baseName(name));
    const bytes = row && (await app.sounds.bytes(row).catch(() => undefined));
    if (bytes) sounds.push({ name, bytes });
    else
      warnings.push(
        `The sound ${name} is ${row ? 'damaged' : 'not in the workspace'}, and was left out.`,
      );
  }
  return sounds;
}

/** All of the workspace but its undo history. What is damaged is left out, with a warning. */
export async function packWorkspace(app: Context): Promise<{ bundle: Bundle; warnings: string[] }> {
  const { workspace } = app.store;
  const warnings: string[] = [];
  const packVersion = async (version: Version): Promise<(BundleVersion & { from: Version })[]> => {
    const { filename, sha1, ...facts } = version;
    const { filename: usedIn, ...usage } = workspace.usage.get(sha1) ?? { filename: null };
    try {
      const text = await app.texts.get(sha1);
      const extras = {
        draft: app.drafts.textOf(version),
        usage: usedIn === filename && 'score' in usage ? usage : undefined,
      };
      return [{ text, ...facts, ...extras, from: version }];
    } catch (thrown) {
      warnings.push(`A version of ${filename} was left out. ${Failure.from(thrown).message}`);
      return [];
    }
  };

  const files: BundleFile[] = [];
  for (const [filename, stored] of versionsByFile(workspace)) {
    const packed = (await Promise.all(stored.map(packVersion))).flat();
    if (packed.length === 0) continue;
    const shown = packed.findIndex(({ from }) => from === currentVersion(workspace, filename));
    files.push({
      filename,
      versions: packed.map(({ from, ...version }) => version),
      current: shown < 0 ? packed.length - 1 : shown,
      settings: workspace.settings.get(filename),
      orbit: workspace.orbits.get(filename),
    });
  }
  const sounds = await packSounds(app, workspace, [...workspace.sounds.keys()], warnings);
  const { selected, view, order, lastPatch } = workspace.head;
  const [projects, head] = [listProjects(workspace), { view, order, lastPatch }];
  return { bundle: { files, sounds, projects, selected, head }, warnings };
}
