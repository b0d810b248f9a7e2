import { Failure } from '../../shared/contract/errors';
import { computeSha1 } from '../../shared/engine/sha1';
import type { Input } from '../../shared/contract/tools/take';
import type { SoundSource } from '../../shared/engine/measure/take';
import type { DescribedProgram } from '../../shared/engine/player/controls';
import type { Workspace } from '../workspace/state';
import type { Call } from './call';
import type { Context } from './context';

type Library = Pick<Context, 'sounds'> & { store: { workspace: Workspace } };

const mostNamed = 12;

const loadEngine = () => import('../../shared/engine/measure/take');

/** A name with folders in front, as a soundfile may give, finds a sound too. */
export const soundRow = ({ sounds }: Workspace, name: string) =>
  sounds.get(name) ?? sounds.get(name.slice(name.lastIndexOf('/') + 1));

/** That row, or a `not_found` that names the sounds there are. */
export function findSound({ store }: Library, name: string) {
  const stored = store.workspace.sounds;
  const row = soundRow(store.workspace, name);
  if (row) return row;
  const names = [...stored.keys()].slice(0, mostNamed).join(', ');
  throw new Failure(
    'not_found',
    `There is no sound ${JSON.stringify(name)} in the workspace.`,
    `Add it with load, or drop it on the studio.${names && ` The sounds include ${names}.`}`,
  );
}

/** Gives a take the workspace's sounds, and the files that its call may read. */
export const soundSource = (app: Library, { files }: Pick<Call, 'files'>): SoundSource => ({
  async named(name, sampleRate) {
    const row = findSound(app, name);
    return { sha1: row.sha1, sound: await app.sounds.samples(name, row, sampleRate) };
  },
  async file(path, sampleRate) {
    if (!files) {
      throw new Failure(
        'invalid_args',
        'A file on disk can be read only in a call that comes through the bridge.',
        'Drop the file on the studio, and use an input of type sound.',
      );
    }
    const bytes = await files.read(path);
    const sha1 = await computeSha1(bytes);
    return { sha1, sound: await app.sounds.decode(path, bytes, sampleRate) };
  },
});

/** The workspace's sounds that a program's soundfiles name. */
export const loadSoundfiles = async (app: Library, program: DescribedProgram, sampleRate: number) =>
  (await loadEngine()).loadSoundfiles(soundSource(app, { files: null }), program, sampleRate);

/** The samples of a `sound` or `file` input; null for a test signal. */
export const loadRecording = async (
  app: Library,
  input: Input | undefined,
  call: Pick<Call, 'files'>,
  sampleRate: number,
) => (await loadEngine()).loadRecording(soundSource(app, call), input, sampleRate);
