import { Failure } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import { resolveControl } from '../../shared/engine/player/control-paths';
import type { Control } from '../../shared/engine/player/controls';
import { clamp } from '../../shared/engine/player/scale';
import { changeSettings } from '../workspace/edits';
import { person, type Settings } from '../workspace/state';
import { stampNow, type Call } from './call';
import type { Context } from './context';
import { isLive, labelIn, msToLiveFrames, type ControlledPatch } from './live-patch';
import { resolveStoredValues } from './patch';

type Controls = Pick<ControlledPatch, 'filename' | 'controls'>;

/** A button is down or up only for the moment: it is in no step, and in no preset. */
export const isStored = ({ kind }: Control) => kind !== 'button';

/** Whole paths, with the values that take effect. One unknown path refuses them all. */
export function resolveParams({ controls }: Controls, params: Params): Params {
  return Object.fromEntries(
    Object.entries(params).map(([path, value]) => {
      const control = resolveControl(controls, path);
      return [control.path, clamp(control, value)];
    }),
  );
}

function describe(controls: Control[], params: Params): string {
  const [first] = controls;
  if (!first || controls.length > 3) return `set ${controls.length} controls`;
  const to = controls.length === 1 ? ` to ${Number(params[first.path]?.toPrecision(4))}` : '';
  return `set ${controls.map(({ label }) => label).join(', ')}${to}`;
}

/** Stores values that are already heard, as one step. If that fails, the sound goes back. */
async function store(
  app: Context,
  patch: Controls,
  params: Params,
  { actor, label }: Pick<Call, 'actor'> & { label?: string | undefined },
): Promise<void> {
  const controls = patch.controls.filter((control) => isStored(control) && control.path in params);
  if (controls.length === 0) return;
  const valueOf = ({ path, init }: Control) => params[path] ?? init;
  const change = (settings: Settings) => {
    const before = resolveStoredValues(controls, settings);
    const changed = controls
      .filter((control) => before[control.path] !== valueOf(control))
      .map((control) => [control.path, { value: valueOf(control), init: control.init }] as const);
    return { values: { ...settings.values, ...Object.fromEntries(changed) } };
  };
  const note = {
    ...stampNow({ actor }),
    label: labelIn(app, patch, label ?? describe(controls, params)),
  };
  try {
    await app.store.commit((workspace) => changeSettings(workspace, patch.filename, change, note));
  } finally {
    if (isLive(app, patch))
      app.live.values.dropMoves(
        Object.fromEntries(controls.map((one) => [one.path, valueOf(one)])),
      );
  }
}

/** Makes one step of what has been nudged, by hand or by MIDI, and of what is dragged if asked. */
export async function storeGestures(
  app: Context,
  which: { drags: boolean },
  actor = person,
): Promise<void> {
  const patch = app.live.patch.get();
  if (patch) await store(app, patch, app.live.values.endGestures(which), { actor });
}

/** Sets resolved values: stored as one step, and if the patch is live, heard at once or over a glide. */
export async function setValues(
  app: Context,
  patch: Controls,
  params: Params,
  { glideMs = 0, ...note }: Pick<Call, 'actor'> & { label?: string; glideMs?: number },
): Promise<void> {
  if (isLive(app, patch))
    app.live.values.move(params, { glideFrames: msToLiveFrames(app, glideMs) });
  await store(app, patch, params, note);
}

/** A patch's preset of this name, or a `not_found` that lists them all. */
export function findPreset(
  { filename, presets }: { filename: string } & Pick<Settings, 'presets'>,
  name: string,
) {
  const found = presets.find((preset) => preset.name === name);
  if (found) return found;
  const names = presets.map((preset) => JSON.stringify(preset.name)).join(', ');
  throw new Failure(
    'not_found',
    `${filename} has no preset ${JSON.stringify(name)}.`,
    names ? `Its presets are ${names}.` : 'It has none yet; save_preset makes one.',
  );
}
