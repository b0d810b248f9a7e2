import { Failure } from '../../shared/contract/errors';
import { computeSha1 } from '../../shared/engine/sha1';
import type { Input } from '../../shared/contract/tools/take';
import { listSoundNames, type DescribedProgram } from '../../shared/engine/player/controls';
import type { Sound, Sounds } from '../../shared/engine/player/soundfiles';
import type { Workspace } from '../workspace/state';
import type { Call } from './call';
import type { Context } from './context';

type Library = Pick<Context, 'store' | 'sounds'>;

const mostNamed = 12;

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

/** A stored sound, decoded. */
async function loadSound(
  app: Library,
  name: string,
  sampleRate: number,
): Promise<{ sha1: string; sound: Sound }> {
  const row = findSound(app, name);
  return { sha1: row.sha1, sound: await app.sounds.samples(name, row, sampleRate) };
}

/** The sounds that a program's soundfiles name, and a key that changes when any of them does. */
export async function loadSoundfiles(
  app: Library,
  program: DescribedProgram,
  sampleRate: number,
): Promise<{ key: string; sounds: Sounds }> {
  const loaded = await Promise.all(
    listSoundNames(program).map(async (name) => ({
      name,
      ...(await loadSound(app, name, sampleRate)),
    })),
  );
  return {
    key: loaded.map(({ sha1 }) => sha1).join(),
    sounds: Object.fromEntries(loaded.map(({ name, sound }) => [name, sound])),
  };
}

function required(value: string | undefined, type: string, field: string): string {
  if (value !== undefined) return value;
  throw new Failure(
    'invalid_args',
    `An input of type ${type} needs a ${field}.`,
    `Give it as {"type": "${type}", "${field}": "…"}.`,
  );
}

/** The samples of a `sound` or `file` input; null for a test signal. */
export async function loadRecording(
  app: Library,
  input: Input | undefined,
  { files }: Pick<Call, 'files'>,
  sampleRate: number,
): Promise<{ sha1: string; sound: Sound } | null> {
  if (input?.type === 'sound') {
    return loadSound(app, required(input.name, 'sound', 'name'), sampleRate);
  }
  if (input?.type !== 'file') return null;
  const path = required(input.path, 'file', 'path');
  if (!files) {
    throw new Failure(
      'invalid_args',
      'A file on disk can be read only in a call that comes through the bridge.',
      'Drop the file on the studio, and use an input of type sound.',
    );
  }
  const bytes = await files.read(path);
  return {
    sha1: await computeSha1(bytes),
    sound: await app.sounds.decode(path, bytes, sampleRate),
  };
}
