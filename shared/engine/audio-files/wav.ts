export type WavFormat = 'float32' | 'int24';

const headerBytes = 44;
const formats = {
  float32: { tag: 3, sampleBytes: 4 },
  int24: { tag: 1, sampleBytes: 3 },
};
const int24Scale = 2 ** 23;

/** A chunk of odd length is followed by a byte of padding. */
const fileBytes = (dataBytes: number) => headerBytes + dataBytes + (dataBytes % 2);

/** What comes before the samples of a WAV file. */
export function wavHeader(
  channels: number,
  frames: number,
  sampleRate: number,
  format: WavFormat = 'float32',
): Uint8Array<ArrayBuffer> {
  const { tag, sampleBytes } = formats[format];
  const frameBytes = channels * sampleBytes;
  const dataBytes = frames * frameBytes;
  const header = new Uint8Array(headerBytes);
  const view = new DataView(header.buffer);
  const writeText = (at: number, text: string) => {
    for (let i = 0; i < text.length; i++) header[at + i] = text.charCodeAt(i);
  };

  writeText(0, 'RIFF');
  view.setUint32(4, fileBytes(dataBytes) - 8, true);
  writeText(8, 'WAVEfmt ');
  view.setUint32(16, 16, true);
  view.setUint16(20, tag, true);
  view.setUint16(22, channels, true);
  view.setUint32(24, sampleRate, true);
  view.setUint32(28, sampleRate * frameBytes, true);
  view.setUint16(32, frameBytes, true);
  view.setUint16(34, sampleBytes * 8, true);
  writeText(36, 'data');
  view.setUint32(40, dataBytes, true);
  return header;
}

/** A WAV file. Float32 keeps every sample as it is; 24 bits clip at full scale. */
export function encodeWav(
  channels: readonly Float32Array[],
  sampleRate: number,
  format: WavFormat = 'float32',
): Uint8Array<ArrayBuffer> {
  const { sampleBytes } = formats[format];
  const frames = channels[0]?.length ?? 0;
  const frameBytes = channels.length * sampleBytes;
  const wav = new Uint8Array(fileBytes(frames * frameBytes));
  wav.set(wavHeader(channels.length, frames, sampleRate, format));
  const view = new DataView(wav.buffer);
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
