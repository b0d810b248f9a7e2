import { Failure } from '../../shared/contract/errors';
import type { Audio } from '../../shared/engine/analysis/audio';
import { readHeader } from '../../shared/engine/audio-files/formats';
import { defaultSampleRate } from '../../shared/engine/player/plan';
import type { Bytes } from '../storage/disk';
import type { Call } from './call';
import type { Context } from './context';
import { findSound } from './media';

/** HE-AAC may state half its rate, so below this a browser's format is not taken at its word. */
const lowestTrustedRate = 32_000;

/** A sound file, decoded. */
export interface Recording {
  name: string;
  format: string;
  audio: Audio;
  /** A WAV's speakers, one bit each, where it names them. */
  channelMask: number | undefined;
  /** False where that rate was not to be had, and `audio` is resampled. */
  isAtOwnRate: boolean;
  /** The same, resampled. */
  at(sampleRate: number): Promise<Audio>;
  warnings: string[];
}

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
  const header = readHeader(name, bytes);
  const isAtOwnRate =
    header !== null && (header.encoding !== 'browser' || header.sampleRate >= lowestTrustedRate);
  const audio = await decode(isAtOwnRate ? header.sampleRate : defaultSampleRate);
  const warnings = [
    header?.cutShort && 'The file is cut short; this is what it holds.',
    !isAtOwnRate &&
      `The file's own rate could not be used, so it is measured at ${defaultSampleRate} Hz.`,
  ];
  return {
    name,
    format: header?.format ?? 'sound file',
    audio,
    channelMask: header?.channelMask,
    isAtOwnRate,
    at: async (sampleRate) => (sampleRate === audio.sampleRate ? audio : decode(sampleRate)),
    warnings: warnings.filter((warning) => typeof warning === 'string'),
  };
}
