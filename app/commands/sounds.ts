import { Failure } from '../../shared/contract/errors';
import type { soundTools } from '../../shared/contract/tools/sounds';
import { encodeWav } from '../../shared/engine/audio-files/wav';
import { withChanges } from '../workspace/changes';
import { recordStep } from '../workspace/history';
import type { Sound } from '../workspace/state';
import { stampNow, type Call } from '../services/call';
import type { Context, Handlers } from '../services/context';
import { soundSource } from '../services/media';
import { requireRenderFolder } from './render';

const describeSound = (name: string, { durationMs, channels }: Sound) => ({
  name,
  durationMs,
  channels,
});

function listing({ store }: Context) {
  const sounds = [...store.workspace.sounds].map(([name, row]) => describeSound(name, row));
  return { sounds: sounds.sort((a, b) => a.name.localeCompare(b.name)) };
}

function changeSound({ store }: Context, name: string, row: Sound | null, call: Call) {
  const note = { ...stampNow(call), label: `${row ? 'added' : 'deleted'} the sound ${name}` };
  return store.commit((workspace) =>
    recordStep(workspace, withChanges(workspace, [['sounds', name, row]]), note),
  );
}

const toSoundBytes = (given: unknown) =>
  typeof given === 'string'
    ? Uint8Array.from(atob(given), (char) => char.charCodeAt(0))
    : (given as Uint8Array<ArrayBuffer>);

export const soundHandlers: Handlers<typeof soundTools> = {
  list_sounds: (_args, _call, app) => listing(app),

  async delete_sound({ name }, call, app) {
    if (!app.store.workspace.sounds.has(name)) {
      throw new Failure(
        'not_found',
        `There is no sound ${JSON.stringify(name.slice(0, 200))} in the workspace.`,
        'list_sounds shows what there is.',
      );
    }
    await changeSound(app, name, null, call);
    return listing(app);
  },

  async add_sound({ name, bytes }, call, app) {
    const row = await app.sounds.put(name, toSoundBytes(bytes));
    await changeSound(app, name, row, call);
    return describeSound(name, row);
  },

  async decode_sound({ path, sampleRate }, call, app) {
    const folder = requireRenderFolder(app);
    const { sha1, sound } = await soundSource(app, call).file(path, sampleRate);
    return folder.put(`${sha1}-${sampleRate}.wav`, encodeWav(sound.channels, sampleRate));
  },
};
