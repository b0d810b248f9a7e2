import { Failure } from '../../contract/errors';
import { formatBytes, limits } from '../../contract/limits';

export interface Wav {
  /** As a sentence names it: `24-bit WAV`. */
  format: string;
  sampleRate: number;
  channels: Float32Array<ArrayBuffer>[];
  /** The file ends before its header says that it does. */
  cutShort: boolean;
}

type Read = (view: DataView, at: number, little: boolean) => number;

const [pcm, float, aLawFormat, muLawFormat, extensible] = [1, 3, 6, 7, 0xfffe];
/** What a writer that cannot seek leaves as a length. */
const unknown = 0xffffffff;
const [lowestRate, highestRate] = [1000, 768_000];

/** ITU-T G.711: a sign, three bits of exponent and four of mantissa. */
const aLaw: Read = (view, at) => {
  const byte = view.getUint8(at) ^ 0x55;
  const [exponent, size] = [(byte >> 4) & 7, ((byte & 15) << 4) + 8];
  return ((byte & 0x80 ? 1 : -1) * (exponent ? (size + 256) << (exponent - 1) : size)) / 2 ** 15;
};

const muLaw: Read = (view, at) => {
  const byte = ~view.getUint8(at);
  const size = ((((byte & 15) << 3) + 132) << ((byte >> 4) & 7)) - 132;
  return (byte & 0x80 ? -size : size) / 2 ** 15;
};

const int24: Read = (view, at, little) =>
  (view.getInt8(little ? at + 2 : at) * 2 ** 16 + view.getUint16(little ? at : at + 1, little)) /
  2 ** 23;

/** By format tag and bytes a sample. */
const encodings: Record<string, [name: string, read: Read]> = {
  [`${pcm} 1`]: ['8-bit', (view, at) => (view.getUint8(at) - 128) / 128],
  [`${pcm} 2`]: ['16-bit', (view, at, little) => view.getInt16(at, little) / 2 ** 15],
  [`${pcm} 3`]: ['24-bit', int24],
  [`${pcm} 4`]: ['32-bit', (view, at, little) => view.getInt32(at, little) / 2 ** 31],
  [`${float} 4`]: ['32-bit float', (view, at, little) => view.getFloat32(at, little)],
  [`${float} 8`]: ['64-bit float', (view, at, little) => view.getFloat64(at, little)],
  [`${aLawFormat} 1`]: ['A-law', aLaw],
  [`${muLawFormat} 1`]: ['mu-law', muLaw],
};

export const textAt = (bytes: Uint8Array, at: number, length = 4): string =>
  String.fromCharCode(...bytes.subarray(at, at + length));

export const isWav = (bytes: Uint8Array): boolean =>
  ['RIFF', 'RIFX', 'RF64', 'BW64'].includes(textAt(bytes, 0)) && textAt(bytes, 8) === 'WAVE';

/** The first chunk of each name, in any order. */
function findChunks(bytes: Uint8Array, view: DataView, little: boolean) {
  const chunks = new Map<string, { at: number; length: number; cutShort: boolean }>();
  const isChunk = (at: number) => /^[ -~]{4}$/.test(textAt(bytes, at));
  for (let at = 12; at + 8 <= bytes.length && !(chunks.has('fmt ') && chunks.has('data'));) {
    const name = textAt(bytes, at);
    let stated = view.getUint32(at + 4, little);
    at += 8;
    const left = bytes.length - at;
    const sizes = chunks.get('ds64');
    if (name === 'data' && stated === unknown && sizes && sizes.length >= 16) {
      stated = Number(view.getBigUint64(sizes.at + 8, true));
    }
    if (name === 'data' && (stated === unknown || (stated === 0 && !isChunk(at)))) stated = left;
    if (['fmt ', 'data', 'ds64'].includes(name) && !chunks.has(name)) {
      chunks.set(name, { at, length: Math.min(stated, left), cutShort: stated > left });
    }
    at += stated;
    // An odd chunk should be followed by a byte of padding, which some writers leave out.
    if (stated % 2 === 1 && (bytes[at] === 0 || !isChunk(at))) at++;
  }
  return chunks;
}

/** Reads a WAV at its own rate, with its samples as they are. `name` is for messages. */
export function readWav(bytes: Uint8Array, name: string): Wav {
  const refusal = (why: string) =>
    new Failure(
      'invalid_args',
      `${name} is a WAV that cannot be read: ${why}.`,
      'Export it again as PCM or float, or as FLAC, and check that it is complete.',
    );
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const little = textAt(bytes, 0) !== 'RIFX';
  const chunks = findChunks(bytes, view, little);
  const [format, data] = [chunks.get('fmt '), chunks.get('data')];
  if (!format || format.length < 16) throw refusal('its format is missing');

  const field = (offset: number) => view.getUint16(format.at + offset, little);
  const tag = field(0) === extensible && format.length >= 26 ? field(24) : field(0);
  const [count, sampleRate] = [field(2), view.getUint32(format.at + 4, little)];
  if (count < 1 || count > limits.renderChannels) throw refusal(`it claims ${count} channels`);
  if (sampleRate < lowestRate || sampleRate > highestRate) {
    throw refusal(`it claims a rate of ${sampleRate} Hz`);
  }
  const width = Math.ceil(field(14) / 8);
  const [encoding, read] = encodings[`${tag} ${width}`] ?? [];
  if (!read) throw refusal(`its encoding (format ${tag}, ${field(14)} bits) is not a common one`);

  const frames = Math.floor((data?.length ?? 0) / (count * width));
  if (!data || frames === 0) throw refusal('it holds no samples');
  const size = frames * count * Float32Array.BYTES_PER_ELEMENT;
  if (size > limits.soundBytes) {
    const message = `${name}, decoded, is ${formatBytes(size)}; the limit for a sound is ${formatBytes(limits.soundBytes)}.`;
    throw new Failure('too_large', message, 'Cut it to the part that you need.');
  }
  const channels = Array.from({ length: count }, (_, channel) => {
    const samples = new Float32Array(frames);
    for (let i = 0; i < frames; i++) {
      samples[i] = read(view, data.at + (i * count + channel) * width, little);
    }
    return samples;
  });
  return { format: `${encoding!} WAV`, sampleRate, channels, cutShort: data.cutShort };
}
