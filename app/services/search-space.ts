import type { Params } from '../../shared/contract/tools/fields';
import type { Take } from '../../shared/contract/tools/take';
import type { Control } from '../../shared/engine/player/controls';
import { freeControls, whyNotSearched } from '../../shared/engine/search/axes';
import type { SearchWorkers } from '../../shared/engine/workers/search-workers';
import { changeSettings } from '../workspace/edits';
import { versionsByFile } from '../workspace/sessions';
import { settingsOf } from '../workspace/state';
import { stampNow, type Call } from './call';
import type { Context } from './context';
import { echoTake } from './listening';
import { isStored, setValues } from './live-values';
import { type Patch, resolveStoredValues } from './patch';
import type { PreparedTake } from './take';

/** What a search starts from. */
export interface SearchSpace extends PreparedTake {
  take: Take;
  free: Control[];
  /** The values of the free controls. */
  start: Params;
  /** Other values that the take set, which are part of the sound that is found. */
  given: Params;
  /** The live program when the search began. It changes with a library too. */
  liveKey: string | undefined;
}

export function createSearchSpace(
  app: Context,
  prepared: PreparedTake & { take: Take },
  paths?: string[],
): SearchSpace {
  const { patch, renderJob } = prepared;
  const free = freeControls(renderJob, paths);
  const valueOf = ({ path, init }: Control) => renderJob.plan.values[path] ?? init;
  const paramsOf = (controls: Control[]) =>
    Object.fromEntries(controls.map((it) => [it.path, valueOf(it)]));
  const given = patch.controls.filter(
    (it) =>
      !free.includes(it) && !whyNotSearched(it, renderJob) && valueOf(it) !== patch.values[it.path],
  );
  const live = app.live.patch.get();
  const liveKey = live?.sha1 === patch.sha1 ? live.program.key : undefined;
  return { ...prepared, free, start: paramsOf(free), given: paramsOf(given), liveKey };
}

/** The fields that every reply of a search has from its start. */
export function commonReply(space: SearchSpace, seed: number, take = space.take) {
  const { paramSetup, ...played } = echoTake({ ...space, take });
  const { patch, warnings } = space;
  return {
    applied: false,
    seed,
    sha1: patch.sha1,
    take: played,
    ...(warnings.length > 0 && { warnings }),
  };
}

/** How many workers to use now. The audio thread and a compile each keep a core. */
export function usableWorkers(
  { store, patch }: Context,
  workers: SearchWorkers,
  most = Infinity,
): number {
  const taken = Number(store.get().tab.audio === 'on') + Number(patch.get().status === 'compiling');
  return Math.max(1, Math.min(most, workers.size - taken));
}

/** The live patch, if its code and its values are still those that the search began with. */
function stillLive(app: Context, { patch, liveKey }: SearchSpace) {
  const live = app.live.patch.get();
  const isSame =
    app.patch.get().status === 'ready' &&
    live?.filename === patch.filename &&
    live.sha1 === patch.sha1 &&
    live.program.key === (liveKey ?? live.program.key);
  if (!isSame) return null;
  const values = resolveStoredValues(
    patch.controls,
    settingsOf(app.store.workspace, patch.filename),
  );
  return patch.controls.every(({ path }) => values[path] === patch.values[path]) ? live : null;
}

/** The patch's name now: one that was renamed still has the text. */
function currentFilename({ store: { workspace } }: Context, { filename, sha1 }: Patch) {
  if (versionsByFile(workspace).has(filename)) return filename;
  return [...workspace.versions.values()].find((version) => version.sha1 === sha1)?.filename;
}

export interface Outcome {
  applied: boolean;
  preset?: string;
  /** What became of the result, as a sentence. */
  said: string;
}

/** Sets a result as one undo step or, so as not to overwrite what changed meanwhile, keeps it as a preset. */
export async function commitResult(
  app: Context,
  space: SearchSpace,
  params: Params,
  { actor, label, name }: Pick<Call, 'actor'> & { label: string; name: string },
): Promise<Outcome> {
  const live = stillLive(app, space);
  if (live) {
    await setValues(app, live, params, { actor, label });
    return { applied: true, said: 'The controls are set, as one undo step.' };
  }
  const { patch } = space;
  const filename = currentFilename(app, patch);
  if (filename === undefined) {
    return { applied: false, said: `${patch.filename} was deleted meanwhile, so nothing was set.` };
  }
  const stored = patch.controls
    .filter(isStored)
    .map(({ path, init }) => [path, patch.values[path] ?? init] as const);
  let preset = name;
  await app.store.commit((workspace) => {
    const { presets } = settingsOf(workspace, filename);
    for (let n = 2; presets.some((it) => it.name === preset); n++) preset = `${name} ${n}`;
    const added = { name: preset, params: { ...Object.fromEntries(stored), ...params } };
    const note = { ...stampNow({ actor }), label: `${label}, into the preset ${preset}` };
    return changeSettings(workspace, filename, () => ({ presets: [...presets, added] }), note);
  });
  const said = `The patch or its values changed meanwhile, so the result is kept as the preset "${preset}" of ${filename}.`;
  return { applied: false, preset, said };
}
