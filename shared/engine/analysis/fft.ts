import { Kernels, sharedKernels } from './simd/kernels';

/** Larger plans and windows are made afresh, so that one long sound does not pin its memory. */
const largestKept = 2 ** 18;

/** Where a size's arrays lie among the values of its kernels. */
interface Plan {
  kernels: Kernels;
  input: number;
  spare: number;
  roots: number;
  weights: number;
  /** The window that lies at `weights`. */
  window?: Float64Array;
  output?: Float64Array;
}

const plans = new Map<number, Plan>();

function createPlan(size: number): Plan {
  const kernels = size <= largestKept ? sharedKernels() : new Kernels();
  const input = kernels.allocate(size + 2);
  const spare = kernels.allocate(size + 2);
  const roots = kernels.allocate(1.5 * size);
  const weights = kernels.allocate(size);
  const { values } = kernels;
  // Each quarter of the circle is the one before it, turned.
  for (let k = 0, at = roots; k < size / 4; k++, at += 2) {
    const re = (values[at] = Math.cos((2 * Math.PI * k) / size));
    const im = (values[at + 1] = -Math.sin((2 * Math.PI * k) / size));
    values[at + size / 2] = im;
    values[at + size / 2 + 1] = values[at + size] = -re;
    values[at + size + 1] = -im;
  }
  const plan = { kernels, input, spare, roots, weights };
  if (size <= largestKept) plans.set(size, plan);
  return plan;
}

const planFor = (size: number) => plans.get(size) ?? createPlan(size);

/** Transforms a plan's input, and gives the index of the bins. */
const runPlan = ({ kernels, input, spare, roots }: Plan, size: number) =>
  kernels.run.transform(size, 8 * input, 8 * spare, 8 * roots) >>> 3;

/** The smallest transform that holds this many values. */
export const nextPowerOfTwo = (count: number): number =>
  2 ** Math.ceil(Math.log2(Math.max(4, count)));

/** A periodic window that is a sum of cosines with alternating signs. */
function cosineWindow(...terms: number[]): (length: number) => Float64Array {
  const kept = new Map<number, Float64Array>();
  return (length) => {
    const known = kept.get(length);
    if (known) return known;
    const [a0 = 0, a1 = 0, a2 = 0, a3 = 0] = terms;
    const window = new Float64Array(length);
    for (let i = 0; i <= length / 2 && i < length; i++) {
      const c = Math.cos((2 * Math.PI * i) / length);
      window[i] = a0 - a1 * c + a2 * (2 * c * c - 1) - a3 * c * (4 * c * c - 3);
      if (i > 0) window[length - i] = window[i]!;
    }
    if (length === nextPowerOfTwo(length) && length <= largestKept) kept.set(length, window);
    return window;
  };
}

export const hann = cosineWindow(0.5, 0.5);
export const blackman = cosineWindow(0.42, 0.5, 0.08);
/** Its side lobes are 92 dB down, for finding faint partials beside loud ones. */
export const blackmanHarris = cosineWindow(0.35875, 0.48829, 0.14128, 0.01168);

/**
 * The transform of real values, zero-padded to `size`: real and imaginary parts in turn, for bins 0
 * to `size / 2`. The next transform of that size overwrites the result.
 */
export function transform(values: ArrayLike<number>, size: number): Float64Array {
  const plan = planFor(size);
  const { kernels, input } = plan;
  kernels.values.fill(0, input + values.length, input + size).set(values, input);
  const bins = runPlan(plan, size);
  plan.output ??= new Float64Array(size + 2);
  plan.output.set(kernels.values.subarray(bins, bins + size + 2));
  return plan.output;
}

/**
 * The squared, unscaled magnitudes of bins 0 to `size / 2` of the windowed samples from `start`.
 * Whatever lies outside the samples counts as 0. A window must not be changed once it has been used.
 */
export function powerSpectrum(
  samples: Float32Array,
  start: number,
  window: Float64Array,
  size = window.length,
  power = new Float64Array(size / 2 + 1),
): Float64Array {
  const plan = planFor(size);
  const { kernels, input, spare, weights } = plan;
  const { values, singles, run } = kernels;
  if (plan.window !== window) {
    values.fill(0, weights, weights + size).set(window.subarray(0, size), weights);
    plan.window = window;
  }
  const from = Math.max(0, -start);
  const to = Math.min(window.length, size, samples.length - start);
  if (from > 0 || to < size) values.fill(0, spare, spare + size / 2);
  if (from < to) singles.set(samples.subarray(start + from, start + to), 2 * spare + from);
  run.applyWindow(8 * input, 8 * spare, 8 * weights, size);
  const bins = runPlan(plan, size);
  run.squareMagnitudes(8 * bins, power.length);
  power.set(values.subarray(bins, bins + power.length));
  return power;
}

/** The top of the parabola through three equally spaced values, measured from the middle one. */
export function vertex(before: number, at: number, after: number) {
  const curvature = before - 2 * at + after;
  const offset = curvature < 0 ? Math.max(-1, Math.min(1, (before - after) / (2 * curvature))) : 0;
  return { offset, height: at - ((before - after) * offset) / 4 };
}

/** The true place and power of the peak at a bin that is a local maximum. */
export function refinePeak(power: Float64Array, bin: number): { bin: number; power: number } {
  // A neighbour that falls in a null of the window would otherwise throw the parabola far off.
  const least = power[bin]! * 1e-3 + Number.MIN_VALUE;
  const log = (at: number) => Math.log(Math.max(power[at] ?? 0, least));
  const { offset, height } = vertex(log(bin - 1), log(bin), log(bin + 1));
  return { bin: bin + offset, power: Math.exp(height) };
}

/** Whether a value is above the one before it, and not below the next. */
export const isLocalMaximum = (values: Float64Array, at: number): boolean =>
  values[at]! > values[at - 1]! && values[at]! >= values[at + 1]!;
