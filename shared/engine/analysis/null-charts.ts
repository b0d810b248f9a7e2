import { indexOfMax, peakOf, powerToDb, rmsOf, round } from './audio';
import { blackmanHarris, nextPowerOfTwo, powerSpectrum } from './fft';
import { type Chart, frequencyAxis, type Line, linearAxis } from './picture/chart';

/** A sound to draw, with its line's label and colour. */
export interface Trace extends Pick<Line, 'label' | 'colour' | 'wide'> {
  channels: readonly Float32Array[];
}

const columns = 240;
const bandsPerOctave = 8;
const mostWindows = 48;

/** The RMS over all channels, by seconds. */
function levelsOverTime({ channels }: Trace, sampleRate: number): Line['points'] {
  const frames = channels[0]!.length;
  const step = Math.ceil(frames / columns);
  return Array.from({ length: Math.ceil(frames / step) }, (_, column) => {
    const powers = channels.map((it) => rmsOf(it, column * step, (column + 1) * step) ** 2);
    const power = powers.reduce((sum, it) => sum + it) / powers.length;
    return [((column + 0.5) * step) / sampleRate, round(powerToDb(power), 1)];
  });
}

/** The strongest bin of each band, over windows that are spread across the sound. */
function levelsByFrequency(samples: Float32Array, sampleRate: number): Line['points'] {
  const size = nextPowerOfTwo(sampleRate / 12);
  const hop = Math.max(size / 2, Math.ceil(samples.length / mostWindows));
  const [total, power] = [new Float64Array(size / 2 + 1), new Float64Array(size / 2 + 1)];
  // A window that hung over the end would show the cut as a click.
  const last = Math.max(-size / 2, samples.length - size);
  let windows = 0;
  for (let start = -size / 2; start <= last; start += hop, windows++) {
    powerSpectrum(samples, start, blackmanHarris(size), size, power);
    for (let bin = 0; bin < total.length; bin++) total[bin]! += power[bin]!;
  }
  const scale = (2 / (0.35875 * size)) ** 2 / windows;
  const edge = (band: number) => 20 * 2 ** (band / bandsPerOctave);
  const binAt = (band: number) => Math.round((edge(band) * size) / sampleRate);
  return Array.from({ length: 10 * bandsPerOctave }, (_, band) => band)
    .filter((band) => edge(band + 1) <= sampleRate / 2)
    .map((band) => {
      const strongest = peakOf(total, binAt(band), Math.max(binAt(band) + 1, binAt(band + 1)));
      return [edge(band + 0.5), round(powerToDb(scale * strongest), 1)];
    });
}

/** Levels from above the loudest line down to well under the quietest one that is not silence. */
function levelTicks(lines: Line[]): number[] {
  const peaks = lines.map(({ points }) => Math.max(...points.map(([, db]) => db)));
  const shown = peaks.filter((db) => db > powerToDb(0));
  const top = 10 * Math.ceil(Math.max(-120, ...shown) / 10);
  const step = 10 * Math.ceil(Math.max(80, top - Math.min(top, ...shown) + 30) / 40);
  return [0, 1, 2, 3, 4].map((index) => top - index * step);
}

/** Sounds of one length, by time and by frequency. The spectra are of the last one's loudest channel. */
export function chartTraces(traces: Trace[], sampleRate: number): Chart[] {
  const channel = indexOfMax(traces.at(-1)!.channels.map((samples) => rmsOf(samples)));
  const chart = (title: string, x: Chart['x'], points: (trace: Trace) => Line['points']) => {
    const lines = traces.map((trace) => {
      const { channels, ...style } = trace;
      return { ...style, points: points(trace) };
    });
    return { title, x, ticks: levelTicks(lines), lines };
  };
  const seconds = traces[0]!.channels[0]!.length / sampleRate;
  return [
    chart('Level, dB', linearAxis(0, seconds, 's'), (trace) => levelsOverTime(trace, sampleRate)),
    chart('Spectrum, dB', frequencyAxis, ({ channels }) =>
      levelsByFrequency(channels[channel]!, sampleRate),
    ),
  ];
}
