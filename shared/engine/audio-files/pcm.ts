import { type PcmLayout, type SoundHeader, viewOf } from './header';

type ReadSample = (view: DataView, at: number, littleEndian: boolean) => number;

/** ITU-T G.711: a sign, three bits of exponent and four of mantissa. */
const aLaw: ReadSample = (view, at) => {
  const byte = view.getUint8(at) ^ 0x55;
  const [exponent, size] = [(byte >> 4) & 7, ((byte & 15) << 4) + 8];
  return ((byte & 0x80 ? 1 : -1) * (exponent ? (size + 256) << (exponent - 1) : size)) / 2 ** 15;
};

const muLaw: ReadSample = (view, at) => {
  const byte = ~view.getUint8(at);
  const size = ((((byte & 15) << 3) + 132) << ((byte >> 4) & 7)) - 132;
  return (byte & 0x80 ? -size : size) / 2 ** 15;
};

const int24: ReadSample = (view, at, little) =>
  (view.getInt8(little ? at + 2 : at) * 2 ** 16 + view.getUint16(little ? at : at + 1, little)) /
  2 ** 23;

const lowInt24: ReadSample = (view, at, little) => (view.getInt32(at, little) << 8) / 2 ** 31;

/** By type and bytes a sample. */
const readers: Record<string, ReadSample> = {
  'uint 1': (view, at) => (view.getUint8(at) - 128) / 128,
  'int 1': (view, at) => view.getInt8(at) / 128,
  'int 2': (view, at, little) => view.getInt16(at, little) / 2 ** 15,
  'int 3': int24,
  'int 4': (view, at, little) => view.getInt32(at, little) / 2 ** 31,
  'float 4': (view, at, little) => view.getFloat32(at, little),
  'float 8': (view, at, little) => view.getFloat64(at, little),
  'alaw 1': aLaw,
  'ulaw 1': muLaw,
};

/** 24 bits belong at the top of their 32, but ALSA's recorder puts them at the bottom. */
function isLowAligned({ type, bits, width, littleEndian, data }: PcmLayout): boolean {
  if (type !== 'int' || bits !== 24 || width !== 4) return false;
  const [low, high] = littleEndian ? [0, 3] : [3, 0];
  let usesLowByte = false;
  for (let at = 0; at + 4 <= data.length; at += 4) {
    if (data[at + high] !== 0 && data[at + high] !== 255) return false;
    usesLowByte ||= data[at + low] !== 0;
  }
  return usesLowByte;
}

/** The parts of a header that follow from a layout; null for a layout that cannot be read. */
export function describePcm(container: string, channels: number, layout: PcmLayout) {
  const { type, bits, width, data } = layout;
  if (!readers[`${type} ${width}`]) return null;
  const names = { alaw: 'A-law', ulaw: 'mu-law', float: `${bits}-bit float` };
  const name = type === 'int' || type === 'uint' ? `${bits}-bit` : names[type];
  const frames = Math.floor(data.length / (channels * width));
  return { format: `${name} ${container}`, channels, frames, encoding: layout };
}

/** The samples of each channel, in blocks of at most `blockFrames`. */
export function* readPcm(
  { channels, frames }: SoundHeader,
  layout: PcmLayout,
  blockFrames: number,
): Generator<Float32Array<ArrayBuffer>[]> {
  const { type, width, littleEndian, data } = layout;
  const read = isLowAligned(layout) ? lowInt24 : readers[`${type} ${width}`]!;
  const view = viewOf(data);
  for (let start = 0; start < frames; start += blockFrames) {
    yield Array.from({ length: channels }, (_, channel) => {
      const samples = new Float32Array(Math.min(blockFrames, frames - start));
      for (let i = 0; i < samples.length; i++) {
        samples[i] = read(view, ((start + i) * channels + channel) * width, littleEndian);
      }
      return samples;
    });
  }
}
