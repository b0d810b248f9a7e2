import type { Heap } from './heap';

/** Copies the caller's channels to a DSP's inputs. Fewer channels repeat; past their end is silence. */
export function writeInputs(
  { reals }: Heap,
  from: readonly Float32Array[],
  to: number[],
  offset: number,
  frames: number,
): void {
  for (let channel = 0; channel < to.length; channel++) {
    const start = to[channel]!;
    const samples = from.length > 0 ? from[channel % from.length]! : null;
    const given = samples ? Math.max(0, Math.min(frames, samples.length - offset)) : 0;
    for (let i = 0; i < given; i++) reals[start + i] = samples![offset + i]!;
    if (given < frames) reals.fill(0, start + given, start + frames);
  }
}

/** Connects two DSPs as Faust's `<:` and `:>` would: fewer channels repeat, and more are summed. */
export function connectChannels(
  { reals }: Heap,
  from: number[],
  to: number[],
  frames: number,
): void {
  for (let channel = 0; channel < to.length; channel++) {
    const start = to[channel]!;
    const first = from[channel % from.length]!;
    reals.copyWithin(start, first, first + frames);
    for (let extra = channel + to.length; extra < from.length; extra += to.length) {
      const source = from[extra]!;
      for (let i = 0; i < frames; i++) reals[start + i]! += reals[source + i]!;
    }
  }
}

/** Copies a DSP's outputs to as many channels as the caller has, and says if all were finite. */
export function readOutputs(
  { reals }: Heap,
  from: number[],
  to: readonly Float32Array[],
  offset: number,
  frames: number,
): boolean {
  let finite = true;
  for (let channel = 0; channel < from.length && channel < to.length; channel++) {
    const start = from[channel]!;
    const samples = to[channel]!;
    for (let i = 0; i < frames; i++) {
      const sample = Math.fround(reals[start + i]!);
      samples[offset + i] = sample;
      if (sample - sample !== 0) finite = false;
    }
  }
  return finite;
}
