import { until } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { SentNote } from '../../shared/contract/tools/notes';
import { resolveControl } from '../../shared/engine/player/control-paths';
import { takesNotes } from '../../shared/engine/player/controls';
import type { LivePatch } from '../live/live';
import type { Call } from './call';
import type { Context } from './context';
import { loadPatch } from './patch';

type LiveCall = Pick<Call, 'actor' | 'signal'>;

/** The patch that the engine has once the latest edit is compiled: the last good one. */
export async function awaitLivePatch(app: Context, { signal }: LiveCall): Promise<LivePatch> {
  if (app.patch.get().status === 'held') app.store.setTab({ heldBack: null });
  await until(app.patch, ({ status }) => status !== 'compiling', signal);
  const patch = app.live.patch.get();
  if (patch) return patch;
  // Nothing plays, and loading the patch says why in the words that every other tool uses.
  await loadPatch(app, {}, { signal });
  throw new Failure('busy', 'The patch changed during the call.', 'Call again.');
}

/** The patch that plays now, if the caller is the person, who should not wait for a compile. */
export const patchForPerson = ({ live }: Context, { actor }: LiveCall): LivePatch | null =>
  actor.kind === 'person' ? live.patch.get() : null;

/**
 * The patch that a live tool acts on: what the person hears now, or the latest for an assistant.
 */
export const patchForCall = async (app: Context, call: LiveCall): Promise<LivePatch> =>
  patchForPerson(app, call) ?? awaitLivePatch(app, call);

/** Starts audio, and waits until the latest patch alone sounds. */
export async function startLivePatch(app: Context, call: LiveCall): Promise<LivePatch> {
  const patch = await awaitLivePatch(app, call);
  app.live.transport.start();
  await app.live.transport.loaded(call.signal);
  return patch;
}

/** The frames that this time takes at the live rate. */
export const msToLiveFrames = ({ live }: Context, ms: number) =>
  Math.round((ms * live.sampleRate) / 1000);

/** Reasons why the live sound may not be what an assistant expects. */
export function liveWarnings({ live, patch: current, store }: Context): string[] {
  const patch = live.patch.get();
  const mute = live.mute.get();
  const { status } = current.get();
  const fed = store.get().tab.input.type !== 'silence';
  return [
    mute && `${mute.message} ${mute.hint}`,
    (status === 'rejected' || status === 'failed') &&
      patch &&
      `The active version does not compile, so the last good one is live: ${patch.filename}, ${patch.sha1}.`,
    patch?.program.effect &&
      patch.voices === 0 &&
      'In mono `effect` is left out; set_polyphony with 1 or more voices runs it.',
    patch && patch.inputs > 0 && !fed && "The patch's inputs are silent; set_input feeds them.",
    live.load.get() > 1 && 'The patch needs more than real time, so the live sound breaks up.',
  ].filter((warning) => typeof warning === 'string');
}

/** The `warnings` of a reply, left out where there are none. */
export function liveWarningsField(app: Context, ...more: string[]): { warnings?: string[] } {
  const warnings = [...liveWarnings(app), ...more];
  return warnings.length > 0 ? { warnings } : {};
}

/** The whole path of a button. It throws for any other kind of control. */
export function requireButton({ controls }: LivePatch, path: string): string {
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

/** The fields in which faustcode's note tools echo what was played. */
export const describeSent = (sent: SentNote) => ({ sent, midi: { ...sent, nonce: Date.now() } });

/** Warns when notes would do nothing to this patch. */
export function noteWarnings({ controls }: LivePatch): string[] {
  if (takesNotes(controls)) return [];
  return ['Notes do nothing here: the patch has no freq, gain or gate control.'];
}
