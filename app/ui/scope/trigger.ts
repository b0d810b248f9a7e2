import type { Trace } from './trace';

/** Where each of the waveform's sweeps starts. */
export interface TriggerSettings {
  /** With no crossing, `auto` shows the signal as it comes, and `normal` keeps the last sweep. */
  mode: 'auto' | 'normal';
  slope: 'rising' | 'falling';
  threshold: number;
  /** After a crossing, others are ignored for this long. */
  holdoffMs: number;
}

/** The samples of one picture of the waveform. */
export interface Sweep {
  samples: Float32Array;
  /** Where in `samples` the screen's left edge lies. Its fraction keeps the picture from jittering. */
  start: number;
  triggered: boolean;
}

/** The share of the screen that shows what came before the crossing. */
export const leadShare = 0.1;
/** Longer than the period of any pitch, so that a bass note does not fall out of step. */
const patienceMs = 100;
/** The signal must first be this share of its peak short of the threshold, so noise cannot fire. */
const hysteresis = 0.05;

/** The places, with their fractions, at which the samples cross the threshold. */
export function findCrossings(
  samples: Float32Array,
  { slope, threshold }: Pick<TriggerSettings, 'slope' | 'threshold'>,
): number[] {
  const sign = slope === 'rising' ? 1 : -1;
  let peak = 0;
  for (const sample of samples) peak = Math.max(peak, Math.abs(sample));
  const crossings: number[] = [];
  let armed = false;
  for (let i = 0, before = 0; i < samples.length; i++) {
    const past = sign * (samples[i]! - threshold);
    if (past < -hysteresis * Math.min(peak, Math.abs(threshold) || peak)) armed = true;
    else if (armed && past >= 0) {
      crossings.push(i - past / (past - before));
      armed = false;
    }
    before = past;
  }
  return crossings;
}

/** Picks what the waveform shows. It follows the stream, so a holdoff spans the pictures. */
export class Trigger {
  /** The last accepted crossing, in frames of the stream. */
  #firedAt = -Infinity;
  #sweep: Sweep | null = null;

  sweep(trace: Trace, frames: number, settings: TriggerSettings): Sweep | null {
    const { samples, sampleRate, end } = trace;
    const first = end - samples.length;
    const lead = frames * leadShare;
    const latest = samples.length - 1 - frames;
    const holdoff = Math.max(1, (settings.holdoffMs * sampleRate) / 1000);
    // A stream that starts again counts from 0.
    if (this.#firedAt > end) this.#firedAt = -Infinity;

    for (const at of findCrossings(samples, settings)) {
      const start = at - lead;
      if (start < 0 || start > latest || first + at < this.#firedAt + holdoff) continue;
      this.#firedAt = first + at;
      this.#sweep = { samples, start, triggered: true };
    }
    const waited = first + latest + lead - this.#firedAt - holdoff;
    const runsFree = settings.mode === 'auto' && waited > (patienceMs * sampleRate) / 1000;
    return runsFree ? { samples, start: Math.max(0, latest), triggered: false } : this.#sweep;
  }
}
