import { textAt } from './read-wav';

export interface Header {
  format: string;
  sampleRate: number;
}

/** How far a header is sought past the tags. */
const soughtBytes = 8192;
const mpeg1Rates = [44_100, 48_000, 32_000];
/** By the two bits of version: MPEG 2.5, reserved, 2 and 1. */
const mpegDivisors = [4, 0, 2, 1];

function skipTags(file: Uint8Array): Uint8Array {
  let bytes = file;
  while (textAt(bytes, 0, 3) === 'ID3') {
    bytes = bytes.subarray(10 + bytes.subarray(6, 10).reduce((sum, byte) => sum * 128 + byte, 0));
  }
  return bytes.subarray(0, soughtBytes);
}

/** The rate lies in 20 bits of STREAMINFO, the first block after the mark. */
const flacRate = (bytes: Uint8Array, mark: number) =>
  (bytes[mark + 18]! << 12) | (bytes[mark + 19]! << 4) | (bytes[mark + 20]! >> 4);

function oggHeader(bytes: Uint8Array): Header | null {
  const packet = 27 + bytes[26]!;
  if (packet + 32 > bytes.length) return null;
  if (textAt(bytes, packet, 8) === 'OpusHead') return { format: 'Ogg Opus', sampleRate: 48_000 };
  if (textAt(bytes, packet + 1) === 'FLAC') {
    return { format: 'Ogg FLAC', sampleRate: flacRate(bytes, packet + 9) };
  }
  if (textAt(bytes, packet + 1, 6) !== 'vorbis') return null;
  const view = new DataView(bytes.buffer, bytes.byteOffset);
  return { format: 'Ogg Vorbis', sampleRate: view.getUint32(packet + 12, true) };
}

function mp3Header(bytes: Uint8Array): Header | null {
  const at = bytes.findIndex((byte) => byte !== 0);
  const [sync, kind = 0, rates = 0] = bytes.subarray(Math.max(0, at));
  const [rate, divisor] = [mpeg1Rates[(rates >> 2) & 3], mpegDivisors[(kind >> 3) & 3]];
  const isLayer3 = sync === 0xff && (kind & 0xe6) === 0xe2;
  return isLayer3 && rate && divisor ? { format: 'MP3', sampleRate: rate / divisor } : null;
}

/** What a compressed file is, and its own rate, which the browser's decoder does not tell. */
export function readHeader(file: Uint8Array): Header | null {
  const bytes = skipTags(file);
  if (textAt(bytes, 0) === 'fLaC') return { format: 'FLAC', sampleRate: flacRate(bytes, 0) };
  return textAt(bytes, 0) === 'OggS' ? oggHeader(bytes) : mp3Header(bytes);
}
