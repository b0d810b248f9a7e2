import { Failure } from '../../shared/contract/errors';
import { baseName } from '../../shared/contract/filenames';
import type { Source } from '../../shared/engine/compiler/service';
import { listSoundNames } from '../../shared/engine/player/controls';
import type { Program } from '../../shared/engine/player/program';
import { singleVersionFile, type Bundle, type BundleFile, type BundleVersion } from './bundle';
import { importCandidates, findReferences } from '../../shared/engine/compiler/syntax/references';
import { currentVersion, versionsByFile } from '../workspace/sessions';
import { settingsOf, type Version, type Workspace } from '../workspace/state';
import type { Context } from '../services/context';

/** The files that a source reads. Without a program to tell, those that the texts name. */
function filesUsed({ filename, code, files }: Source, program: Program | null): string[] {
  if (program) return program.uses;
  const used = new Map([[filename, code]]);
  for (const [, text] of used) {
    for (const named of findReferences(text).files) {
      const name = importCandidates(named, used.keys()).find((meant) =>
        Object.hasOwn(files, meant),
      );
      if (name !== undefined) used.set(name, files[name] ?? '');
    }
  }
  return [...used.keys()].slice(1);
}

/** One version of a patch with its settings, then the files that it reads; and its sounds' names. */
export function packPatch(
  workspace: Workspace,
  source: Source,
  program: Program | null,
): { bundle: Bundle; soundNames: string[] } {
  const { filename, code } = source;
  const main = { ...singleVersionFile(filename, code), settings: settingsOf(workspace, filename) };
  const others = filesUsed(source, program).map((name) =>
    singleVersionFile(name, source.files[name] ?? ''),
  );
  return {
    bundle: { files: [main, ...others], sounds: [], selected: filename },
    soundNames: program ? listSoundNames(program) : findReferences(code).sounds,
  };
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
  return { bundle: { files, sounds, selected, head: { view, order, lastPatch } }, warnings };
}
