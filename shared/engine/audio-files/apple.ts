// The headers of Apple's containers: AIFF, CAF and MP4. All three are big-endian.
import { type PcmLayout, type SoundHeader, textAt, UnreadableSound, viewOf } from './header';
import { describePcm } from './pcm';

const compressionNames: Record<string, string> = {
  alac: 'ALAC, Apple Lossless',
  'aac ': 'AAC',
  ima4: 'IMA ADPCM',
};

const unreadCompression = (container: string, id: string) =>
  new UnreadableSound(
    container,
    `its encoding (${compressionNames[id] ?? JSON.stringify(id)}) is not one that Famulus reads`,
  );

/** AIFF-C's uncompressed encodings. Without `bits`, the header's own count holds. */
const aiffEncodings: Record<string, Pick<PcmLayout, 'type'> & Partial<PcmLayout>> = {
  none: { type: 'int' },
  twos: { type: 'int' },
  sowt: { type: 'int', littleEndian: true },
  in24: { type: 'int', bits: 24 },
  in32: { type: 'int', bits: 32 },
  'raw ': { type: 'uint', bits: 8 },
  fl32: { type: 'float', bits: 32 },
  fl64: { type: 'float', bits: 64 },
  alaw: { type: 'alaw', bits: 8 },
  ulaw: { type: 'ulaw', bits: 8 },
};

/** Reads the header of an AIFF or AIFF-C file; null for any other. */
export function readAiffHeader(file: Uint8Array): SoundHeader | null {
  const form = textAt(file, 8);
  if (textAt(file, 0) !== 'FORM' || (form !== 'AIFF' && form !== 'AIFC')) return null;
  const view = viewOf(file);
  let format: Uint8Array | undefined, sound: Uint8Array | undefined;
  for (let at = 12; at + 8 <= file.length && !(format && sound);) {
    const [name, size] = [textAt(file, at), view.getUint32(at + 4)];
    if (name === 'COMM') format = file.subarray(at + 8, at + 8 + size);
    // A writer that cannot seek leaves the size at 0.
    if (name === 'SSND') sound = file.subarray(at + 8, size === 0 ? undefined : at + 8 + size);
    at += 8 + size + (size % 2);
  }
  if (!format || format.length < 18) throw new UnreadableSound('AIFF', 'its format is missing');

  const fields = viewOf(format);
  const [channels, statedFrames] = [fields.getUint16(0), fields.getUint32(2)];
  // The rate is an 80-bit float: a biased exponent, then a mantissa with its leading 1.
  const sampleRate = fields.getUint32(10) * 2 ** (fields.getUint16(8) - 16_383 - 31);
  const id = form === 'AIFC' ? textAt(format, 18).toLowerCase() : 'none';
  const encoding = aiffEncodings[id];
  const bits = encoding?.bits ?? fields.getUint16(6);
  const width = Math.ceil(bits / 8);
  const data = (
    sound && sound.length >= 8 ? sound.subarray(8 + viewOf(sound).getUint32(0)) : new Uint8Array()
  ).subarray(0, statedFrames * channels * width || undefined);
  const layout = encoding && { littleEndian: false, ...encoding, bits, width, data };
  const pcm = layout && describePcm('AIFF', channels, layout);
  if (!pcm) throw unreadCompression('AIFF', encoding ? `${bits} bits` : id);
  return { ...pcm, sampleRate: Math.round(sampleRate), cutShort: pcm.frames < statedFrames };
}

/** Reads the header of a CAF file; null for any other. */
export function readCafHeader(file: Uint8Array): SoundHeader | null {
  if (textAt(file, 0) !== 'caff') return null;
  if (textAt(file, 8) !== 'desc' || file.length < 52) {
    throw new UnreadableSound('CAF', 'its format is missing');
  }
  const view = viewOf(file);
  let [data, cutShort]: [Uint8Array, boolean] = [new Uint8Array(), false];
  for (let at = 8; at + 12 <= file.length;) {
    // The last chunk may have a size of -1.
    const stated = Number(view.getBigInt64(at + 4));
    const end = stated < 0 ? file.length : at + 12 + stated;
    // Its samples follow a count of edits.
    if (textAt(file, at) === 'data')
      [data, cutShort] = [file.subarray(at + 16, end), end > file.length];
    at = end;
  }

  const id = textAt(file, 28);
  const field = (index: number) => view.getUint32(32 + 4 * index);
  const [flags, packetBytes, packetFrames] = [field(0), field(1), field(2)];
  const [channels, bits] = [field(3), field(4)];
  const common = { sampleRate: Math.round(view.getFloat64(20)), channels, cutShort };
  if (id === 'ima4' && packetBytes === 34 * channels && packetFrames === 64) {
    const frames = Math.floor(data.length / packetBytes) * packetFrames;
    return { ...common, format: 'ADPCM CAF', frames, encoding: 'ima4' };
  }
  const types = { lpcm: flags & 1 ? 'float' : 'int', alaw: 'alaw', ulaw: 'ulaw' } as const;
  const type = (types as Record<string, PcmLayout['type']>)[id];
  const layout = type && { type, bits, width: packetBytes / channels, data };
  const pcm = layout && describePcm('CAF', channels, { ...layout, littleEndian: (flags & 2) > 0 });
  if (!pcm) throw unreadCompression('CAF', type ? `${bits} bits` : id);
  return { ...common, ...pcm };
}

/** The contents of each box at a path of nested names. */
function findBoxes(bytes: Uint8Array, [name, ...rest]: string[]): Uint8Array[] {
  if (name === undefined) return [bytes];
  const [view, found] = [viewOf(bytes), [] as Uint8Array[][]];
  for (let at = 0; at + 16 <= bytes.length;) {
    const stated = view.getUint32(at);
    const size = stated === 1 ? Number(view.getBigUint64(at + 8)) : stated;
    const end = size < 8 ? bytes.length : at + size;
    if (textAt(bytes, at + 4) === name) found.push(findBoxes(bytes.subarray(at + 8, end), rest));
    at = end;
  }
  return found.flat();
}

/** Reads the header of the first sound track in an MP4 or M4A file; null for any other file. */
export function readMp4Header(file: Uint8Array): SoundHeader | null {
  if (textAt(file, 4) !== 'ftyp') return null;
  const track = findBoxes(file, ['moov', 'trak', 'mdia']).find((media) =>
    findBoxes(media, ['hdlr']).some((handler) => textAt(handler, 8) === 'soun'),
  );
  const [times] = track ? findBoxes(track, ['mdhd']) : [];
  const [entry] = track ? findBoxes(track, ['minf', 'stbl', 'stsd']) : [];
  if (times?.[0] !== 0 || times.length < 20 || !entry || entry.length < 44) return null;
  const id = textAt(entry, 12);
  if (id === 'alac') throw unreadCompression('M4A', id);
  // A sound track counts its time in frames.
  const [sampleRate, frames] = [viewOf(times).getUint32(12), viewOf(times).getUint32(16)];
  return {
    format: id === 'mp4a' ? 'AAC' : 'MP4',
    sampleRate,
    channels: viewOf(entry).getUint16(32),
    frames: frames === 0xffffffff ? 0 : frames,
    encoding: 'browser',
  };
}
