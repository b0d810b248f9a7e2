import { Failure } from '../../contract/errors';
import { skipTags } from './compressed';
import { checkDecodedSize, checkSoundSize, readHeader, undecodable } from './formats';
import type { Codec, SoundHeader } from './header';
import { readPcm } from './pcm';
import { type Block, resample } from './resample';

/** Samples that own their memory. */
export interface DecodedSound {
  sampleRate: number;
  channels: Float32Array<ArrayBuffer>[];
}

interface Decoder {
  decode(bytes: Uint8Array): { channelData: Block };
  flush?(): { channelData: Block };
  free(): void;
}

/** Each library is loaded for the first file that needs it. */
const libraries: Record<Codec, () => Promise<{ decoder(): Decoder | Promise<Decoder> }>> = {
  flac: () => import('@audio/decode-flac'),
  mp3: () => import('@audio/decode-mp3'),
  vorbis: () => import('@audio/decode-vorbis'),
  opus: () => import('@audio/decode-opus'),
  adpcm: () => import('@audio/decode-wav'),
  ima4: () => import('@audio/decode-caf'),
};

/** A file is decoded in steps, so that one whose header understates its length is stopped early. */
const [stepBytes, stepFrames] = [16_384, 65_536];

/** The FLAC decoder divides by one less than full scale, so a FLAC would not null against its WAV. */
function rescale(samples: Float32Array, fullScale: number): void {
  for (let i = 0; i < samples.length; i++) {
    samples[i] = Math.round(samples[i]! * (fullScale - 1)) / fullScale;
  }
}

async function* decompress(codec: Codec, bytes: Uint8Array, { channels, bits }: SoundHeader) {
  const decoder = await (await libraries[codec]()).decoder();
  try {
    for (let at = 0; at < bytes.length + stepBytes; at += stepBytes) {
      const step = bytes.subarray(at, at + stepBytes);
      const block = (step.length > 0 ? decoder.decode(step) : decoder.flush?.())?.channelData;
      if (!block?.[0]?.length) continue;
      if (bits) for (const samples of block) rescale(samples, 2 ** (bits - 1));
      // The MP3 decoder gives two channels for one.
      yield Array.from({ length: channels }, (_, i) => block[i] ?? block[0]!);
    }
  } finally {
    decoder.free();
  }
}

async function join(name: string, blocks: AsyncIterable<Block> | Iterable<Block>, room: number) {
  let channels: Float32Array<ArrayBuffer>[] = [];
  let frames = 0;
  for await (const block of blocks) {
    const end = frames + block[0]!.length;
    checkSoundSize(`${name}, decoded so far,`, end * block.length * Float32Array.BYTES_PER_ELEMENT);
    if (end > (channels[0]?.length ?? 0)) {
      const before = channels;
      channels = block.map(() => new Float32Array(end <= room ? room : Math.ceil(1.5 * end)));
      before.forEach((samples, i) => channels[i]!.set(samples));
    }
    block.forEach((samples, i) => channels[i]!.set(samples, frames));
    frames = end;
  }
  if (frames === 0) throw undecodable(name);
  return channels.map((samples) => (samples.length > frames ? samples.slice(0, frames) : samples));
}

/**
 * Decodes a sound file at a rate, by default its own, to the same samples on every host. Null for a
 * format that only a browser may read. `name` is for messages.
 */
export async function decodeSound(
  name: string,
  bytes: Uint8Array,
  wantedRate?: number,
): Promise<DecodedSound | null> {
  const header = readHeader(name, bytes);
  if (!header) return null;
  const { encoding, channels, sampleRate: from } = header;
  const sampleRate = wantedRate ?? from;
  const frames = checkDecodedSize(name, header, sampleRate);
  if (encoding === 'browser') return null;

  const own =
    typeof encoding === 'object'
      ? readPcm(header, encoding, stepFrames)
      : decompress(encoding, skipTags(bytes), header);
  const blocks = sampleRate === from ? own : resample(own, { channels, from, to: sampleRate });
  try {
    return { sampleRate, channels: await join(name, blocks, frames) };
  } catch (thrown) {
    throw thrown instanceof Failure ? thrown : undecodable(name);
  }
}
