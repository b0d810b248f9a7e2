import type { controlTools } from '../../shared/contract/tools/controls';
import type { Params } from '../../shared/contract/tools/fields';
import { resolveControl } from '../../shared/engine/player/control-paths';
import { isInstrument } from '../../shared/engine/player/controls';
import { clamp, towardRandom } from '../../shared/engine/player/scale';
import { freshSeed, seededRandom } from '../../shared/engine/random';
import type { Context, Handlers } from '../services/context';
import {
  isLive,
  liveWarningsField,
  patchForCall,
  patchToControl,
  pressButton,
  requireButton,
  type ControlledPatch,
} from '../services/live-patch';
import { isStored, resolveParams, setValues, storeGestures } from '../services/live-values';
import { settingsOf } from '../workspace/state';

const isPlayed = ({ voices, controls }: ControlledPatch) => voices > 0 || isInstrument(controls);

function warningsOfSetting(app: Context, patch: ControlledPatch, params: Params) {
  if (!isLive(app, patch)) return {};
  const replaced = patch.controls
    .filter(({ role, path }) => role && role !== 'gate' && path in params)
    .map(({ path }) => path);
  if (replaced.length === 0 || !isPlayed(patch)) return liveWarningsField(app);
  return liveWarningsField(
    app,
    `Each note sets ${replaced.join(', ')} anew. The value given is heard when the gate control is pressed.`,
  );
}

/** Reading and moving the live patch's controls. */
export const controlHandlers: Handlers<typeof controlTools> = {
  async get_run_params(_args, call, app) {
    const patch = await patchToControl(app, call);
    return {
      sha1: patch.sha1,
      params: patch.values,
      presets: settingsOf(app.store.workspace, patch.filename).presets.map(({ name }) => name),
      meters: {},
      ...(isLive(app, patch) && { meters: app.live.meters.get(), ...liveWarningsField(app) }),
    };
  },

  async set_run_param(asked, call, app) {
    const patch = await patchToControl(app, call);
    const control = resolveControl(patch.controls, asked.path);
    const [path, value] = [control.path, clamp(control, asked.value)];
    await setValues(app, patch, { [path]: value }, call);
    return { sha1: patch.sha1, path, value, ...warningsOfSetting(app, patch, { [path]: value }) };
  },

  async set_run_params(asked, call, app) {
    const patch = await patchToControl(app, call);
    const params = resolveParams(patch, asked.params);
    await setValues(app, patch, params, call);
    return { sha1: patch.sha1, params, ...warningsOfSetting(app, patch, params) };
  },

  async trigger_button({ path: asked, holdMs }, call, app) {
    const { path, ended } = await pressButton(app, asked, holdMs, call);
    await ended;
    return { path, holdMs, triggered: true, ...liveWarningsField(app) };
  },

  async randomize_params({ amount, seed = freshSeed() }, call, app) {
    const patch = await patchToControl(app, call);
    const played = isPlayed(patch);
    const targets = isLive(app, patch) ? app.live.values.targets : patch.values;
    const random = seededRandom(seed);
    const params = Object.fromEntries(
      patch.controls
        .filter((control) => isStored(control) && !control.hidden && !(played && control.role))
        .map((control) => [
          control.path,
          towardRandom(control, targets[control.path] ?? control.init, amount, random),
        ]),
    );
    await setValues(app, patch, params, { ...call, label: 'randomized the controls' });
    return { sha1: patch.sha1, params, seed };
  },

  async move_params({ phase, ...asked }, call, app) {
    const patch = await patchForCall(app, call);
    const params = resolveParams(patch, asked.params);
    app.live.values.move(params, { gesture: phase === 'nudge' ? 'nudge' : 'drag' });
    if (phase === 'drop') await storeGestures(app, { drags: true }, call.actor);
    return { sha1: patch.sha1, params };
  },

  async hold_button({ path: asked, down }, call, app) {
    const path = requireButton(await patchForCall(app, call), asked);
    if (down) app.live.transport.start();
    app.live.values.move({ [path]: down ? 1 : 0 });
    return { path, down };
  },
};
