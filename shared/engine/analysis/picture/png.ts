import { encode } from 'fast-png';

/** A PNG of pixels that are indexes into a palette of colours, each written as 0xRRGGBB. */
export function encodePng(data: Uint8Array, width: number, colours: readonly number[]) {
  const palette = colours.map((colour) => [16, 8, 0].map((shift) => (colour >> shift) & 0xff));
  const image = { data, width, height: data.length / width, channels: 1, palette };
  return encode(image).slice();
}
