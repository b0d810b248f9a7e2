// Sums over a sample and the few before it, as linear prediction needs them.
import { sharedKernels } from './kernels';

/** Samples pass through the kernels' memory in blocks that fit the processor's nearest cache. */
const blockFrames = 1024;
const longestLag = 32;

let scratch: number | undefined;

/** Visits each block, with the indexes of its samples, after those before it, and of room for as many. */
function forEachBlock(
  samples: Float32Array,
  visit: (input: number, output: number, start: number) => void,
): void {
  const kernels = sharedKernels();
  scratch ??= kernels.allocate(longestLag + 2 * blockFrames);
  const input = scratch + longestLag;
  const output = input + blockFrames;
  kernels.values.fill(0, scratch, output);
  for (let start = 0; start < samples.length; start += blockFrames) {
    const block = samples.subarray(start, start + blockFrames);
    kernels.values.copyWithin(scratch, output - longestLag, output);
    kernels.values.fill(0, input + block.length, output).set(block, input);
    visit(input, output, start);
  }
}

/** The sum of each sample times the one `lag` before it, for each lag up to `order`, at most 32. */
export function correlateLags(samples: Float32Array, order: number): Float64Array {
  const { dot } = sharedKernels().run;
  const sums = new Float64Array(order + 1);
  forEachBlock(samples, (input) => {
    for (let lag = 0; lag <= order; lag++)
      sums[lag]! += dot(8 * input, 8 * (input - lag), blockFrames);
  });
  return sums;
}

/** The samples through a filter of at most 33 taps. Before their start is silence. */
export function convolve(samples: Float32Array, taps: Float64Array): Float32Array {
  const kernels = sharedKernels();
  const filtered = new Float32Array(samples.length);
  forEachBlock(samples, (input, output, start) => {
    const { values, run } = kernels;
    values.fill(0, output, output + blockFrames);
    taps.forEach((tap, lag) => run.addScaled(8 * output, 8 * (input - lag), blockFrames, tap));
    const count = Math.min(blockFrames, samples.length - start);
    filtered.set(values.subarray(output, output + count), start);
  });
  return filtered;
}
