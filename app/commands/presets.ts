import { Failure } from '../../shared/contract/errors';
import type { Params } from '../../shared/contract/tools/fields';
import type { presetTools } from '../../shared/contract/tools/presets';
import { clamp } from '../../shared/engine/player/scale';
import { stampNow, type Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { isLive, patchToControl, type ControlledPatch } from '../services/live-patch';
import { findPreset, isStored, resolveParams, setValues } from '../services/live-values';
import { changeSettings } from '../workspace/edits';
import { settingsOf, type Settings } from '../workspace/state';

type Presets = Settings['presets'];

/** A take's `preset` gives these names a meaning of their own. */
const reserved = ['live', 'default'];

/** A value for every control that the patch has now: the given one in range, else its default. */
const fitted = ({ controls }: ControlledPatch, params: Params): Params =>
  Object.fromEntries(
    controls.filter(isStored).map((one) => [one.path, clamp(one, params[one.path] ?? one.init)]),
  );

const requirePreset = ({ store }: Context, { filename }: ControlledPatch, name: string) =>
  findPreset({ filename, ...settingsOf(store.workspace, filename) }, name);

function changePresets(
  { store }: Context,
  { filename }: ControlledPatch,
  note: Pick<Call, 'actor'> & { label: string },
  change: (presets: Presets) => Presets,
) {
  const stamp = { ...stampNow(note), label: note.label };
  return store.commit((workspace) =>
    changeSettings(workspace, filename, ({ presets }) => ({ presets: change(presets) }), stamp),
  );
}

/** Saving, recalling and deleting a patch's presets. */
export const presetHandlers: Handlers<typeof presetTools> = {
  async save_preset({ name, params = {} }, call, app) {
    if (reserved.includes(name)) {
      throw new Failure(
        'invalid_args',
        `"${name}" already means the ${name} values.`,
        'Choose another name.',
      );
    }
    const patch = await patchToControl(app, call);
    const values = { ...patch.values, ...resolveParams(patch, params) };
    const saved = { name, params: fitted(patch, values) };
    await changePresets(app, patch, { ...call, label: `saved the preset ${name}` }, (presets) =>
      presets.some((preset) => preset.name === name)
        ? presets.map((preset) => (preset.name === name ? saved : preset))
        : [...presets, saved],
    );
    return saved;
  },

  async recall_preset({ name, glideMs }, call, app) {
    const patch = await patchToControl(app, call);
    const params = fitted(patch, name === 'default' ? {} : requirePreset(app, patch, name).params);
    const label = name === 'default' ? 'reset the controls' : `recalled the preset ${name}`;
    const moved = isLive(app, patch)
      ? app.live.values.withoutUnchangedNoteControls(params)
      : params;
    await setValues(app, patch, moved, { ...call, label, glideMs });
    return { name, params };
  },

  async delete_preset({ name }, call, app) {
    const patch = await patchToControl(app, call);
    const deleted = requirePreset(app, patch, name);
    await changePresets(app, patch, { ...call, label: `deleted the preset ${name}` }, (presets) =>
      presets.filter((preset) => preset.name !== name),
    );
    return deleted;
  },
};
