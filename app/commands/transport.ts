import { Failure } from '../../shared/contract/errors';
import { isSongName } from '../../shared/contract/project-files';
import type { transportTools } from '../../shared/contract/tools/transport';
import { renderName } from '../../shared/engine/player/fingerprint';
import { computeSha1 } from '../../shared/engine/sha1';
import { stampNow, type Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { awaitPermission, setInput } from '../services/live-input';
import {
  isLive,
  labelIn,
  liveWarningsField,
  patchToControl,
  startLivePatch,
} from '../services/live-patch';
import { changeSettings } from '../workspace/edits';
import { requireRenderFolder } from './render';
import { moveSongTransport } from './song-view';

const actions = { on: 'start', off: 'stop', toggle: 'toggle' } as const;

const isSounding = ({ live }: Context) =>
  live.audio.get() === 'on' || live.songTransport.get().playing;

/** While a song is selected, and no patch is named, it is the song that starts. Both stop. */
async function runAudio(app: Context, action: 'start' | 'stop' | 'toggle', call: Call) {
  const { live } = app;
  const on = action === 'toggle' ? !isSounding(app) : action === 'start';
  const meansSong =
    call.filename === undefined && isSongName(app.store.workspace.head.selected ?? '');
  if (on ? meansSong : live.songTransport.get().playing)
    await moveSongTransport({ playing: on }, app);
  if (!on) await live.stop();
  else if (!meansSong) await startLivePatch(app, call);
  return { sha1: live.patch.get()?.sha1, runTransport: { action, nonce: Date.now() } };
}

/** Audio on and off, voices, inputs and recording. */
export const transportHandlers: Handlers<typeof transportTools> = {
  async run_audio({ state }, call, app) {
    const reply = await runAudio(app, actions[state], call);
    const on = app.live.audio.get() === 'on';
    return { ...reply, state: isSounding(app) ? 'on' : 'off', ...(on && liveWarningsField(app)) };
  },

  run_transport: ({ action }, call, app) => runAudio(app, action, call),

  async get_polyphony(_args, call, app) {
    const { sha1, filename, voices } = await patchToControl(app, call);
    return { sha1, voices, ...(isLive(app, { filename }) && liveWarningsField(app)) };
  },

  async set_polyphony({ voices }, call, app) {
    const patch = await patchToControl(app, call);
    const { sha1, filename, voices: before } = patch;
    const label = voices === 0 ? 'set mono' : `set ${voices} voice${voices > 1 ? 's' : ''}`;
    const note = { ...stampNow(call), label: labelIn(app, patch, label) };
    if (voices !== before) {
      await app.store.commit((work) => changeSettings(work, filename, () => ({ voices }), note));
    }
    if (!isLive(app, patch)) return { sha1, voices };
    // The voices are stored even if they cannot be played, which the warnings then say.
    await app.live.transport.loaded(call.signal).catch(() => undefined);
    return { sha1, voices, ...liveWarningsField(app) };
  },

  async set_input({ input: nested, type, ...fields }, call, app) {
    const input = nested ?? (type && { type, ...fields });
    if (!input || (nested && (type ?? Object.keys(fields).length > 0))) {
      throw new Failure(
        'invalid_args',
        'set_input needs one input.',
        'For example: {"input":{"type":"sine","hz":220}}',
      );
    }
    await setInput(app, input, call.files);
    return { input };
  },

  async set_midi_input({ device }, _call, app) {
    await awaitPermission(app, 'MIDI devices', () => app.live.midi.select(device));
    const { selected, devices } = app.live.midi.get();
    return { selected, devices };
  },

  async record({ state, keep }, call, app) {
    const { recorder, recorded, patch } = app.live;
    if (state === 'on') {
      recorder.start(Math.max(2, (await startLivePatch(app, call)).outputs));
      return { state };
    }
    recorder.stop({ cutOff: false });
    const take = recorded.get();
    if (!take) {
      throw new Failure('not_found', 'Nothing has been recorded.', 'Record with "on" first.');
    }
    const { durationMs } = take;
    // The studio downloads the WAV. An assistant's stays stored until it has been kept.
    if (!keep && call.actor.kind === 'person') await app.recordings.remove(take.startedAt);
    if (!keep) return { state, durationMs };
    const wav = new Uint8Array(await take.wav.arrayBuffer());
    const hash = await computeSha1(wav);
    const name = renderName(patch.get()?.sha1 ?? hash, hash.slice(0, 12));
    const file = await requireRenderFolder(app).put(name, wav);
    await app.recordings.remove(take.startedAt);
    return { state, durationMs, ...file };
  },
};
