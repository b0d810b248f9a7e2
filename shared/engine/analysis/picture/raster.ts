import { glyphOf } from './font';
import { encodePng } from './png';

const colours = {
  background: 0x131417,
  panel: 0x191b1f,
  line: 0x3a3f49,
  muted: 0x9aa0ab,
  text: 0xe7e8ea,
  amber: 0xf2b04a,
  darkAmber: 0x9a6f2e,
  blue: 0x8fb4ff,
  red: 0xff5c5c,
};
export type Colour = keyof typeof colours;
const colourNames = Object.keys(colours);

/** Few enough shades that even noise packs into a small file. */
const heatShades = 32;
const heatStops = [0x0b0c10, 0x251a4d, 0x6b2470, 0xb8404f, 0xf2913a, 0xfff3c4];

/** The colour of a heat from 0 (cold) to 1, as 0xRRGGBB. */
export function heatColour(share: number): number {
  const position = share * (heatStops.length - 1);
  const stop = Math.min(heatStops.length - 2, Math.floor(position));
  return [16, 8, 0].reduce((colour, shift) => {
    const [from, to] = [(heatStops[stop]! >> shift) & 0xff, (heatStops[stop + 1]! >> shift) & 0xff];
    return colour | (Math.round(from + (position - stop) * (to - from)) << shift);
  }, 0);
}

const heat = Array.from({ length: heatShades }, (_, shade) => heatColour(shade / (heatShades - 1)));

const indexOfHeat = (share: number) =>
  colourNames.length + Math.round(Math.max(0, Math.min(1, share)) * (heatShades - 1));

const dotSize = 2;
export const letterWidth = 6 * dotSize;
const letterHeight = 7 * dotSize;

/** A picture to draw on, in the studio's colours. What falls outside it is left out. */
export class Raster {
  readonly #pixels: Uint8Array;

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.#pixels = new Uint8Array(width * height);
  }

  /** A number for `ink` is a heat, from 0 (cold) to 1. */
  fill(x: number, y: number, width: number, height: number, colour: Colour | number): void {
    const index = typeof colour === 'string' ? colourNames.indexOf(colour) : indexOfHeat(colour);
    const [left, top] = [Math.round(x), Math.round(y)];
    const right = Math.min(this.width, left + Math.round(width));
    const bottom = Math.min(this.height, top + Math.round(height));
    for (let row = Math.max(0, top); row < bottom; row++) {
      for (let column = Math.max(0, left); column < right; column++) {
        this.#pixels[row * this.width + column] = index;
      }
    }
  }

  /** Draws levels as heats from `coldDb` to `hotDb`, in columns 2 pixels wide, each from its foot up. */
  fillLevels(
    levels: Float32Array,
    { left, top, rows }: Record<'left' | 'top' | 'rows', number>,
    coldDb: number,
    hotDb: number,
  ): void {
    const pixels = this.#pixels;
    for (let cell = 0, x = left; cell < levels.length; x += 2) {
      for (let y = top + rows - 1; y >= top; y--, cell++) {
        const at = y * this.width + x;
        pixels[at] = pixels[at + 1] = indexOfHeat((levels[cell]! - coldDb) / (hotDb - coldDb));
      }
    }
  }

  /** `y` is the middle of the capitals. `anchor` is 0 where the text starts at `x`, 1 where it ends. */
  text(text: string, x: number, y: number, colour: Colour, anchor = 0): void {
    const letters = Array.from(text);
    const left = x - anchor * (letters.length * letterWidth - dotSize);
    letters.forEach((letter, place) => {
      glyphOf(letter).forEach((dots, row) => {
        for (let dot = dots.indexOf('#'); dot >= 0; dot = dots.indexOf('#', dot + 1)) {
          const top = y - letterHeight / 2 + row * dotSize;
          this.fill(left + place * letterWidth + dot * dotSize, top, dotSize, dotSize, colour);
        }
      });
    });
  }

  png(): Uint8Array<ArrayBuffer> {
    return encodePng(this.#pixels, this.width, [...Object.values(colours), ...heat]);
  }
}
