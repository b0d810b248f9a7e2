import { dbText, frequencyAxis, pitchText, signed, tickText } from './axes';
import { floorDb, levelBetween, measureLevels, pixelEdges, type Levels } from './levels';
import { markCursor, type Painter } from './screen';
import { peakText } from './spectrum';

const size = 4096;
const hop = 1024;
const columns = 360;
const rows = 256;

/** From silence to full scale: night, plum, ember, amber, white. */
const ramp = [
  [12, 10, 20],
  [58, 18, 92],
  [176, 48, 88],
  [242, 150, 54],
  [255, 250, 220],
] as const;

function paintPixel(pixels: Uint8ClampedArray, at: number, db: number): void {
  const along = Math.max(0, Math.min(0.9999, 1 - db / floorDb)) * (ramp.length - 1);
  const [from, to] = [ramp[Math.floor(along)]!, ramp[Math.floor(along) + 1]!];
  for (let part = 0; part < 3; part++) {
    pixels[at + part] = from[part]! + (to[part]! - from[part]!) * (along % 1);
  }
  pixels[at + 3] = 255;
}

/** Time runs to the right. Each column is painted once, into a ring that is drawn in two halves. */
export function createSpectrogram(): Painter {
  const ring = new OffscreenCanvas(columns, rows).getContext('2d')!;
  const column = ring.createImageData(1, rows);
  const history = new Array<Levels | undefined>(columns).fill(undefined);
  let next = 0;
  let analysedTo = 0;
  let paintedAxis = '';

  function paintColumn(index: number, edges: number[]): void {
    const levels = history[index];
    for (let row = 0; row < rows; row++) {
      const db = levels ? levelBetween(levels, edges[row]!, edges[row + 1]!) : floorDb;
      paintPixel(column.data, 4 * (rows - 1 - row), db);
    }
    ring.putImageData(column, index, 0);
  }

  return (screen, { samples, sampleRate, end }, { spacing }, cursor) => {
    const { context, width, height } = screen;
    const axis = frequencyAxis(spacing, sampleRate);
    const edges = pixelEdges(axis, rows);
    if (paintedAxis !== `${spacing} ${sampleRate}`) {
      paintedAxis = `${spacing} ${sampleRate}`;
      for (let index = 0; index < columns; index++) paintColumn(index, edges);
    }
    const earliest = Math.max(0, end - samples.length + size - hop);
    if (analysedTo < earliest || analysedTo > end) analysedTo = earliest;
    for (; analysedTo + hop <= end; next = (next + 1) % columns) {
      analysedTo += hop;
      history[next] = measureLevels(samples, samples.length - (end - analysedTo), size, sampleRate);
      paintColumn(next, edges);
    }

    const seam = Math.round((1 - next / columns) * width);
    context.drawImage(ring.canvas, seam - width, 0, width, height);
    context.drawImage(ring.canvas, seam, 0, width, height);
    const ink = '#e7e8ea';
    context.fillStyle = ink;
    let lastY = height + 8;
    for (const hz of axis.ticks) {
      const y = (1 - axis.shareOf(hz)) * height;
      if (lastY - y < 15 || y < 6) continue;
      context.fillText(tickText(hz), 5, (lastY = y) + 3);
    }

    const age = cursor ? Math.min(columns - 1, Math.floor((1 - cursor.x) * columns)) : 0;
    const levels = history[(next + columns - 1 - age) % columns];
    if (!cursor) return levels ? peakText(levels) : '';
    const row = Math.min(rows - 1, Math.floor((1 - cursor.y) * rows));
    const db = levels ? levelBetween(levels, edges[row]!, edges[row + 1]!) : -Infinity;
    const lit = { ...screen, colours: { ...screen.colours, text: ink } };
    markCursor(lit, cursor.x * width, cursor.y * height);
    const seconds = signed(((-age * hop) / sampleRate).toFixed(2));
    return `${seconds} s · ${pitchText(axis.hzAt(1 - cursor.y))} · ${dbText(db)}`;
  };
}
