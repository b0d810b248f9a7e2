import { until } from '../../shared/contract/cell';
import { Failure } from '../../shared/contract/errors';
import type { SentNote } from '../../shared/contract/tools/notes';
import { resolveControl } from '../../shared/engine/player/control-paths';
import { takesNotes } from '../../shared/engine/player/controls';
import type { LivePatch } from '../live/live';
import { activePatch } from '../workspace/sessions';
import type { Call } from './call';
import type { Context } from './context';
import { loadPatch, type Patch } from './patch';

type LiveCall = Pick<Call, 'actor' | 'signal' | 'filename'>;

/** What the engine has once the latest edit is compiled: the last version that did. */
async function settledPatch(app: Context, signal: AbortSignal): Promise<LivePatch | null> {
  if (app.patch.get().status === 'held') app.store.setTab({ heldBack: null });
  await until(app.patch, ({ status }) => status !== 'compiling', signal);
  return app.live.patch.get();
}

/** The live patch, after any compile. The call is then tied to it; one that names another is refused. */
export async function awaitLivePatch(app: Context, call: LiveCall): Promise<LivePatch> {
  const { signal, filename } = call;
  const patch = await settledPatch(app, signal);
  if (patch && (call.filename ??= patch.filename) === patch.filename) return patch;
  // If it cannot play, loading it says why in the words that every other tool uses.
  const { sha1 } = await loadPatch(app, { filename }, { signal });
  if (filename === undefined) {
    throw new Failure('busy', 'The patch changed during the call.', 'Call again.');
  }
  throw new Failure(
    'conflict',
    `Only the active patch sounds live, and that is ${patch ? `${patch.filename}, ` : ''}not ${filename}.`,
    `listen plays any patch offline. For the person to hear it, first call set_session ${JSON.stringify({ filename, sha1 })}.`,
  );
}

/** The patch that plays now, if the caller is the person, who should not wait for a compile. */
export const patchForPerson = ({ live }: Context, { actor }: LiveCall): LivePatch | null =>
  actor.kind === 'person' ? live.patch.get() : null;

/**
 * The patch that a live tool acts on: what the person hears now, or the latest for an assistant.
 */
export const patchForCall = async (app: Context, call: LiveCall): Promise<LivePatch> =>
  patchForPerson(app, call) ?? awaitLivePatch(app, call);

/** A patch whose values, presets and voices a call reads or sets. It need not be the live one. */
export type ControlledPatch = Pick<Patch, 'filename' | 'sha1' | 'controls' | 'voices' | 'values'>;

/** The live patch with its live values or, where the call names another, that with its stored ones. */
export async function patchToControl(app: Context, call: LiveCall): Promise<ControlledPatch> {
  const { filename, signal } = call;
  const isActive = activePatch(app.store.workspace)?.filename === filename;
  const live = await (filename === undefined
    ? patchForCall(app, call)
    : isActive && settledPatch(app, signal));
  if (!live || live.filename !== (filename ?? live.filename))
    return loadPatch(app, { filename }, { signal });
  call.filename = live.filename;
  return { ...live, values: app.live.values.get() };
}

/** Whether the engine has this patch. */
export const isLive = ({ live }: Context, { filename }: Pick<Patch, 'filename'>): boolean =>
  live.patch.get()?.filename === filename;

/** A step's label, which names its patch unless that is the live one. */
export const labelIn = (app: Context, patch: Pick<Patch, 'filename'>, label: string): string =>
  isLive(app, patch) ? label : `${label} in ${patch.filename}`;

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
