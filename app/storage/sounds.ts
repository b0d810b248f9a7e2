import { LRUCache } from 'lru-cache';
import { limits } from '../../shared/contract/limits';
import type { DecodedSound } from '../../shared/engine/audio-files/decode';
import type { Sound } from '../workspace/state';
import type { BlobStore } from './blobs';
import type { Bytes } from './disk';

/** Turns a sound file into samples at a rate, or fails with a reason that has its name. */
export type Decode = (bytes: Bytes, sampleRate: number, name: string) => Promise<DecodedSound>;

const usualRate = 48_000;

const loadFormats = () => import('../../shared/engine/audio-files/formats');

const sizeOf = ({ channels }: DecodedSound) =>
  channels.reduce((sum, { byteLength }) => sum + byteLength, 0);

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
    const { checkSoundSize } = await loadFormats();
    checkSoundSize(name, bytes.length);
    const sound = await this.decoder(bytes, sampleRate, name);
    checkSoundSize(`${name}, decoded,`, sizeOf(sound));
    return sound;
  }

  /** Stores a file that decodes, and gives the row that the workspace keeps for it. */
  async put(name: string, bytes: Bytes): Promise<Sound> {
    const { frames, channels, decoded } = await this.#measure(name, bytes);
    const sha1 = await this.files.put(bytes);
    if (decoded) this.#decoded.set(`${sha1} ${usualRate}`, decoded);
    return { sha1, durationMs: Math.round((frames / usualRate) * 1000), channels };
  }

  /** A header says all about uncompressed samples. Any other file must show that it decodes. */
  async #measure(name: string, bytes: Bytes) {
    const { checkDecodedSize, checkSoundSize, readHeader } = await loadFormats();
    checkSoundSize(name, bytes.length);
    const header = readHeader(name, bytes);
    if (typeof header?.encoding === 'object') {
      return { frames: checkDecodedSize(name, header, usualRate), channels: header.channels };
    }
    const decoded = await this.decode(name, bytes, usualRate);
    return { frames: decoded.channels[0]?.length ?? 0, channels: decoded.channels.length, decoded };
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
