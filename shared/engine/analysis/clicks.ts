import { type Audio, distinctChannels, peakOf, rmsOf } from './audio';
import { convolve, correlateLags } from './simd/short-filters';

export interface Click {
  atMs: number;
  /** The height of the jump, where full scale is 1. */
  size: number;
}

const predictorOrder = 12;
const blockFrames = 16;
/** The edges of any audible saw or square recur within this time, so none of them is a click. */
const contextS = 0.055;
/** A click's own ringing is left out of its context. */
const ringingS = 0.002;
const timesContext = 4;
const smallest = 0.003;
const smallestShareOfLevel = 0.05;

/**
 * Discontinuities that the signal around them does not predict, in time order. Linear prediction
 * removes the tones; what is left must be far larger than everything near it, which noise and the edges of
 * a waveform never do. The samples must be finite.
 */
export function findClicks(audio: Audio): Click[] {
  const found = distinctChannels(audio).flatMap((channel) => clicksIn(channel, audio.sampleRate));
  const clicks: Click[] = [];
  for (const click of found.sort((a, b) => a.atMs - b.atMs)) {
    const last = clicks.at(-1);
    if (last && click.atMs - last.atMs < 5) last.size = Math.max(last.size, click.size);
    else clicks.push(click);
  }
  return clicks;
}

function clicksIn(samples: Float32Array, sampleRate: number): Click[] {
  const context = Math.ceil((contextS * sampleRate) / blockFrames);
  const ringing = Math.max(2, Math.ceil((ringingS * sampleRate) / blockFrames));
  // What one linear predictor, fitted to the whole signal, fails to predict at each sample.
  const errors = convolve(samples, errorFilter(samples)).fill(0, 0, predictorOrder);
  const peaks = new Float32Array(Math.ceil(samples.length / blockFrames));
  for (let block = 0; block < peaks.length; block++) {
    peaks[block] = peakOf(errors, block * blockFrames, (block + 1) * blockFrames);
  }

  const standsAlone = (block: number) => {
    const peak = peaks[block]!;
    for (let distance = 1; distance <= context; distance++) {
      const most = distance <= ringing ? peak : peak / timesContext;
      if ((peaks[block - distance] ?? 0) > most || (peaks[block + distance] ?? 0) > most) {
        return false;
      }
    }
    return true;
  };

  const clicks: Click[] = [];
  // How the audio begins is no click, and neither is an edge with too little around it to judge by.
  for (let block = ringing; block < peaks.length; block++) {
    const judgeable = block >= context || block + context < peaks.length;
    if (peaks[block]! < smallest || !judgeable || !standsAlone(block)) continue;
    let at = (block - 1) * blockFrames;
    while (Math.abs(errors[at]!) < peaks[block]! / 2) at++;
    const size = Math.min(peaks[block]!, sharpestBend(samples, at));
    const level = peakOf(samples, at - context * blockFrames, at + context * blockFrames);
    if (size < Math.max(smallest, smallestShareOfLevel * level)) continue;
    if (!isStrike(samples, at, sampleRate)) clicks.push({ atMs: (1000 * at) / sampleRate, size });
  }
  return clicks;
}

/** The largest second difference near a sample: the height of a step, but little for a fast fade. */
function sharpestBend(samples: Float32Array, at: number): number {
  let sharpest = 0;
  for (let i = Math.max(2, at - blockFrames); i < Math.min(samples.length, at + blockFrames); i++) {
    sharpest = Math.max(sharpest, Math.abs(samples[i]! - 2 * samples[i - 1]! + samples[i - 2]!));
  }
  return sharpest;
}

/** Whether the level leaps here and then falls away, as at the onset of a drum or a bell. */
function isStrike(samples: Float32Array, at: number, sampleRate: number): boolean {
  const span = Math.round(0.03 * sampleRate);
  const struck = rmsOf(samples, at, at + span);
  if (struck < 1.3 * rmsOf(samples, at - span, at)) return false;
  const end = Math.min(samples.length - span, at + 0.6 * sampleRate);
  for (let later = at + span; later <= end; later += span) {
    if (rmsOf(samples, later, later + span) < 0.85 * struck) return true;
  }
  // Where the audio ends too soon to show a decay, the onset counts as a strike.
  return samples.length - at < 0.25 * sampleRate;
}

/** The Levinson-Durbin recursion, over a faint noise floor that keeps it stable on pure tones. */
function errorFilter(samples: Float32Array): Float64Array {
  const correlation = correlateLags(samples, predictorOrder);
  let filter = new Float64Array(predictorOrder + 1);
  filter[0] = 1;
  let error = correlation[0]! * (1 + 1e-6);
  for (let order = 1; order <= predictorOrder && error > 0; order++) {
    let sum = 0;
    for (let lag = 0; lag < order; lag++) sum += filter[lag]! * correlation[order - lag]!;
    const reflection = -sum / error;
    filter = filter.map((value, lag, old) => value + reflection * (old[order - lag] ?? 0));
    error *= 1 - reflection * reflection;
  }
  return filter;
}
