import type { Issue } from '../../../contract/tools/report';
import { type Audio, clamp, framesOf, mixToMono, peakOf, round, withoutNonFinite } from '../audio';
import { clippingLevel } from '../faults/level';
import type { Marker } from '../playback';
import { spectrogram } from '../spectrogram';
import { issueNames } from '../summary';
import { drawLane, laneHeight, type Lane } from './lanes';
import { type Colour, letterWidth, Raster } from './raster';

const [pictureWidth, height] = [900, 500];
const plot = { left: 76, width: 752 };
const wave = { top: 48, height: 116 };
const spectrum = { top: 178, height: 294 };
type Panel = typeof spectrum;
const lowHz = 20;
const rangeDb = 90;

/**
 * A PNG of the waveform over a log-frequency spectrogram, with events in blue and issues in red.
 * Any probes' lanes follow below, on the same axis of time.
 */
export function drawSound(
  raw: Audio,
  {
    marks = [],
    issues = [],
    lanes = [],
  }: {
    marks?: Pick<Marker, 'atMs' | 'label'>[] | undefined;
    issues?: Issue[];
    lanes?: Lane[];
  } = {},
): Uint8Array<ArrayBuffer> {
  const audio = withoutNonFinite(raw);
  const durationMs = (1000 * framesOf(audio)) / audio.sampleRate;
  const xOf = (ms: number) => plot.left + Math.min(plot.width - 1, (ms / durationMs) * plot.width);
  const raster = new Raster(pictureWidth, height + lanes.length * laneHeight);
  lanes.forEach((lane, at) => drawLane(raster, lane, plot, height + at * laneHeight));
  drawWave(raster, audio);
  drawSpectrogram(raster, audio, spectrum);
  drawTimeAxis(raster, durationMs, xOf);
  const events = marks.map(({ atMs, label }) => ({ x: xOf(atMs), label }));
  drawFlags(raster, events, 36, 'blue');
  const faults = issues.map(({ kind, atMs }) => ({
    x: atMs === undefined ? null : xOf(atMs),
    label: issueNames[kind],
  }));
  drawFlags(raster, faults, 14, 'red');
  return raster.png();
}

/** A PNG of the spectrograms of a recording and of a patch that is as long, on one scale. */
export function drawPair(recording: Audio, patch: Audio): Uint8Array<ArrayBuffer> {
  const durationMs = (1000 * framesOf(recording)) / recording.sampleRate;
  const raster = new Raster(pictureWidth, height);
  const [upper, lower] = [28, 266].map((top) => ({ top, height: 206 })) as [Panel, Panel];
  const topDb = drawSpectrogram(raster, withoutNonFinite(recording), upper);
  drawSpectrogram(raster, withoutNonFinite(patch), lower, topDb);
  raster.text('Recording', plot.left, upper.top - 12, 'text');
  raster.text('Patch', plot.left, lower.top - 12, 'text');
  drawTimeAxis(raster, durationMs, (ms) => plot.left + (ms / durationMs) * (plot.width - 1));
  return raster.png();
}

/** The least of 1, 2 and 5 times a power of ten that reaches a value. */
function roundUp(value: number): number {
  const decade = 10 ** Math.floor(Math.log10(value));
  return Number(
    ([1, 2, 5, 10].find((it) => it * decade >= value * 0.999)! * decade).toPrecision(1),
  );
}

/** The lowest and the highest value from one index to another, both included. */
function findRange(values: Float32Array, first: number, last: number): [number, number] {
  let low = Infinity;
  let high = -Infinity;
  for (let i = first; i <= last; i++) {
    if (values[i]! < low) low = values[i]!;
    if (values[i]! > high) high = values[i]!;
  }
  return [low, high];
}

function drawWave(raster: Raster, { channels }: Audio): void {
  const peak = peakOf(channels.map((channel) => peakOf(channel)));
  const limit = peak === 0 ? 1 : roundUp(clamp(peak, 0.001, 10));
  const yOf = (value: number) =>
    wave.top + ((1 - clamp(value / limit, -1, 1)) * (wave.height - 1)) / 2;
  raster.fill(plot.left, wave.top, plot.width, wave.height, 'panel');
  for (const value of [limit, 0, -limit]) {
    raster.fill(plot.left, yOf(value), plot.width, 1, 'line');
    raster.text(`${value}`, plot.left - 6, yOf(value * 0.9), 'muted', 1);
  }
  // The first channel is drawn last, so that the others show only where they reach beyond it.
  channels.toReversed().forEach((samples, index) => {
    const colour = index === channels.length - 1 ? 'amber' : 'darkAmber';
    for (let column = 0; column < plot.width; column++) {
      const from = Math.floor((column * samples.length) / plot.width);
      const to = Math.min(samples.length - 1, ((column + 1) * samples.length) / plot.width);
      const [low, high] = findRange(samples, from, to);
      const span = (top: number, bottom: number, fill: Colour) =>
        raster.fill(plot.left + column, yOf(top), 1, yOf(bottom) - yOf(top) + 1, fill);
      span(high, low, colour);
      if (high > clippingLevel) span(high, Math.max(1, low), 'red');
      if (low < -clippingLevel) span(Math.min(-1, high), low, 'red');
    }
  });
  if (channels.length === 2) {
    raster.text('L', plot.left + plot.width + 10, wave.top + 10, 'amber');
    raster.text('R', plot.left + plot.width + 28, wave.top + 10, 'darkAmber');
  }
}

/** Gives the level that is white: `givenTopDb`, or else one just above the loudest. */
function drawSpectrogram(
  raster: Raster,
  audio: Audio,
  { top, height: rows }: Panel,
  givenTopDb?: number,
): number {
  const columns = plot.width / 2;
  const highHz = Math.min(20_000, audio.sampleRate / 2);
  const grid = { columns, rows, lowHz, highHz };
  const levels = spectrogram(mixToMono(audio).samples, audio.sampleRate, grid);
  const loudest = findRange(levels, 0, levels.length - 1)[1];
  const topDb = givenTopDb ?? clamp(10 * Math.ceil(loudest / 10), -40, 20);
  raster.fillLevels(levels, { left: plot.left, top, rows }, topDb - rangeDb, topDb);

  for (const hz of [50, 100, 200, 500, 1000, 2000, 5000, 10_000].filter((it) => it < highHz)) {
    const y = top + rows * (1 - Math.log(hz / lowHz) / Math.log(highHz / lowHz));
    raster.fill(plot.left - 4, y, 4, 1, 'muted');
    raster.text(hz < 1000 ? `${hz}` : `${hz / 1000}k`, plot.left - 8, y, 'muted', 1);
  }
  raster.text('Hz', plot.left - 8, top + rows - 8, 'text', 1);

  const keyX = plot.left + plot.width + 8;
  for (let row = 0; row < rows; row++) raster.fill(keyX, top + row, 8, 1, 1 - row / rows);
  raster.text('dB', keyX + 14, top + rows - 8, 'text');
  for (let below = 0; below < rangeDb - 10; below += 20) {
    raster.text(`${topDb - below}`, keyX + 14, top + (rows * below) / rangeDb, 'muted');
  }
  return topDb;
}

function drawTimeAxis(raster: Raster, durationMs: number, xOf: (ms: number) => number): void {
  const step = roundUp(durationMs / 8);
  const y = spectrum.top + spectrum.height;
  for (let tick = 0; tick * step <= durationMs; tick++) {
    const ms = tick * step;
    const label = durationMs < 1000 ? `${round(ms, 3)} ms` : `${round(ms / 1000, 3)} s`;
    raster.fill(xOf(ms), y, 1, 5, 'muted');
    raster.text(label, xOf(ms), y + 15, 'muted', 0.5);
  }
}

/** Dashed lines with a row of labels. A label with no time goes where there is room. */
function drawFlags(
  raster: Raster,
  flags: { x: number | null; label: string }[],
  y: number,
  colour: Colour,
) {
  let free = plot.left;
  let lastX = -Infinity;
  for (const { x, label } of flags.toSorted(
    (a, b) => (a.x ?? pictureWidth) - (b.x ?? pictureWidth),
  )) {
    // Lines that crowd each other would hide the sound.
    if (x !== null && x - lastX >= 8) {
      lastX = x;
      for (let dash = wave.top - 4; dash < spectrum.top + spectrum.height - 4; dash += 10) {
        raster.fill(x, dash + (colour === 'red' ? 5 : 0), colour === 'red' ? 2 : 1, 5, colour);
      }
    }
    const width = label.length * letterWidth;
    const left = Math.min(x ?? free, pictureWidth - width);
    if (left < free && colour !== 'red') continue;
    raster.text(label, Math.max(left, free), y, colour);
    free = Math.max(left, free) + width + 2 * letterWidth;
  }
}
