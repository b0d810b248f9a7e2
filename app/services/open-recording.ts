import { Failure } from '../../shared/contract/errors';
import type { Audio } from '../../shared/engine/analysis/audio';
import { readHeader } from '../../shared/engine/audio-files/header';
import { isWav } from '../../shared/engine/audio-files/read-wav';
import { defaultSampleRate } from '../../shared/engine/player/plan';
import type { Bytes } from '../storage/disk';
import type { Decode } from '../storage/sounds';
import type { RenderService } from '../../shared/engine/workers/render-service';
import type { Call } from './call';
import type { Context } from './context';
import { findSound } from './media';

/** The rates at which a browser decodes. */
const [lowestRate, highestRate] = [3000, 768_000];

/** A sound file, decoded. */
export interface Recording {
  name: string;
  format: string;
  audio: Audio;
  /** False where that rate was not to be had, and `audio` is resampled. */
  isAtOwnRate: boolean;
  /** The same, resampled. */
  at(sampleRate: number): Promise<Audio>;
  warnings: string[];
}

/** Reads WAVs itself, since browsers refuse or misread some, and leaves them only the resampling. */
export const withEveryWav =
  (decode: Decode, render: RenderService): Decode =>
  async (bytes, sampleRate) => {
    if (!isWav(bytes)) return decode(bytes, sampleRate);
    const { plain, sound } = await render.run((worker) => worker.readWavFor(bytes, sampleRate));
    return plain ? decode(plain, sampleRate) : sound;
  };

async function readSoundBytes(
  app: Context,
  { path, sound }: { path?: string | undefined; sound?: string | undefined },
  { files }: Pick<Call, 'files'>,
): Promise<{ name: string; bytes: Bytes }> {
  if (sound !== undefined && path === undefined) {
    return { name: sound, bytes: await app.sounds.bytes(findSound(app, sound)) };
  }
  if (path === undefined || sound !== undefined) {
    throw new Failure(
      'invalid_args',
      `The call names ${path === undefined ? 'no recording' : 'two recordings'}.`,
      'Give either the path of a file, or a sound from list_sounds.',
    );
  }
  if (files) return { name: path, bytes: await files.read(path) };
  throw new Failure(
    'invalid_args',
    'A file on disk can be read only in a call that comes through the bridge.',
    'Drop the file on the studio, and name it as a sound.',
  );
}

/** Opens a file on the bridge's disk, or one of the workspace's sounds. */
export async function openRecording(
  app: Context,
  source: { path?: string | undefined; sound?: string | undefined },
  call: Pick<Call, 'files' | 'signal'>,
): Promise<Recording> {
  const { name, bytes } = await readSoundBytes(app, source, call);
  const decode = (sampleRate: number) => app.sounds.decode(name, bytes, sampleRate);
  const opened = (format: string, audio: Audio, warning: string | false): Recording => ({
    name,
    format,
    audio,
    isAtOwnRate: true,
    at: async (sampleRate) => (sampleRate === audio.sampleRate ? audio : decode(sampleRate)),
    warnings: warning ? [warning] : [],
  });

  if (isWav(bytes)) {
    const { format, cutShort, ...audio } = await app.render.run(
      (worker) => worker.readWav(bytes, name),
      { signal: call.signal },
    );
    return opened(format, audio, cutShort && 'The file is cut short; this is what it holds.');
  }
  const { format = 'sound file', sampleRate = 0 } = readHeader(bytes) ?? {};
  const known = sampleRate >= lowestRate && sampleRate <= highestRate;
  const audio = await decode(known ? sampleRate : defaultSampleRate);
  const resampled = `The file's own rate could not be used, so it is measured at ${defaultSampleRate} Hz.`;
  return { ...opened(format, audio, !known && resampled), isAtOwnRate: known };
}
