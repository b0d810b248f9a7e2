// A sound in 3 KB, from which the residual against any other sound can be estimated.
import { type Audio, framesOf, powerToDb, round } from './audio';
import type { NullTest } from './null-test';

/** With this many, the estimate of a residual has a standard deviation of 0.27 dB. */
const sumCount = 512;
const [segments, sumsPerSegment] = [32, 4];

/**
 * Each sample is added, with a random sign, to one random sum. The choices depend only on its
 * place, so the sums of two sounds differ by as much energy as their samples do.
 */
export interface Sketch {
  sampleRate: number;
  frames: number;
  channels: number;
  sums: Float32Array;
  /** A few more for each stretch of time, which tell where two sounds part. */
  segmentSums: Float32Array;
}

/** The sketch of finite samples. Baselines store it, so its random choices must never change. */
export function sketchAudio(audio: Audio): Sketch {
  const frames = framesOf(audio);
  const sums = new Float64Array(sumCount);
  const segmentSums = new Float64Array(segments * sumsPerSegment);
  audio.channels.forEach((samples, channel) => {
    let state = Math.imul(channel + 1, 0x9e3779b9);
    for (let i = 0; i < frames; i++) {
      state ^= state << 13;
      state ^= state >>> 17;
      state ^= state << 5;
      const mixed = Math.imul(state, 0x2545f491);
      const signed = mixed < 0 ? -samples[i]! : samples[i]!;
      const place = (mixed >>> 22) % sumCount;
      sums[place]! += signed;
      const segment = Math.floor((i * segments) / frames);
      segmentSums[segment * sumsPerSegment + (place % sumsPerSegment)]! += signed;
    }
  });
  return {
    sampleRate: audio.sampleRate,
    frames,
    channels: audio.channels.length,
    sums: Float32Array.from(sums),
    segmentSums: Float32Array.from(segmentSums),
  };
}

/** The null test of two sounds of one shape, as far as their sketches tell. They show no lag. */
export function estimateNullTest(a: Sketch, b: Sketch): NullTest {
  const sum = (term: (x: number, y: number) => number) =>
    a.sums.reduce((total, x, i) => total + term(x, b.sums[i]!), 0);
  const [aa, bb, ab] = [sum((x) => x * x), sum((_, y) => y * y), sum((x, y) => x * y)];
  const residualAt = (gain: number) =>
    aa > 0 ? round(powerToDb(sum((x, y) => (x - gain * y) ** 2) / aa), 1) : null;
  const first = a.segmentSums.findIndex((value, i) => value !== b.segmentSums[i]);
  const segmentMs = (1000 * a.frames) / a.sampleRate / segments;
  const areSounds = aa > 0 && bb > 0;
  return {
    identical: first < 0 && a.sums.every((value, i) => value === b.sums[i]),
    residualDb: residualAt(1),
    firstDifferenceMs: Math.floor(Math.max(0, first) / sumsPerSegment) * segmentMs,
    lagSamples: areSounds ? 0 : null,
    polarity: areSounds ? (ab < 0 ? -1 : 1) : null,
    gainDb: areSounds ? powerToDb(bb / aa) : null,
    alignedResidualDb: areSounds ? residualAt(ab / bb) : null,
  };
}
