import type { noteTools, SentNote } from '../../shared/tools/notes';
import type { LivePatch } from '../live/live';
import { takesNotes } from '../player/controls';
import type { Call } from './call';
import type { Context, Handlers } from './context';
import {
  framesIn,
  livePatch,
  patchAtHand,
  soundingPatch,
  underHands,
  warningsOf,
} from './live-patch';

export const sentOf = (sent: SentNote) => ({ sent, midi: { ...sent, nonce: Date.now() } });

export function noteWarnings({ controls }: LivePatch): string[] {
  if (takesNotes(controls)) return [];
  return ['Notes do nothing here: the patch has no freq, gain or gate control.'];
}

/** A note-off waits as a note-on does, so that it cannot overtake one. It is never refused. */
async function catchUp(app: Context, call: Call): Promise<void> {
  await livePatch(app, call)
    .then(() => app.live.transport.loaded(call.signal))
    .catch(() => undefined);
}

export const noteHandlers: Handlers<typeof noteTools> = {
  async midi_note_on(struck, call, app) {
    const patch = underHands(app, call) ?? (await soundingPatch(app, call));
    await app.live.play({ type: 'noteOn', ...struck });
    const warnings = warningsOf(app, ...noteWarnings(patch));
    return { sha1: patch.sha1, ...sentOf({ action: 'on', ...struck }), ...warnings };
  },

  async midi_note_off({ note }, call, app) {
    if (!underHands(app, call)) await catchUp(app, call);
    await app.live.play({ type: 'noteOff', note });
    return { sha1: app.live.patch.get()?.sha1, ...sentOf({ action: 'off', note }) };
  },

  async midi_note_pulse({ holdMs, ...struck }, call, app) {
    const patch = await soundingPatch(app, call);
    const { ended } = await app.live.hold({ type: 'noteOn', ...struck }, framesIn(app, holdMs));
    await ended;
    const warnings = warningsOf(app, ...noteWarnings(patch));
    return { sha1: patch.sha1, ...sentOf({ action: 'pulse', ...struck, holdMs }), ...warnings };
  },

  all_notes_off(_args, _call, { live }) {
    live.allNotesOff();
    return {};
  },

  async send_midi({ bytes }, call, app) {
    await patchAtHand(app, call);
    await app.live.play({ type: 'midi', bytes });
    return {};
  },
};
