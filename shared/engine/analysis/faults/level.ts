import type { Issue } from '../../../contract/tools/report';
import {
  type Audio,
  addScaled,
  distinctChannels,
  framesOf,
  fromDb,
  meanOf,
  median,
  peakOfAll,
  rmsOf,
  round,
  silenceDb,
  toDb,
} from '../audio';
import { hann } from '../fft';
import { countReaching } from '../spectrum';
import { sayTime, signed } from '../words';

/** An oscillator at unit gain overshoots by a rounding error, which is no clipping. */
export const clippingLevel = 1.001;

/** The samples beyond full scale, in every channel; null if there are none. */
export function findClipping(audio: Audio) {
  const peak = peakOfAll(audio);
  if (peak < clippingLevel) return null;
  const firsts = audio.channels.map((it) => it.findIndex((x) => Math.abs(x) >= clippingLevel));
  const atMs = (1000 * Math.min(...firsts.filter((at) => at >= 0))) / audio.sampleRate;
  return { peak, atMs, count: countReaching(audio, clippingLevel) };
}

/** Those samples as an issue, which is severe where they are over 1% of all. */
export function clipping(audio: Audio): Issue | null {
  const found = findClipping(audio);
  if (!found) return null;
  const { peak, atMs, count } = found;
  const share = count / framesOf(audio) / audio.channels.length;
  const percent = share < 0.001 ? 'under 0.1' : round(100 * share, 1);
  return {
    kind: 'clipping',
    severity: share > 0.01 ? 'severe' : 'warning',
    message: `It peaks at ${signed(toDb(peak), peak < 1.02 ? 2 : 1)} dBFS, with ${percent}% of the samples beyond full scale.`,
    hint: `Scale the output by ${Number((0.85 / peak).toPrecision(2))}, or end with co.limiter_1176_R4_mono or ma.tanh. Voices and :> add up.`,
    atMs: round(atMs),
  };
}

/** A wave that passes full scale only between its samples, where a converter or an encoder clips it. */
export function truePeak(peakDb: number): Issue | null {
  // The interpolation itself is good to about 0.1 dB.
  if (peakDb < 0.2) return null;
  return {
    kind: 'true_peak',
    severity: peakDb < 1 ? 'info' : 'warning',
    message: `No sample clips, but between them the wave reaches ${signed(peakDb, 1)} dBTP.`,
    hint: `Scale the output by ${Number(fromDb(-1 - peakDb).toPrecision(2))}, for a true peak of -1 dB: converters and MP3 encoders clip what lies over 0.`,
  };
}

const dcWindowS = 0.25;
/** Windows overlap by half, so this many in a row last about 0.6 s: longer than a kick's thump. */
const dcWindows = 4;
const dcLeast = 0.01;

function isSteady(means: number[]): boolean {
  const steps = means.slice(1).map((mean, index) => Math.abs(mean - means[index]!));
  return median(steps) < 0.12 * Math.abs(meanOf(means));
}

function windowedMean(samples: Float32Array, start: number, window: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < window.length; i++) sum += window[i]! * samples[start + i]!;
  return (2 * sum) / window.length;
}

/** The offset that a channel keeps up for longest, with its first sample. */
function lastingOffset(samples: Float32Array, sampleRate: number) {
  const window = hann(Math.min(samples.length, Math.round(dcWindowS * sampleRate)));
  const hop = Math.ceil(window.length / 2);
  const means: number[] = [];
  for (let start = 0; start + window.length <= samples.length; start += hop) {
    means.push(windowedMean(samples, start, window));
  }
  const needed = Math.min(dcWindows, means.length);
  let longest = { offset: 0, at: 0, count: needed - 1 };
  for (let from = 0, to = 0; from < means.length; from = to = Math.max(to, from + 1)) {
    const sign = Math.sign(means[from]!);
    while (to < means.length && sign * means[to]! > dcLeast) to++;
    const count = to - from;
    if (count <= longest.count) continue;
    const offset = meanOf(means, from, to);
    // Pink noise wanders to one side for as long, but not far, and it never holds still.
    const isLarge = Math.abs(offset) > 0.35 * rmsOf(samples, from * hop, (to + 1) * hop);
    if (isLarge || isSteady(means.slice(from, to))) longest = { offset, at: from * hop, count };
  }
  return longest;
}

/** An offset that lasts longer than a low note could explain. */
export function dcOffset(audio: Audio): Issue | null {
  const { sampleRate } = audio;
  if (framesOf(audio) < 0.2 * sampleRate) return null;
  const { offset, at } = distinctChannels(audio)
    .map((channel) => lastingOffset(channel, sampleRate))
    .reduce((a, b) => (Math.abs(b.offset) > Math.abs(a.offset) ? b : a));
  if (offset === 0) return null;
  const atMs = round((1000 * at) / sampleRate);
  // Faust's own sawtooth leans this much at high pitches, which is worth knowing but no fault.
  const level = peakOfAll(audio);
  const slight = Math.abs(offset) < Math.min(0.03, 0.07 * level);
  return {
    kind: 'dc_offset',
    severity: slight ? 'info' : 'warning',
    message: `It sits ${signed(offset, 3)} off centre (${round(toDb(Math.abs(offset)))} dBFS of DC)${atMs > 0 ? ` from about ${sayTime(atMs)}` : ''}.`,
    hint: 'End with fi.dcblocker. The usual sources are a 0-to-1 oscillator such as os.lf_sawpos, an uneven pulse, abs and lopsided distortion.',
    atMs,
  };
}

/** The RMS without the offset: nobody hears an offset, whether it cancels or not. */
function acRms(samples: Float32Array): number {
  return Math.sqrt(Math.max(0, rmsOf(samples) ** 2 - meanOf(samples) ** 2));
}

/** Channels that lose 14 dB or more when they are summed. */
export function phaseCancellation(audio: Audio): Issue | null {
  const { channels } = audio;
  if (distinctChannels(audio).length < 2) return null;
  const sum = new Float32Array(channels[0]!.length);
  for (const channel of channels) addScaled(sum, channel, 1);
  const loudest = Math.max(...channels.map(acRms));
  const lossDb = -toDb(acRms(sum) / 2 / loudest);
  if (toDb(loudest) <= silenceDb || lossDb < 14) return null;
  return {
    kind: 'phase_cancellation',
    severity: 'warning',
    message: `The channels cancel in mono, where it ${lossDb > 60 ? 'is silent' : `loses ${round(lossDb)} dB`}.`,
    hint: 'One channel is the other inverted, or delayed by half a period. Remove the *(-1), or widen by detuning or filtering the sides differently.',
  };
}

/** A sound under −50 LUFS that has room to be louder. */
export function tooQuiet(loudnessLufs: number, peak: number): Issue | null {
  // A sparse tick is quiet by this measure, but has no room to be louder.
  if (loudnessLufs >= -50 || peak > 0.25) return null;
  const gainDb = Math.min(-20 - loudnessLufs, -3 - toDb(peak));
  return {
    kind: 'too_quiet',
    severity: 'info',
    message: `It is very quiet: ${round(loudnessLufs)} LUFS.`,
    hint: `Raise it with *(ba.db2linear(${round(gainDb)})), or look for a gain that is applied twice.`,
  };
}
