import { meanOf, peakOf, rmsOf, toDb } from '../audio';
import type { GainStep } from './describe';

/** The share of a step that a one-pole filter covers in its time constant. */
const covered = 1 - Math.exp(-1);
/** A gain that falls further has no level in dB worth timing, so its amplitude is timed. */
const deepestStepDb = 60;
const smallestStepDb = 0.3;
const tracePoints = 200;

/**
 * The gain at each frame of a square wave, whose size is known at every frame. Where a filter has
 * bent the wave, it is the RMS over one period, which sees a move `blur` frames early.
 */
export function traceGain(input: Float32Array, output: Float32Array, period: number) {
  const last = output.subarray(-period).map(Math.abs);
  const isFlat = peakOf(last) <= 1.02 * meanOf(last);
  const [before, after] = isFlat ? [0, 1] : [period >> 1, period - (period >> 1)];
  const gainAt = (i: number) =>
    rmsOf(output, i - before, i + after) / rmsOf(input, i - before, i + after);
  return { gains: output.map((_, i) => gainAt(i)), blur: after - 1 };
}

/**
 * Times the move of a gain between two steady values. `gains` starts `lookAhead` frames before the
 * step, and the time counts from the step, or from an earlier first move. Null if it hardly moves.
 */
export function timeStep(
  gains: Float32Array,
  { lookAhead, blur, sampleRate }: Record<'lookAhead' | 'blur' | 'sampleRate', number>,
): GainStep | null {
  const [from, to] = [gains[0]!, gains.at(-1)!];
  const sizeDb = Math.abs(toDb(to) - toDb(from));
  if (sizeDb < smallestStepDb) return null;
  const scale = sizeDb > deepestStepDb ? (gain: number) => gain : toDb;
  const progress = gains.map((gain) => (scale(gain) - scale(from)) / (scale(to) - scale(from)));
  const start = Math.min(lookAhead, blur + progress.findIndex((share) => share > 0.002)) - 1;
  const short = progress.findLastIndex((share) => share < covered);
  const crossing = short + (covered - progress[short]!) / (progress[short + 1]! - progress[short]!);
  const msAt = (frame: number) => (1000 * (frame - start)) / sampleRate;

  const shown = Math.min(
    gains.length - 1 - start,
    Math.max(5 * (crossing - start), sampleRate / 1000),
  );
  const frames = Array.from(
    { length: tracePoints + 1 },
    (_, i) => start + Math.floor((i * shown) / tracePoints),
  );
  return {
    ms: Math.max(0, msAt(crossing)),
    trace: frames.map((at) => [msAt(at), toDb(gains[at]!)]),
  };
}
