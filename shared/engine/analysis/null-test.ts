// The null test: what is left when one sound is subtracted from another.
import { sayList } from '../../contract/wording';
import { type Audio, framesOf, indexOfMax, peakOf, powerToDb, rmsOf, round } from './audio';
import { nextPowerOfTwo, transform } from './fft';
import { sayTime } from './words';

/** How the samples of `b` differ from those of `a`. A figure that does not apply is null. */
export interface NullTest {
  identical: boolean;
  /** The energy of a − b against that of a. Null where a is silent and b is not. */
  residualDb: number | null;
  firstDifferenceMs: number | null;
  /** b's delay, sign and level against a. Null where the waves have too little in common. */
  lagSamples: number | null;
  polarity: 1 | -1 | null;
  gainDb: number | null;
  /** The residual with those three taken out. */
  alignedResidualDb: number | null;
}

/** A channel of each sound, of one length. */
export type ChannelPair = [a: Float32Array, b: Float32Array];

/** Lags are searched this far each way. A longer one is still found where the onsets show it. */
const searchFrames = 16_384;
/** A lag must leave under this share of the residual of a shorter one, or chance would pick it. */
const clearlyBetter = 0.9;
/** With more of a left than this, b is another wave, and no lag or sign means anything. */
const unrelatedDb = -3;
/** Under this, a residual is what rounding to single precision leaves. */
const roundingDb = -100;
const leastGainDb = 0.001;

/** Mono stands for every channel of the other sound. What else one of them lacks is silence. */
export function pairChannels(a: Audio, b: Audio): ChannelPair[] {
  const frames = Math.max(framesOf(a), framesOf(b));
  const channel = ({ channels }: Audio, index: number) => {
    const samples = channels[channels.length === 1 ? 0 : index];
    if (samples?.length === frames) return samples;
    const padded = new Float32Array(frames);
    padded.set(samples ?? []);
    return padded;
  };
  const length = Math.max(a.channels.length, b.channels.length);
  return Array.from({ length }, (_, index) => [channel(a, index), channel(b, index)]);
}

/**
 * The sums of products of a and of b, moved back by `lag`. Before its start a sound is silence, and
 * what the lag pushes past the end is left out.
 */
function correlate(pairs: ChannelPair[], lag: number, gain = 1) {
  let [aa, bb, ab, residual] = [0, 0, 0, 0];
  const [delayA, delayB] = [Math.max(0, lag), Math.max(0, -lag)];
  for (const [a, b] of pairs) {
    for (let i = 0; i < a.length; i++) {
      const x = i < delayA ? 0 : a[i - delayA]!;
      const y = i < delayB ? 0 : b[i - delayB]!;
      aa += x * x;
      bb += y * y;
      ab += x * y;
      residual += (x - gain * y) * (x - gain * y);
    }
  }
  return { lag, aa, bb, ab, residual, unexplained: Math.max(0, 1 - (ab * ab) / (aa * bb)) };
}

function findOnset(samples: Float32Array): number {
  const threshold = 0.1 * peakOf(samples);
  return samples.findIndex((sample) => Math.abs(sample) >= threshold);
}

/** The lag at which a stretch of a, from its onset, correlates most with b, in either sign. */
function findBestCorrelation([a, b]: ChannelPair, onset: number): number {
  const [start, length] = [Math.max(0, onset - 64), 2 * searchFrames];
  const from = Math.max(0, start - searchFrames);
  const [part, around] = [a.subarray(start, start + length), b.subarray(from, from + 2 * length)];
  const size = nextPowerOfTwo(around.length + Math.max(0, searchFrames - start));
  const x = transform(part, size).slice(0, size + 2);
  const y = transform(around, size);
  // Real part minus imaginary part is the Hartley transform, which is its own inverse.
  const hartley = new Float64Array(size);
  for (let bin = 0; bin <= size / 2; bin++) {
    const re = x[2 * bin]! * y[2 * bin]! + x[2 * bin + 1]! * y[2 * bin + 1]!;
    const im = x[2 * bin]! * y[2 * bin + 1]! - x[2 * bin + 1]! * y[2 * bin]!;
    hartley[bin] = re - im;
    hartley[(size - bin) % size] = re + im;
  }
  const z = transform(hartley, size);
  const strengths = Float64Array.from({ length: 2 * searchFrames + 1 }, (_, step) => {
    const at = (((step - searchFrames + start - from) % size) + size) % size;
    const bin = Math.min(at, size - at);
    return Math.abs(z[2 * bin]! + (at === bin ? -1 : 1) * z[2 * bin + 1]!);
  });
  return indexOfMax(strengths) - searchFrames;
}

type Sums = ReturnType<typeof correlate>;

function align(pairs: ChannelPair[], unmoved: Sums): Sums {
  if (unmoved.unexplained < 1e-9) return unmoved;
  const loudest = pairs[indexOfMax(pairs.map(([a]) => rmsOf(a)))]!;
  const onset = findOnset(loudest[0]);
  const lags = new Set([findOnset(loudest[1]) - onset, findBestCorrelation(loudest, onset)]);
  lags.delete(0);
  return (
    [...lags]
      .sort((one, other) => Math.abs(one) - Math.abs(other))
      .map((lag) => correlate(pairs, lag))
      // A lag that leaves most of a past the end proves nothing.
      .filter(({ aa, bb }) => aa > 0.25 * unmoved.aa && bb > 0.25 * unmoved.bb)
      .reduce(
        (best, it) => (it.unexplained < clearlyBetter * best.unexplained ? it : best),
        unmoved,
      )
  );
}

/** Subtracts b from a, as they are and once aligned. They must be finite, and at one rate. */
export function nullTest(a: Audio, b: Audio): NullTest {
  const pairs = pairChannels(a, b);
  const unmoved = correlate(pairs, 0);
  if (unmoved.residual === 0) {
    const nothing = powerToDb(0);
    const aligned = { lagSamples: 0, polarity: 1, gainDb: 0, alignedResidualDb: nothing } as const;
    return { identical: true, residualDb: nothing, firstDifferenceMs: null, ...aligned };
  }
  const firsts = pairs.map(([x, y]) => x.findIndex((sample, i) => sample !== y[i]));
  const unaligned = {
    identical: false,
    residualDb: unmoved.aa > 0 ? round(powerToDb(unmoved.residual / unmoved.aa), 1) : null,
    firstDifferenceMs: round((1000 * Math.min(...firsts.filter((i) => i >= 0))) / a.sampleRate, 2),
    lagSamples: null,
    polarity: null,
    gainDb: null,
    alignedResidualDb: null,
  };
  if (unmoved.aa === 0 || unmoved.bb === 0) return unaligned;

  const { lag, aa, bb, ab } = align(pairs, unmoved);
  const alignedResidualDb = round(powerToDb(correlate(pairs, lag, ab / bb).residual / aa), 1);
  if (alignedResidualDb > unrelatedDb) return { ...unaligned, alignedResidualDb };
  const gainDb = round(powerToDb(bb / aa), 6);
  return { ...unaligned, lagSamples: lag, polarity: ab < 0 ? -1 : 1, gainDb, alignedResidualDb };
}

/** What is left of a when b is moved back by `lag`, scaled by `gain` and subtracted from it. */
export function subtract(pairs: ChannelPair[], lag = 0, gain = 1): Float32Array<ArrayBuffer>[] {
  return pairs.map(([a, b]) => {
    const left = new Float32Array(a.length);
    for (let i = 0; i < Math.min(a.length, a.length - lag); i++) {
      left[i] = a[i]! - (i + lag < 0 ? 0 : gain * b[i + lag]!);
    }
    return left;
  });
}

/** A difference between two sounds, as a phrase about the second: `3 dB louder`. */
export interface SoundChange {
  aspect: string;
  phrase: string;
}

/** The sign, lag and level of b against a, where they explain most of the residual. */
export function describeAlignment(test: NullTest): SoundChange[] {
  const { residualDb, alignedResidualDb, lagSamples: lag, polarity, gainDb } = test;
  if (residualDb === null || alignedResidualDb === null || lag === null || gainDb === null)
    return [];
  if (alignedResidualDb > Math.min(residualDb, 0) - 10) return [];
  const samples = `${Math.abs(lag)} sample${Math.abs(lag) > 1 ? 's' : ''}`;
  const level = `${Number(Math.abs(gainDb).toPrecision(3))} dB ${gainDb > 0 ? 'louder' : 'quieter'}`;
  return [
    polarity === -1 && { aspect: 'polarity', phrase: 'inverted in polarity' },
    lag !== 0 && { aspect: 'lag', phrase: `${samples} ${lag > 0 ? 'later' : 'earlier'}` },
    Math.abs(gainDb) >= leastGainDb && { aspect: 'loudness', phrase: level },
  ].filter((change) => change !== false);
}

/** `a residual 53 dB down`. */
const sayResidual = (db: number): string =>
  `a residual ${Math.abs(db)} dB ${db <= 0 ? 'down' : 'up'}`;

/** A null test as a phrase about b: `different from 1.31 s on, with a residual 53 dB down`. */
export function describeNullTest(test: NullTest): string {
  const { identical, residualDb, alignedResidualDb, firstDifferenceMs } = test;
  if (identical) return 'identical, sample for sample';
  if (residualDb === null) return 'no longer silent';
  if (residualDb <= roundingDb) return `the same but for rounding, with ${sayResidual(residualDb)}`;
  const alignment = describeAlignment(test).map(({ phrase }) => phrase);
  if (alignment.length === 0) {
    const from = firstDifferenceMs! >= 1 ? ` from ${sayTime(firstDifferenceMs!)} on` : '';
    return `different${from}, with ${sayResidual(residualDb)}`;
  }
  const rest =
    alignedResidualDb! <= roundingDb
      ? 'and otherwise the same'
      : `or ${Math.abs(alignedResidualDb!)} dB down once aligned`;
  return `${sayList(alignment)}, with ${sayResidual(residualDb)}, ${rest}`;
}
