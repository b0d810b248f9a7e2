// Long stereo audio, held in chunks so that silence costs nothing and mono half.
import { peakOf } from '../../analysis/audio';
import type { Gains } from '../mix';
import { findLastSorted } from '../timing';

export const songSampleRate = 48_000;
export const chunkFrames = 65_536;

export type Stereo = [left: Float32Array<ArrayBuffer>, right: Float32Array<ArrayBuffer>];

/** One channel for both sides, two, or null for silence. */
export type Chunk = Float32Array<ArrayBuffer>[] | null;

/** It is never changed, and is silent outside its frames. */
export interface SongAudio {
  frames: number;
  chunks: Chunk[];
}

/** The kicks under which a track dips. */
export interface Duck {
  /** The share of the amplitude that is taken away. */
  amount: number;
  /** Rising. */
  kicks: number[];
  releaseFrames: number;
}

/** What reaches a fader: a track or a bus after its effects, and its ducking. */
export interface StripAudio {
  audio: SongAudio;
  duck: Duck | null;
}

export const silentAudio: SongAudio = { frames: 0, chunks: [] };

export const createStereo = (frames: number): Stereo => [
  new Float32Array(frames),
  new Float32Array(frames),
];

/** A copy of some samples as a chunk. What stays under −140 dB is silence. */
export function toChunk([left, right]: Stereo): Chunk {
  const isSilent = (samples: Float32Array) =>
    peakOf(samples, 0, 256) <= 1e-7 && peakOf(samples) <= 1e-7;
  let same = 0;
  while (same < left.length && left[same] === right[same]) same++;
  const channels = same === left.length ? [left] : [left, right];
  return channels.every(isSilent) ? null : channels.map((samples) => samples.slice());
}

/** Views of two long channels as chunks. */
export const viewAsChunks = (channels: Stereo): SongAudio => ({
  frames: channels[0].length,
  chunks: Array.from({ length: Math.ceil(channels[0].length / chunkFrames) }, (_, at) =>
    channels.map((samples) => samples.subarray(at * chunkFrames, (at + 1) * chunkFrames)),
  ),
});

export const listBuffers = ({ chunks }: SongAudio): ArrayBuffer[] => [
  ...new Set(chunks.flatMap((chunk) => chunk?.map(({ buffer }) => buffer) ?? [])),
];

/** Gives `visit` each stretch of one side's samples from `from` on, with its place among `count`. */
function visitSamples(
  { frames, chunks }: SongAudio,
  from: number,
  count: number,
  visit: (side: 0 | 1, samples: Float32Array, at: number) => void,
): void {
  for (let frame = Math.max(0, from), end = Math.min(frames, from + count); frame < end;) {
    const [chunk, start] = [chunks[Math.floor(frame / chunkFrames)], frame % chunkFrames];
    const length = Math.min(end - frame, chunkFrames - start);
    for (const side of chunk ? ([0, 1] as const) : [])
      visit(side, (chunk![side] ?? chunk![0]!).subarray(start, start + length), frame - from);
    frame += length;
  }
}

/** Fills two channels with the audio from a frame on. */
export function readAudio(audio: SongAudio, from: number, into: Stereo): void {
  for (const samples of into) samples.fill(0);
  visitSamples(audio, from, into[0].length, (side, samples, at) => into[side].set(samples, at));
}

/** A dip starts this long before its kick, so that the kick's attack is clear. */
const duckAttack = 0.005 * songSampleRate;

/** Each frame is dipped by the kick that dips it most, which is the last before it or the next. */
function applyDuck({ amount, kicks, releaseFrames }: Duck, from: number, [left, right]: Stereo) {
  const end = from + left.length;
  for (
    let at = Math.max(
      0,
      findLastSorted(kicks, (kick) => kick <= from),
    );
    at < kicks.length;
    at++
  ) {
    const kick = kicks[at]!;
    if (kick - duckAttack >= end) return;
    // Two dips meet where they are equally far along.
    const meeting = (a = -Infinity, b = Infinity) =>
      Math.ceil((a * duckAttack + b * releaseFrames) / (duckAttack + releaseFrames));
    const first = Math.max(from, kick - duckAttack, meeting(kicks[at - 1], kick));
    const last = Math.min(end, kick + releaseFrames, meeting(kick, kicks[at + 1]));
    const perFrame = 1 / releaseFrames;
    for (let frame = first; frame < last; frame++) {
      const away = frame < kick ? (kick - frame) / duckAttack : (frame - kick) * perFrame;
      const gain = 1 - amount * (1 - away * away * (3 - 2 * away));
      left[frame - from]! *= gain;
      right[frame - from]! *= gain;
    }
  }
}

/** Fills two channels with a track or a bus from a frame on: ducked, before its fader and pan. */
export function readStrip({ audio, duck }: StripAudio, from: number, into: Stereo): void {
  readAudio(audio, from, into);
  if (duck) applyDuck(duck, from, into);
}

function addScaled(into: Float32Array, at: number, samples: Float32Array, gain: number): void {
  for (let i = 0; i < samples.length; i++) into[at + i]! += samples[i]! * gain;
}

/** Strips with their gains. */
export type Mix = { strip: StripAudio; gains: Gains }[];

/** The sum of some strips, for this many frames. */
export function readMix(mix: Mix, from: number, frames: number): Stereo {
  const sum = createStereo(frames);
  let ducked: Stereo | undefined;
  for (const { strip, gains } of mix) {
    const add = (side: 0 | 1, samples: Float32Array, at = 0) =>
      addScaled(sum[side], at, samples, gains[side]);
    if (strip.duck) {
      readStrip(strip, from, (ducked ??= createStereo(frames)));
      add(0, ducked[0]);
      add(1, ducked[1]);
    } else visitSamples(strip.audio, from, frames, add);
  }
  return sum;
}

/** Gives back samples' memory now. An idle worker would not collect it for a long while. */
export function freeAudio(audio: SongAudio): void {
  for (const buffer of listBuffers(audio))
    (buffer as { transfer?: (bytes: number) => unknown }).transfer?.(0);
}
