/** Samples with their rate. Every channel has the same length. */
export interface Audio {
  sampleRate: number;
  channels: readonly Float32Array[];
}

/** The lowest level that is reported, unless a measurement has its own floor. */
export const floorDb = -200;

/** Audio that stays at or under this level is silent. */
export const silenceDb = -90;

/** An amplitude in decibels, down to `floorDb`. */
export const toDb = (amplitude: number): number =>
  amplitude > 0 ? Math.max(floorDb, 20 * Math.log10(amplitude)) : floorDb;

export const powerToDb = (power: number): number => toDb(Math.sqrt(power));

export const fromDb = (db: number): number => 10 ** (db / 20);

/** Never gives −0, which would not survive JSON. */
export function round(value: number, decimals = 0): number {
  const scale = 10 ** decimals;
  return Math.round(value * scale) / scale + 0;
}

export const clamp = (value: number, low: number, high: number): number =>
  Math.min(high, Math.max(low, value));

/** The length in frames. */
export const framesOf = (audio: Audio): number => audio.channels[0]?.length ?? 0;

/** The middle value, or the upper of the two; 0 for none. */
export function median(values: ArrayLike<number>): number {
  return Float64Array.from(values).sort()[values.length >> 1] ?? 0;
}

/** The largest magnitude in a range, which may run past either end. */
export function peakOf(samples: ArrayLike<number>, from = 0, to = samples.length): number {
  const [start, end] = [Math.max(0, from), Math.min(to, samples.length)];
  if (samples instanceof Float32Array) return peakOfSamples(samples, start, end);
  let peak = 0;
  for (let i = start; i < end; i++) {
    const size = Math.abs(samples[i]!);
    if (size > peak) peak = size;
  }
  return peak;
}

/** A loop that sees only one type of array runs several times faster, and samples are the long ones. */
function peakOfSamples(samples: Float32Array, start: number, end: number): number {
  let peak = 0;
  for (let i = start; i < end; i++) {
    const size = Math.abs(samples[i]!);
    if (size > peak) peak = size;
  }
  return peak;
}

/** Whether every sample of a range is 0, which spares a transform. */
export function isZero(samples: Float32Array, from: number, to: number): boolean {
  const end = Math.min(to, samples.length);
  for (let i = Math.max(0, from); i < end; i++) if (samples[i] !== 0) return false;
  return true;
}

export function meanOf(samples: ArrayLike<number>, from = 0, to = samples.length): number {
  const [start, end] = [Math.max(0, from), Math.min(to, samples.length)];
  let sum = 0;
  for (let i = start; i < end; i++) sum += samples[i]!;
  return end > start ? sum / (end - start) : 0;
}

export function rmsOf(samples: Float32Array, from = 0, to = samples.length): number {
  const [start, end] = [Math.max(0, from), Math.min(to, samples.length)];
  let sum = 0;
  for (let i = start; i < end; i++) sum += samples[i]! * samples[i]!;
  return end > start ? Math.sqrt(sum / (end - start)) : 0;
}

/** The index of the first of the highest values in a range. */
export function indexOfMax(values: ArrayLike<number>, from = 0, to = values.length): number {
  let best = from;
  for (let i = from + 1; i < to; i++) if (values[i]! > values[best]!) best = i;
  return best;
}

/** The largest magnitude in any channel, between two frames. */
export const peakOfAll = ({ channels }: Audio, from?: number, to?: number): number =>
  peakOf(channels.map((channel) => peakOf(channel, from, to)));

/** The peak and the RMS over every channel. NaN and infinity count as 0. */
export function measureLevels(audio: Audio): { peakDbFS: number; rmsDbFS: number } {
  const { channels } = withoutNonFinite(audio);
  return {
    peakDbFS: round(toDb(peakOf(channels.map((channel) => peakOf(channel)))), 2),
    rmsDbFS: round(powerToDb(meanOf(channels.map((channel) => rmsOf(channel) ** 2))), 2),
  };
}

/** The first frame that holds NaN or infinity in any channel, or null. */
export function firstNonFinite({ channels }: Audio): number | null {
  let first = Infinity;
  for (const channel of channels) first = Math.min(first, findNonFinite(channel));
  return first === Infinity ? null : first;
}

function findNonFinite({ buffer, byteOffset, length }: Float32Array): number {
  const bits = new Int32Array(buffer, byteOffset, length);
  const exponent = 0x7f80_0000;
  for (let i = 0; i < length; i++) if ((bits[i]! & exponent) === exponent) return i;
  return Infinity;
}

/** The audio with 0 for each NaN and infinity; itself, where it has none. */
export function withoutNonFinite(audio: Audio): Audio {
  if (firstNonFinite(audio) === null) return audio;
  const channels = audio.channels.map((channel) =>
    channel.map((sample) => (Number.isFinite(sample) ? sample : 0)),
  );
  return { sampleRate: audio.sampleRate, channels };
}

/** A view of a range of frames, which shares their memory. */
export function sliceAudio(audio: Audio, from: number, to?: number): Audio {
  const channels = audio.channels.map((channel) => channel.subarray(Math.max(0, from), to));
  return { sampleRate: audio.sampleRate, channels };
}

/** A copy, cut or padded to a length. Unlike a view, it takes no more than itself to another thread. */
export const copyToLength = ({ sampleRate, channels }: Audio, frames: number): Audio => ({
  sampleRate,
  channels: channels.map((channel) => {
    const copy = new Float32Array(frames);
    copy.set(channel.subarray(0, frames));
    return copy;
  }),
});

export function sameSamples(a: Float32Array, b: Float32Array): boolean {
  if (a !== b) for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

/** The channels without their copies, so that mono on two speakers is measured once. */
export function distinctChannels({ channels }: Audio): Float32Array[] {
  return channels.filter(
    (channel, index) => channels.findIndex((other) => sameSamples(other, channel)) === index,
  );
}

/** Adds samples, times a gain, to as many others, and gives those. */
export function addScaled(sums: Float32Array, samples: Float32Array, gain: number): Float32Array {
  for (let i = 0; i < sums.length; i++) sums[i]! += gain * samples[i]!;
  return sums;
}

export interface Mono {
  samples: Float32Array;
  /** The mean of the channels is over 20 dB below the loudest, so `samples` is the loudest. */
  cancels: boolean;
}

/** What a reply says when `mixToMono` found that the channels cancel. */
export const cancelsWarning = 'The channels cancel in mono, so this reads the loudest channel.';

/** The one channel in which pitch, spectra and envelopes are measured. */
export function mixToMono(audio: Audio): Mono {
  const { channels } = audio;
  const distinct = distinctChannels(audio);
  if (distinct.length <= 1) return { samples: distinct[0] ?? new Float32Array(), cancels: false };
  const mean = new Float32Array(framesOf(audio));
  for (const channel of channels) addScaled(mean, channel, 1 / channels.length);
  const levels = channels.map((channel) => rmsOf(channel));
  const loudest = indexOfMax(levels);
  const cancels = rmsOf(mean) < 0.1 * levels[loudest]!;
  return { samples: cancels ? channels[loudest]! : mean, cancels };
}
