import { dbText, frequencyAxis, pitchText, signed, tickText } from './axes';
import {
  findStrongestPartial,
  floorDb,
  levelBetween,
  measureLevels,
  pixelEdges,
  type Levels,
} from './levels';
import { markCursor, markX, markY, type Painter } from './screen';

/** 5.9 Hz a bin at 48 kHz, which parts the harmonics of a bass note. */
const size = 8192;
const topDb = 10;
const footPx = 16;

/** The strongest partial's pitch and level; empty in silence. */
export function peakText(levels: Levels): string {
  const peak = findStrongestPartial(levels);
  return peak ? `${pitchText(peak.hz)} · ${dbText(peak.db)}` : '';
}

/** Draws the spectrum of the latest samples. */
export const paintSpectrum: Painter = (screen, { samples, sampleRate }, { spacing }, cursor) => {
  const { context, width, height, colours } = screen;
  const axis = frequencyAxis(spacing, sampleRate);
  const levels = measureLevels(samples, samples.length, size, sampleRate);
  const yOf = (db: number) =>
    ((topDb - Math.max(floorDb, db)) / (topDb - floorDb)) * (height - footPx);

  const roomy = width > 320;
  axis.ticks.forEach((hz, index) =>
    markX(screen, axis.shareOf(hz) * width, roomy || index % 3 === 1 ? tickText(hz) : ''),
  );
  for (const db of height < 130 ? [-40, -80] : [-20, -40, -60, -80, -100]) {
    markY(screen, yOf(db), signed(db));
  }

  const edges = pixelEdges(axis, Math.ceil(width));
  const levelOf = (x: number) => levelBetween(levels, edges[x]!, edges[x + 1]!);
  context.beginPath();
  for (let x = 0; x < edges.length - 1; x++) context.lineTo(x + 0.5, yOf(levelOf(x)));
  context.stroke();
  context.lineTo(width, yOf(floorDb));
  context.lineTo(0, yOf(floorDb));
  context.fillStyle = colours.accent;
  context.globalAlpha = 0.15;
  context.fill();
  context.globalAlpha = 1;

  if (!cursor) return peakText(levels);
  const db = levelOf(Math.min(edges.length - 2, Math.floor(cursor.x * width)));
  markCursor(screen, cursor.x * width, yOf(db));
  return `${pitchText(axis.hzAt(cursor.x))} · ${dbText(db)}`;
};
