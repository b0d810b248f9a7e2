import { carrySettings } from '../../shared/engine/player/carry-settings';
import type { Program } from '../../shared/engine/player/program';
import { sameJson, withChanges } from '../workspace/changes';
import { activePatch, currentVersion, versionsOf } from '../workspace/sessions';
import {
  isLibrary,
  settingsOf,
  type Change,
  type Version,
  type Workspace,
} from '../workspace/state';
import type { Context } from './context';
import { checkText } from './source';

/** What an edit of code does to the values, presets and voices of the patches that it changes. */
export interface Carry {
  /** Changes the settings. Make it part of the edit's own undo step. */
  apply: (workspace: Workspace) => Workspace;
  /** What followed a rename, and what no longer applies. */
  notes: string[];
}

async function compileVersion(
  { texts, compiler }: Context,
  workspace: Workspace,
  version: Version | undefined,
  signal: AbortSignal | undefined,
): Promise<Program | undefined> {
  if (!version || version.compiles === false) return undefined;
  const reader = { texts, compiler, store: { workspace } };
  // A text that is damaged or too slow to compile must not stop the edit that replaces it.
  const checked = await texts
    .get(version.sha1)
    .then((code) => checkText(reader, version.filename, code, { signal }))
    .catch(() => null);
  return checked?.ok ? checked.program : undefined;
}

/**
 * Compares a workspace, by default the present one, with `edited`, which has new texts of these files.
 * An edit of a library is followed in the active patch.
 */
export async function planCarry(
  app: Context,
  edited: Workspace,
  filenames: string[],
  signal?: AbortSignal,
  workspace = app.store.workspace,
): Promise<Carry> {
  const patches = new Set(
    filenames.map((name) => (isLibrary(name) ? activePatch(workspace)?.filename : name)),
  );
  const pairs: { filename: string; before: Program; after: Program }[] = [];
  for (const filename of patches) {
    if (filename === undefined || !workspace.settings.has(filename)) continue;
    const lastGood = [
      ...versionsOf(workspace, filename),
      currentVersion(workspace, filename),
    ].findLast((version) => version?.compiles !== false);
    const after = await compileVersion(app, edited, currentVersion(edited, filename), signal);
    const before = after && (await compileVersion(app, workspace, lastGood, signal));
    if (before) pairs.push({ filename, before, after });
  }
  const carry = (latest: Workspace) =>
    pairs.map(({ filename, before, after }) => ({
      filename,
      ...carrySettings(settingsOf(latest, filename), before, after),
    }));
  return {
    notes: carry(workspace).flatMap(({ notes }) => notes),
    apply: (latest) =>
      withChanges(
        latest,
        carry(latest)
          .filter(({ filename, settings }) => !sameJson(settings, settingsOf(latest, filename)))
          .map(({ filename, settings }): Change => ['settings', filename, settings]),
      ),
  };
}
