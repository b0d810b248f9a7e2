import type { noteTools } from '../../shared/contract/tools/notes';
import type { Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import {
  awaitLivePatch,
  describeSent,
  liveWarningsField,
  msToLiveFrames,
  noteWarnings,
  patchForCall,
  patchForPerson,
  startLivePatch,
} from '../services/live-patch';

/** A note-off waits as a note-on does, so that it cannot overtake one. It is never refused. */
async function catchUp(app: Context, call: Call): Promise<void> {
  await awaitLivePatch(app, call)
    .then(() => app.live.transport.loaded(call.signal))
    .catch(() => undefined);
}

/** Notes and MIDI messages for the live patch. */
export const noteHandlers: Handlers<typeof noteTools> = {
  async midi_note_on(struck, call, app) {
    const patch = patchForPerson(app, call) ?? (await startLivePatch(app, call));
    await app.live.play({ type: 'noteOn', ...struck });
    const warnings = liveWarningsField(app, ...noteWarnings(patch));
    return { sha1: patch.sha1, ...describeSent({ action: 'on', ...struck }), ...warnings };
  },

  async midi_note_off({ note }, call, app) {
    if (!patchForPerson(app, call)) await catchUp(app, call);
    await app.live.play({ type: 'noteOff', note });
    return { sha1: app.live.patch.get()?.sha1, ...describeSent({ action: 'off', note }) };
  },

  async midi_note_pulse({ holdMs, ...struck }, call, app) {
    const patch = await startLivePatch(app, call);
    const { ended } = await app.live.hold(
      { type: 'noteOn', ...struck },
      msToLiveFrames(app, holdMs),
    );
    await ended;
    const warnings = liveWarningsField(app, ...noteWarnings(patch));
    return {
      sha1: patch.sha1,
      ...describeSent({ action: 'pulse', ...struck, holdMs }),
      ...warnings,
    };
  },

  all_notes_off(_args, _call, { live }) {
    live.allNotesOff();
    return {};
  },

  async send_midi({ bytes }, call, app) {
    await patchForCall(app, call);
    await app.live.play({ type: 'midi', bytes });
    return {};
  },
};
