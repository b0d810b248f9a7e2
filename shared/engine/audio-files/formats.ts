import { Failure } from '../../contract/errors';
import { formatBytes, limits } from '../../contract/limits';
import { readAiffHeader, readCafHeader, readMp4Header } from './apple';
import { readFlacHeader, readMp3Header, readOggHeader } from './compressed';
import { type SoundHeader, UnreadableSound } from './header';
import { readWavHeader } from './wav';

const readers = [
  readWavHeader,
  readAiffHeader,
  readCafHeader,
  readMp4Header,
  readFlacHeader,
  readOggHeader,
  readMp3Header,
];
const [lowestRate, highestRate] = [1000, 768_000];

function findFault({ channels, sampleRate, frames, encoding }: SoundHeader): string | null {
  if (channels < 1 || channels > limits.renderChannels) return `it claims ${channels} channels`;
  if (!(sampleRate >= lowestRate && sampleRate <= highestRate)) {
    return `it claims a rate of ${sampleRate} Hz`;
  }
  return frames === 0 && typeof encoding === 'object' ? 'it holds no samples' : null;
}

/**
 * Tells what a sound file is by its content, without decoding it. Null for a format that we do not
 * know, which a browser still may. Throws for one that we know and cannot read.
 */
export function readHeader(name: string, bytes: Uint8Array): SoundHeader | null {
  try {
    const header = readers.reduce<SoundHeader | null>((found, read) => found ?? read(bytes), null);
    const fault = header && findFault(header);
    if (fault) throw new UnreadableSound(header.format.replace(/.* /, ''), fault);
    return header;
  } catch (thrown) {
    throw thrown instanceof UnreadableSound ? thrown.toFailure(name) : thrown;
  }
}

/** Refuses a file, or its samples, past the limit for a sound. */
export function checkSoundSize(what: string, bytes: number): void {
  if (bytes <= limits.soundBytes) return;
  throw new Failure(
    'too_large',
    `${what} is ${formatBytes(bytes)}; the limit for a sound is ${formatBytes(limits.soundBytes)}.`,
    'Cut it to the part that you need.',
  );
}

/** The frames that a file will have at a rate. Refuses it if they are too many to hold. */
export function checkDecodedSize(name: string, header: SoundHeader, sampleRate: number): number {
  const frames = Math.round((header.frames * sampleRate) / header.sampleRate);
  checkSoundSize(`${name}, decoded,`, frames * header.channels * Float32Array.BYTES_PER_ELEMENT);
  return frames;
}

/** The failure for a file that no decoder takes. */
export const undecodable = (name: string): Failure =>
  new Failure(
    'invalid_args',
    `${name} is not a sound that can be decoded.`,
    'Use a WAV, AIFF, CAF, FLAC, MP3 or Ogg file, and check that it is complete.',
  );
