import { seededRandom } from '../../../shared/engine/random';
import { encodePng } from '../../../shared/engine/analysis/picture/png';

const shades = 16;
/** In shares of the side. The bars stay inside the circle that every launcher's mask leaves. */
const [pitch, radius] = [0.11, 0.034];
const tallest = [0.12, 0.21, 0.27, 0.21, 0.12];

function hslToRgb(hue: number, saturation: number, lightness: number): number {
  const reach = saturation * Math.min(lightness, 1 - lightness);
  return [0, 8, 4].reduce((colour, offset) => {
    const sector = (offset + 12 * hue) % 12;
    const share = lightness - reach * Math.max(-1, Math.min(sector - 3, 9 - sector, 1));
    return (colour << 8) | Math.round(255 * share);
  }, 0);
}

/** A PNG of five bars whose colour and heights follow from the title, so that apps differ. */
export function drawIcon(title: string, side: number): Uint8Array<ArrayBuffer> {
  const bytes = new TextEncoder().encode(title);
  const random = seededRandom(bytes.reduce((seed, byte) => Math.imul(seed, 31) + byte, 0));
  const hue = random();
  const heights = tallest.map((most) => most * (0.25 + 0.75 * random()));
  const pixels = new Uint8Array(side * side).map((_, at) => {
    const [x, y] = [((at % side) + 0.5) / side - 0.5, (Math.floor(at / side) + 0.5) / side - 0.5];
    const bar = Math.round(x / pitch);
    const height = heights[bar + 2];
    if (height === undefined) return 0;
    const inside = radius - Math.hypot(x - bar * pitch, Math.max(0, Math.abs(y) - height));
    return Math.round((shades - 1) * Math.max(0, Math.min(1, inside * side + 0.5)));
  });
  const palette = Array.from({ length: shades }, (_, shade) => shade / (shades - 1));
  return encodePng(
    pixels,
    side,
    palette.map((ink) => hslToRgb(hue, 0.4 + 0.45 * ink, 0.17 + 0.53 * ink)),
  );
}
