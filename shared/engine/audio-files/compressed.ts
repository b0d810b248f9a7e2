// The headers of FLAC, Ogg and MP3 files.
import { type SoundHeader, textAt, viewOf } from './header';

/** The file without the ID3 tags that may come before its sound. */
export function skipTags(file: Uint8Array): Uint8Array {
  let bytes = file;
  while (textAt(bytes, 0, 3) === 'ID3') {
    bytes = bytes.subarray(10 + bytes.subarray(6, 10).reduce((sum, byte) => sum * 128 + byte, 0));
  }
  return bytes;
}

/** FLAC's first block packs the rate, the channels, the bits and the length into 64 bits. */
function readStreamInfo(bytes: Uint8Array) {
  const packed = viewOf(bytes).getBigUint64(18);
  return {
    sampleRate: Number(packed >> 44n),
    channels: Number((packed >> 41n) & 7n) + 1,
    bits: Number((packed >> 36n) & 31n) + 1,
    frames: Number(BigInt.asUintN(36, packed)),
    encoding: 'flac',
  } as const;
}

/** Reads the header of a FLAC file; null for any other. */
export function readFlacHeader(file: Uint8Array): SoundHeader | null {
  const bytes = skipTags(file);
  if (textAt(bytes, 0) !== 'fLaC' || bytes.length < 26) return null;
  return { format: 'FLAC', ...readStreamInfo(bytes) };
}

/** Each Ogg page states the position of its end, and its own length. */
function countOggFrames(bytes: Uint8Array): number {
  const view = viewOf(bytes);
  let [first, last] = [0, 0];
  for (let at = 0; at + 27 <= bytes.length && textAt(bytes, at) === 'OggS';) {
    last = Math.max(last, Number(view.getBigInt64(at + 6, true)));
    first ||= last;
    const segments = bytes.subarray(at + 27, at + 27 + bytes[at + 26]!);
    at += segments.reduce((sum, size) => sum + size, 27 + segments.length);
  }
  // A recording of a broadcast starts far from 0.
  return first < 2 ** 20 ? last : last - first;
}

/** Reads the header of an Ogg file with Vorbis, Opus or FLAC; null for any other. */
export function readOggHeader(file: Uint8Array): SoundHeader | null {
  const bytes = skipTags(file);
  const packet = bytes.subarray(27 + (bytes[26] ?? 0));
  if (textAt(bytes, 0) !== 'OggS' || packet.length < 35) return null;
  const frames = countOggFrames(bytes);
  if (textAt(packet, 0, 8) === 'OpusHead') {
    const channels = packet[9]!;
    return { format: 'Ogg Opus', sampleRate: 48_000, channels, frames, encoding: 'opus' };
  }
  if (textAt(packet, 1) === 'FLAC') {
    return { format: 'Ogg FLAC', ...readStreamInfo(packet.subarray(9)), frames };
  }
  if (textAt(packet, 1, 6) !== 'vorbis') return null;
  const sampleRate = viewOf(packet).getUint32(12, true);
  return { format: 'Ogg Vorbis', sampleRate, channels: packet[11]!, frames, encoding: 'vorbis' };
}

const mpeg1Rates = [44_100, 48_000, 32_000];
/** By the two bits of version: MPEG 2.5, reserved, 2 and 1. */
const mpegDivisors = [4, 0, 2, 1];
const mpeg1Kbps = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const mpeg2Kbps = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];

function readMp3Frame(bytes: Uint8Array, at: number) {
  const [sync, kind = 0, rates = 0, mode = 0] = bytes.subarray(at, at + 4);
  const [rate, divisor] = [mpeg1Rates[(rates >> 2) & 3], mpegDivisors[(kind >> 3) & 3]];
  const kbps = (divisor === 1 ? mpeg1Kbps : mpeg2Kbps)[rates >> 4];
  const isLayer3 = sync === 0xff && (kind & 0xe6) === 0xe2;
  if (!isLayer3 || !rate || !divisor || !kbps) return null;
  const [sampleRate, frames] = [rate / divisor, divisor === 1 ? 1152 : 576];
  const size = Math.floor((125 * frames * kbps) / sampleRate) + ((rates >> 1) & 1);
  return { sampleRate, frames, size, channels: mode >> 6 === 3 ? 1 : 2 };
}

/** Reads the header of an MP3 file, and counts its frames; null for any other file. */
export function readMp3Header(file: Uint8Array): SoundHeader | null {
  const bytes = skipTags(file);
  let at = Math.max(0, bytes.subarray(0, 8192).findIndex(Boolean));
  const first = readMp3Frame(bytes, at);
  if (!first) return null;
  let [frames, channels] = [0, 1];
  for (let frame; (frame = readMp3Frame(bytes, at)); at += frame.size) {
    frames += frame.frames;
    channels = Math.max(channels, frame.channels);
  }
  return { format: 'MP3', sampleRate: first.sampleRate, channels, frames, encoding: 'mp3' };
}
