import { transfer } from 'comlink';
import { type Audio, clamp, mixToMono } from '../audio';
import { heatColour } from './raster';
import { type SpectrogramGrid, spectrogram } from '../spectrogram';

const rangeDb = 90;
const shades = Uint32Array.from({ length: 256 }, (_, shade) => heatColour(shade / 255));

/** What the studio draws of a sound, so that the page's thread has only to show it. */
export const drawingJobs = {
  /** RGBA pixels, from the top row down. `topDb` is white; by default it follows the loudest. */
  drawSpectrogram(audio: Audio, grid: SpectrogramGrid, topDb?: number) {
    const { columns, rows } = grid;
    const levels = spectrogram(mixToMono(audio).samples, audio.sampleRate, grid);
    const top = topDb ?? Math.ceil(levels.reduce((most, level) => Math.max(most, level), -40));
    const pixels = new Uint8ClampedArray(4 * columns * rows).fill(255);
    levels.forEach((level, cell) => {
      const colour = shades[Math.round(255 * clamp(1 + (level - top) / rangeDb, 0, 1))] ?? 0;
      const at = 4 * ((rows - 1 - (cell % rows)) * columns + Math.floor(cell / rows));
      pixels[at] = colour >> 16;
      pixels[at + 1] = (colour >> 8) & 255;
      pixels[at + 2] = colour & 255;
    });
    return transfer({ pixels, topDb: top }, [pixels.buffer]);
  },

  /** Each channel's outline as an SVG path, from 0 to 1 across and in its own units upward. */
  drawWaves({ channels }: Audio, columns: number) {
    let peak = 0;
    const paths = channels.map((samples) => {
      const count = Math.min(columns, samples.length);
      const highs: string[] = [];
      const lows: string[] = [];
      for (let column = 0; column < count; column++) {
        const edge = (at: number) => Math.floor((at * samples.length) / count);
        let [low, high] = [Infinity, -Infinity];
        for (const sample of samples.subarray(edge(column), edge(column + 1))) {
          low = Math.min(low, sample);
          high = Math.max(high, sample);
        }
        peak = Math.max(peak, high, -low);
        const x = ((column + 0.5) / count).toFixed(4);
        highs.push(`${x} ${(-high).toPrecision(4)}`);
        lows.push(`${x} ${(-low).toPrecision(4)}`);
      }
      return `M${[...highs, ...lows.reverse()].join('L')}Z`;
    });
    return { paths, peak };
  },
};
