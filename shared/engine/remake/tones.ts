// The partials and harmonics of a model as waves. The fit needs them for what a sum of powers
// cannot show: beats, and the splash of a sharp attack.

import { fromDb } from '../analysis/audio';
import {
  type Model,
  type Row,
  controlFrames,
  countCycles,
  fallDbAt,
  highestHz,
  modelRate,
  tracePitch,
  valueAt,
} from './model';

const tableSize = 2 ** 14;
const table = Float32Array.from({ length: tableSize }, (_, i) =>
  Math.sin((2 * Math.PI * i) / tableSize),
);
const sine = (cycles: number) => table[((cycles - Math.floor(cycles)) * tableSize) | 0]!;

/** The time in which the patch's levels follow a step by 63%. */
export const smoothingS = 0.0004;

/** Runs of harmonics start at different places in the cycle, or they would add up to one tall pulse. */
export const runOffset = 0.382;

/** A row's amplitude once every `controlFrames`. */
function traceAmplitude(model: Model, { levels }: Row, frames: number): Float64Array {
  return Float64Array.from({ length: Math.ceil(frames / controlFrames) }, (_, step) => {
    const atS = (step * controlFrames) / modelRate;
    return fromDb(valueAt(model.timesS, levels, atS) - fallDbAt(model, atS));
  });
}

function waveOf(row: Row, rootHz: number): ((cycles: number) => number) | null {
  if (row.kind === 'noise') return null;
  if (row.kind === 'partial') {
    const { ratio, phase } = row;
    return rootHz * ratio < highestHz ? (cycles) => sine(cycles * ratio + phase) : null;
  }
  const count = Math.min(row.last, Math.floor(highestHz / rootHz)) - row.first + 1;
  const [middle, offset] = [row.first + (count - 1) / 2, row.first * runOffset];
  if (count <= 0) return null;
  return (cycles) => {
    const turn = ((cycles + offset) % 1) - 0.5 || 1e-9;
    return (sine(middle * turn) * Math.sin(Math.PI * count * turn)) / Math.sin(Math.PI * turn);
  };
}

/** All of a model but its noise, as its patch plays it at the root. */
export function synthesizeTones(model: Model, frames: number): Float32Array {
  const cycles = countCycles(tracePitch(model, model.timesS, frames), model.rootHz, frames);
  const follow = 1 - Math.exp(-1 / (smoothingS * modelRate));
  const sum = new Float32Array(frames);
  for (const row of model.rows) {
    const wave = waveOf(row, model.rootHz);
    if (!wave) continue;
    const amplitudes = traceAmplitude(model, row, frames);
    for (let i = 0, amplitude = 0; i < frames; i++) {
      amplitude += follow * (amplitudes[(i / controlFrames) | 0]! - amplitude);
      if (amplitude > 1e-5) sum[i]! += amplitude * wave(cycles[i]!);
    }
  }
  return sum;
}

/**
 * Gives each partial the phase that it has in the recording, so that close ones beat at the same
 * moments. A held note drifts, and is read for a moment only, which keeps the shape of its wave.
 */
export function matchPhases(model: Model, samples: Float32Array): Model {
  const frames = samples.length;
  const cycles = countCycles(tracePitch(model, model.timesS, frames), model.rootHz, frames);
  const from = model.isHeld ? Math.round(0.3 * frames) : 0;
  const length = Math.min(frames - from, modelRate * (model.isHeld ? 0.1 : 1.5));
  const rows = model.rows.map((row) => {
    if (row.kind !== 'partial') return row;
    const amplitudes = traceAmplitude(model, row, frames);
    let [inPhase, across] = [0, 0];
    for (let i = from; i < from + length; i++) {
      const weighted = samples[i]! * amplitudes[(i / controlFrames) | 0]!;
      inPhase += weighted * sine(cycles[i]! * row.ratio);
      across += weighted * sine(cycles[i]! * row.ratio + 0.25);
    }
    const phase = Math.round(100 * (Math.atan2(across, inPhase) / (2 * Math.PI) + 1)) % 100;
    return { ...row, phase: phase / 100 };
  });
  return { ...model, rows };
}
