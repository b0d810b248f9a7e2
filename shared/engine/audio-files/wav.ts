import { type PcmLayout, type SoundHeader, textAt, UnreadableSound, viewOf } from './header';
import { describePcm } from './pcm';

const tags = { pcm: 1, msAdpcm: 2, float: 3, imaAdpcm: 0x11, extensible: 0xfffe };
const pcmTypes: Record<number, PcmLayout['type']> = { 1: 'int', 3: 'float', 6: 'alaw', 7: 'ulaw' };
const unreadTags: Record<number, string> = { 0x31: 'GSM', 0x50: 'MPEG', 0x55: 'MP3', 0xff: 'AAC' };
/** What a writer that cannot seek leaves as a length. */
const unknownLength = 0xffffffff;

/** The first chunk of each name, with the length that its header states. */
type Chunks = Map<string, { bytes: Uint8Array; stated: number }>;

const hasSound = (chunks: Chunks) => chunks.has('fmt ') && chunks.has('data');

function keepChunk(chunks: Chunks, name: string, file: Uint8Array, at: number, stated: number) {
  if (!['fmt ', 'data', 'ds64'].includes(name) || chunks.has(name)) return;
  chunks.set(name, { bytes: file.subarray(at, at + stated), stated });
}

function findRiffChunks(file: Uint8Array, littleEndian: boolean): Chunks {
  const chunks: Chunks = new Map();
  const view = viewOf(file);
  const isChunk = (at: number) => /^[ -~]{4}$/.test(textAt(file, at));
  for (let at = 12; at + 8 <= file.length && !hasSound(chunks);) {
    const name = textAt(file, at);
    let stated = view.getUint32(at + 4, littleEndian);
    at += 8;
    const sizes = chunks.get('ds64')?.bytes;
    if (name === 'data' && stated === unknownLength && sizes && sizes.length >= 16) {
      stated = Number(viewOf(sizes).getBigUint64(8, true));
    }
    if (name === 'data' && (stated === unknownLength || (stated === 0 && !isChunk(at)))) {
      stated = file.length - at;
    }
    keepChunk(chunks, name, file, at, stated);
    at += stated;
    // An odd chunk should be followed by a byte of padding, which some writers leave out.
    if (stated % 2 === 1 && (file[at] === 0 || !isChunk(at))) at++;
  }
  return chunks;
}

/** Wave64 names a chunk by a GUID that starts with RIFF's tag, and counts its 24 bytes of header. */
function findWave64Chunks(file: Uint8Array): Chunks {
  const chunks: Chunks = new Map();
  const view = viewOf(file);
  for (let at = 40; at + 24 <= file.length && !hasSound(chunks);) {
    const size = Math.max(24, Number(view.getBigUint64(at + 16, true)));
    keepChunk(chunks, textAt(file, at), file, at + 24, size - 24);
    at += 8 * Math.ceil(size / 8);
  }
  return chunks;
}

/** Reads the header of a WAV, an RF64 or a Wave64 file; null for any other. */
export function readWavHeader(file: Uint8Array): SoundHeader | null {
  const mark = textAt(file, 0);
  const isWave64 = mark === 'riff' && textAt(file, 24) === 'wave';
  const isRiff = ['RIFF', 'RIFX', 'RF64', 'BW64'].includes(mark) && textAt(file, 8) === 'WAVE';
  if (!isRiff && !isWave64) return null;
  const container = isWave64 ? 'W64' : 'WAV';
  const littleEndian = mark !== 'RIFX';
  const chunks = isWave64 ? findWave64Chunks(file) : findRiffChunks(file, littleEndian);
  const format = chunks.get('fmt ')?.bytes;
  if (!format || format.length < 16) {
    throw new UnreadableSound(container, 'its format is missing');
  }

  const field = (at: number) => viewOf(format).getUint16(at, littleEndian);
  const isExtensible = field(0) === tags.extensible && format.length >= 26;
  const tag = field(isExtensible ? 24 : 0);
  const [channels, frameBytes, bits] = [field(2), field(12), field(14)];
  const { bytes: data = new Uint8Array(), stated = 0 } = chunks.get('data') ?? {};
  const sampleRate = viewOf(format).getUint32(4, littleEndian);
  const channelMask = (isExtensible && viewOf(format).getUint32(20, littleEndian)) || undefined;
  const common = { sampleRate, channels, channelMask, cutShort: stated > data.length };
  if (mark === 'RIFF' && bits === 4 && (tag === tags.msAdpcm || tag === tags.imaAdpcm)) {
    const frames = Math.floor((2 * data.length) / channels);
    return { ...common, format: 'ADPCM WAV', frames, encoding: 'adpcm' };
  }

  const width = bits > 16 && bits < 32 && frameBytes === 4 * channels ? 4 : Math.ceil(bits / 8);
  const type = tag === tags.pcm && width === 1 ? 'uint' : pcmTypes[tag];
  const pcm = type && describePcm(container, channels, { type, bits, width, littleEndian, data });
  if (pcm) return { ...common, ...pcm };
  const encoding = unreadTags[tag] ?? `format ${tag}, ${bits} bits`;
  throw new UnreadableSound(container, `its encoding (${encoding}) is not a common one`);
}

/** The sample formats that Famulus writes. */
export type WavFormat = 'float32' | 'int24';

/** Any format but integer PCM has a longer `fmt ` chunk, and a `fact` chunk with its length. */
const formats = {
  float32: { tag: tags.float, sampleBytes: 4, headerBytes: 58 },
  int24: { tag: tags.pcm, sampleBytes: 3, headerBytes: 44 },
};
const int24Scale = 2 ** 23;

/** A chunk of odd length is followed by a byte of padding. */
const padded = (bytes: number) => bytes + (bytes % 2);

/** What comes before the samples of a WAV file. */
export function wavHeader(
  channels: number,
  frames: number,
  sampleRate: number,
  format: WavFormat = 'float32',
): Uint8Array<ArrayBuffer> {
  const { tag, sampleBytes, headerBytes } = formats[format];
  const frameBytes = channels * sampleBytes;
  const header = new Uint8Array(headerBytes);
  const view = viewOf(header);
  const startChunk = (at: number, name: string, bytes: number) => {
    for (let i = 0; i < name.length; i++) header[at + i] = name.charCodeAt(i);
    view.setUint32(at + name.length, bytes, true);
  };

  startChunk(0, 'RIFF', headerBytes - 8 + padded(frames * frameBytes));
  startChunk(8, 'WAVEfmt ', tag === tags.pcm ? 16 : 18);
  view.setUint16(20, tag, true);
  view.setUint16(22, channels, true);
  view.setUint32(24, sampleRate, true);
  view.setUint32(28, sampleRate * frameBytes, true);
  view.setUint16(32, frameBytes, true);
  view.setUint16(34, sampleBytes * 8, true);
  if (tag !== tags.pcm) {
    startChunk(38, 'fact', 4);
    view.setUint32(46, frames, true);
  }
  startChunk(headerBytes - 8, 'data', frames * frameBytes);
  return header;
}

/** A WAV file. Float32 keeps every sample as it is; 24 bits clip at full scale. */
export function encodeWav(
  channels: readonly Float32Array[],
  sampleRate: number,
  format: WavFormat = 'float32',
): Uint8Array<ArrayBuffer> {
  const { sampleBytes, headerBytes } = formats[format];
  const frames = channels[0]?.length ?? 0;
  const frameBytes = channels.length * sampleBytes;
  const wav = new Uint8Array(headerBytes + padded(frames * frameBytes));
  wav.set(wavHeader(channels.length, frames, sampleRate, format));
  const view = viewOf(wav);
  const write = format === 'float32' ? writeFloat32 : writeInt24;
  channels.forEach((samples, i) => write(view, samples, headerBytes + i * sampleBytes, frameBytes));
  return wav;
}

function writeFloat32(view: DataView, samples: Float32Array, start: number, stride: number): void {
  for (let i = 0; i < samples.length; i++) view.setFloat32(start + i * stride, samples[i]!, true);
}

function writeInt24(view: DataView, samples: Float32Array, start: number, stride: number): void {
  for (let i = 0; i < samples.length; i++) {
    const scaled = Math.round(samples[i]! * int24Scale);
    const value = Math.max(-int24Scale, Math.min(int24Scale - 1, scaled));
    view.setUint16(start + i * stride, value & 0xffff, true);
    view.setInt8(start + i * stride + 2, value >> 16);
  }
}
