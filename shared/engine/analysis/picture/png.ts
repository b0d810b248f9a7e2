import { zlibSync } from 'fflate';

const signature = [0x89, 0x50, 0x4e, 0x47, 0x0d, 0x0a, 0x1a, 0x0a];

const crcTable = Uint32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0xedb88320 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

const bigEndian = (value: number) => [24, 16, 8, 0].map((shift) => (value >>> shift) & 0xff);

function concat(parts: ArrayLike<number>[]): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  parts.reduce((at, part) => (bytes.set(part, at), at + part.length), 0);
  return bytes;
}

function chunk(name: string, data: ArrayLike<number>): Uint8Array {
  const body = concat([Array.from(name, (letter) => letter.charCodeAt(0)), data]);
  const crc = body.reduce((sum, byte) => crcTable[(sum ^ byte) & 0xff]! ^ (sum >>> 8), -1);
  return concat([bigEndian(data.length), body, bigEndian(~crc)]);
}

/** A PNG of pixels that are indexes into a palette of colours, each written as 0xRRGGBB. */
export function encodePng(
  pixels: Uint8Array,
  width: number,
  palette: readonly number[],
): Uint8Array<ArrayBuffer> {
  const height = pixels.length / width;
  // Each row begins with the number of its filter, and 0 is none.
  const rows = new Uint8Array((width + 1) * height);
  for (let y = 0; y < height; y++) {
    rows.set(pixels.subarray(y * width, (y + 1) * width), y * (width + 1) + 1);
  }
  const [depth, indexed] = [8, 3];
  const colours = palette.flatMap((colour) => bigEndian(colour).slice(1));
  return concat([
    signature,
    chunk('IHDR', [...bigEndian(width), ...bigEndian(height), depth, indexed, 0, 0, 0]),
    chunk('PLTE', colours),
    chunk('IDAT', zlibSync(rows, { level: 3 })),
    chunk('IEND', []),
  ]);
}
