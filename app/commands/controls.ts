import { Failure } from '../../shared/contract/errors';
import type { controlTools } from '../../shared/contract/tools/controls';
import type { Params } from '../../shared/contract/tools/fields';
import { resolveControl } from '../../shared/engine/player/control-paths';
import { isInstrument, isSwitch, type Control } from '../../shared/engine/player/controls';
import { clamp, fromPosition, snap, toPosition } from '../../shared/engine/player/scale';
import { freshSeed, seededRandom } from '../../shared/engine/random';
import type { LivePatch } from '../live/live';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import {
  awaitLivePatch,
  liveWarningsField,
  msToLiveFrames,
  patchForCall,
  startLivePatch,
} from '../services/live-patch';
import { isStored, resolveParams, setValues, storeGestures } from '../services/live-values';
import { settingsOf } from '../workspace/state';

function requireButton({ controls }: LivePatch, path: string): string {
  const control = resolveControl(controls, path);
  if (control.kind === 'button') return control.path;
  const buttons = controls.filter(({ kind }) => kind === 'button').map((button) => button.path);
  throw new Failure(
    'invalid_args',
    `${control.path} is no button: its kind is ${control.kind}.`,
    `Set it with set_run_params.${buttons.length > 0 ? ` The buttons are ${buttons.slice(0, 8).join(', ')}.` : ''}`,
  );
}

/** Starts audio and presses a button, which the worklet lets go. */
export async function pressButton(app: Context, asked: string, holdMs: number, call: Call) {
  const path = requireButton(await awaitLivePatch(app, call), asked);
  await startLivePatch(app, call);
  const event = { type: 'set', params: { [path]: 1 } } as const;
  return { path, ...(await app.live.hold(event, msToLiveFrames(app, holdMs))) };
}

const isPlayed = ({ voices, controls }: LivePatch) => voices > 0 || isInstrument(controls);

function warningsOfSetting(app: Context, patch: LivePatch, params: Params) {
  const replaced = patch.controls
    .filter(({ role, path }) => role && role !== 'gate' && path in params)
    .map(({ path }) => path);
  if (replaced.length === 0 || !isPlayed(patch)) return liveWarningsField(app);
  return liveWarningsField(
    app,
    `Each note sets ${replaced.join(', ')} anew. The value given is heard when the gate control is pressed.`,
  );
}

/** A choice has no values in between, so there the amount is the chance of a new draw. */
function towardRandom(control: Control, value: number, amount: number, random: () => number) {
  const { style } = control;
  const draw = random();
  if ('options' in style || isSwitch(control)) {
    const choices = 'options' in style ? style.options.map((option) => option.value) : [0, 1];
    const choice = choices[Math.floor(draw * choices.length)] ?? value;
    return random() < amount ? clamp(control, choice) : value;
  }
  const position = toPosition(control, value);
  return amount === 0
    ? value
    : snap(control, fromPosition(control, position + (draw - position) * amount));
}

export const controlHandlers: Handlers<typeof controlTools> = {
  async get_run_params(_args, call, app) {
    const { sha1, filename } = await awaitLivePatch(app, call);
    return {
      sha1,
      params: app.live.values.get(),
      presets: settingsOf(app.store.workspace, filename).presets.map(({ name }) => name),
      meters: app.live.meters.get(),
      ...liveWarningsField(app),
    };
  },

  async set_run_param(asked, call, app) {
    const patch = await patchForCall(app, call);
    const control = resolveControl(patch.controls, asked.path);
    const [path, value] = [control.path, clamp(control, asked.value)];
    await setValues(app, patch, { [path]: value }, call);
    return { sha1: patch.sha1, path, value, ...warningsOfSetting(app, patch, { [path]: value }) };
  },

  async set_run_params(asked, call, app) {
    const patch = await patchForCall(app, call);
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
    const patch = await patchForCall(app, call);
    const played = isPlayed(patch);
    const { targets } = app.live.values;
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
