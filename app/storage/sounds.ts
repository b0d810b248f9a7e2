import { LRUCache } from 'lru-cache';
import { Failure } from '../../shared/contract/errors';
import { formatBytes, limits } from '../../shared/contract/limits';
import type { Sound } from '../workspace/state';
import type { BlobStore } from './blobs';
import type { Bytes } from './disk';

export interface DecodedSound {
  sampleRate: number;
  channels: Float32Array<ArrayBuffer>[];
}

/** Turns a sound file into samples at a rate; rejects when it is no sound. */
export type Decode = (bytes: Bytes, sampleRate: number) => Promise<DecodedSound>;

const probeRate = 48_000;

const sizeOf = ({ channels }: DecodedSound) =>
  channels.reduce((sum, { byteLength }) => sum + byteLength, 0);

function checkSize(bytes: number, what: string): void {
  if (bytes <= limits.soundBytes) return;
  throw new Failure(
    'too_large',
    `${what} is ${formatBytes(bytes)}; the limit for a sound is ${formatBytes(limits.soundBytes)}.`,
    'Cut it to the part that you need.',
  );
}

/** The workspace's sounds: stored as the files they came as, and decoded when they are played. */
export class SoundStore {
  readonly #decoded = new LRUCache<string, DecodedSound>({
    maxSize: limits.soundBytes,
    sizeCalculation: (sound) => sizeOf(sound) || 1,
  });

  constructor(
    private readonly files: BlobStore,
    private readonly decoder: Decode,
  ) {}

  /** Decodes any file's bytes. `name` is for messages. */
  async decode(name: string, bytes: Bytes, sampleRate: number): Promise<DecodedSound> {
    checkSize(bytes.length, name);
    const sound = await this.decoder(bytes, sampleRate).catch(() => {
      throw new Failure(
        'invalid_args',
        `${name} is not a sound that can be decoded.`,
        'Use a WAV, FLAC, MP3 or Ogg file, and check that it is complete.',
      );
    });
    checkSize(sizeOf(sound), `${name}, decoded,`);
    return sound;
  }

  /** Stores a file that decodes, and gives the row that the workspace keeps for it. */
  async put(name: string, bytes: Bytes): Promise<Sound> {
    const { channels, sampleRate } = await this.decode(name, bytes, probeRate);
    const durationMs = Math.round(((channels[0]?.length ?? 0) / sampleRate) * 1000);
    return { sha1: await this.files.put(bytes), durationMs, channels: channels.length };
  }

  bytes({ sha1 }: Sound): Promise<Bytes> {
    return this.files.get(sha1);
  }

  /** The samples are shared with later callers: copy them to a worker, never transfer them. */
  async samples(name: string, sound: Sound, sampleRate: number): Promise<DecodedSound> {
    const key = `${sound.sha1} ${sampleRate}`;
    const decoded =
      this.#decoded.get(key) ?? (await this.decode(name, await this.bytes(sound), sampleRate));
    this.#decoded.set(key, decoded);
    return decoded;
  }
}
