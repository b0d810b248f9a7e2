// A recording as a table: a row for each source of sound, and a column of levels for each of a few
// times. partials-code.ts writes the Faust that plays such a table.

import { clamp } from '../analysis/audio';

/** Recordings are analysed at this rate. */
export const modelRate = 48_000;
/** The patch plays nothing above this, so that it sounds the same at every usual rate. */
export const highestHz = 17_000;

/** What a row plays. Ratios and harmonics are of the model's root. */
export type RowSource =
  /** A sine, whose phase at the note's start is in cycles. */
  | { kind: 'partial'; ratio: number; phase: number }
  /** A run of harmonics that are too close to be told apart, all at the row's level. */
  | { kind: 'harmonics'; first: number; last: number }
  | { kind: 'noise'; hz: number };

/** Levels are in dB, one for each time, and move in a straight line between them. */
export type Row = RowSource & { levels: number[] };

/** How the pitch moves, with a value for each time. */
export interface PitchCurve {
  bendCents: number[];
  vibrato: { depthsCents: number[]; ratesHz: number[]; phase: number } | null;
}

/** What is known of a recorded note before anything is fitted to it. */
export interface NoteFacts {
  /** The frequency that plays the recording as it is. */
  rootHz: number;
  /** False for a drum or a noise, whose root is middle C. */
  isPitched: boolean;
  /** Whether it lasts for as long as it is played, unlike a struck or plucked note. */
  isHeld: boolean;
  lengthS: number;
  /** When the player let go, if the recording shows it. */
  releaseAtS: number | null;
  /** The time in which it then falls by 60 dB. */
  releaseS: number;
}

export interface Model extends NoteFacts, PitchCurve {
  timesS: number[];
  rows: Row[];
  /** The Q of each of the two band-pass filters that a band of noise goes through. */
  noiseQ: number;
  /** How quickly everything falls after the last time. */
  fadeDbPerS: number;
}

/** The column at or before a time, and the share of the way from it to the next. */
export function locate(timesS: number[], atS: number): [column: number, share: number] {
  let column = 0;
  while (column < timesS.length - 2 && timesS[column + 1]! <= atS) column++;
  const [from, to] = [timesS[column]!, timesS[column + 1]!];
  return [column, clamp((atS - from) / (to - from), 0, 1)];
}

/** A row's value between its columns. */
export function valueAt(timesS: number[], values: number[], atS: number): number {
  const [column, share] = locate(timesS, atS);
  return values[column]! + share * (values[column + 1]! - values[column]!);
}

/** What the fade after the last time and the release take from every row. */
export function fallDbAt(model: Model, atS: number): number {
  const { timesS, fadeDbPerS, releaseAtS, releaseS } = model;
  const faded = fadeDbPerS * Math.max(0, atS - timesS.at(-1)!);
  return faded + (60 / releaseS) * Math.max(0, atS - (releaseAtS ?? Infinity));
}

/** The patch works out its levels and its pitch once in this many frames. */
export const controlFrames = 32;

/** The pitch as a ratio to the root, once every `controlFrames`. */
export function tracePitch(
  { bendCents, vibrato }: PitchCurve,
  timesS: number[],
  frames: number,
): Float64Array {
  let phase = vibrato?.phase ?? 0;
  return Float64Array.from({ length: Math.ceil(frames / controlFrames) }, (_, step) => {
    const atS = (step * controlFrames) / modelRate;
    let cents = valueAt(timesS, bendCents, atS);
    if (vibrato) {
      cents += valueAt(timesS, vibrato.depthsCents, atS) * Math.sin(2 * Math.PI * phase);
      phase += (valueAt(timesS, vibrato.ratesHz, atS) * controlFrames) / modelRate;
    }
    return 2 ** (cents / 1200);
  });
}

/** How many cycles of the root have passed at each frame. */
export function countCycles(pitch: Float64Array, rootHz: number, frames: number): Float64Array {
  const cycles = new Float64Array(frames);
  for (let i = 1; i < frames; i++) {
    cycles[i] = cycles[i - 1]! + (rootHz * pitch[Math.floor(i / controlFrames)]!) / modelRate;
  }
  return cycles;
}

/** The frequency in the middle of a row. */
export function centreHz(source: RowSource, rootHz: number): number {
  if (source.kind === 'noise') return source.hz;
  return rootHz * (source.kind === 'partial' ? source.ratio : (source.first + source.last) / 2);
}
