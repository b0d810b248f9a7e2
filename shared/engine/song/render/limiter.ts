// Brings audio to a loudness, and holds its true peak under a ceiling with a look-ahead limiter.
import { fromDb, meanOf, peakOf, toDb } from '../../analysis/audio';
import { crestBetween, gatedLoudness, weightedPowers } from '../../analysis/loudness';
import { songSampleRate, type Stereo } from './audio';

/** A little under −1 dBTP, since meters differ by a tenth of a decibel or so. */
export const ceilingDb = -1.2;
const ceiling = fromDb(ceilingDb);

/** The gain is worked out for each millisecond, and is a straight line in between. */
const blockFrames = songSampleRate / 1000;
const blocksInStep = 100;
const attackPerBlock = fromDb(1);
/** The hold outlasts half a cycle of the lowest bass, which a moving gain would distort. */
const holdBlocks = 15;
const releasePerBlock = 1 - Math.exp(-1 / 60);
/** The most gain that is added to make up for what the limiter takes. */
const mostMakeUpDb = 12;
const mostGainDb = 60;

/** The gain at the start of each block, and at the end of the last, with which no peak passes the ceiling. */
function limitGains(peaks: Float32Array, gain: number): Float32Array {
  const gains = new Float32Array(peaks.length + 1);
  for (let at = peaks.length, next = gain; at >= 0; at--) {
    const peak = Math.max(peaks[at] ?? 0, peaks[at - 1] ?? 0);
    gains[at] = next = Math.min(gain, ceiling / peak, next * attackPerBlock);
  }
  for (let at = 1, held = 0; at < gains.length; at++) {
    const before = gains[at - 1]!;
    // A peak that is nearly as high as the last renews the hold.
    held = gains[at]! < Math.min(Math.fround(gain), before * 1.05) ? 0 : held + 1;
    const released = held > holdBlocks ? before + (gain - before) * releasePerBlock : before;
    gains[at] = Math.min(gains[at]!, released);
  }
  return gains;
}

/** The true peak of each block that could reach the ceiling at this gain; the sample peak of the others. */
function findPeaks(channels: Stereo, gain: number): Float32Array {
  const peaks = new Float32Array(Math.ceil(channels[0].length / blockFrames));
  // Nothing in the audio band rises to the ceiling from between two samples under half of it.
  const floor = ceiling / gain / 2;
  for (const samples of channels) {
    for (let at = 0; at < peaks.length; at++) {
      const [from, to] = [at * blockFrames, (at + 1) * blockFrames];
      const peak = peakOf(samples, from, to + 1);
      const crest = peak > floor ? crestBetween(samples, from, to, Math.max(floor, peak / 2)) : 0;
      peaks[at] = Math.max(peaks[at]!, peak, crest);
    }
  }
  return peaks;
}

/**
 * Levels the samples in place, and gives their loudness before and the most that the limiter took. The
 * search for the gain works on the power of each block, so the samples are scaled only once.
 */
export function levelAndLimit(channels: Stereo, targetLufs: number) {
  const [left, right] = channels.map((it) => weightedPowers(it, songSampleRate, blockFrames));
  const powers = left!.map((power, at) => power + right![at]!);
  const loudnessWith = (gains: (block: number) => number) => {
    const scaled = powers.map((power, at) => power * gains(at) ** 2);
    const steps = Array.from({ length: Math.floor(powers.length / blocksInStep) }, (_, step) =>
      meanOf(scaled, step * blocksInStep, (step + 1) * blocksInStep),
    );
    return gatedLoudness(steps);
  };
  const inputLufs = loudnessWith(() => 1);
  const plainDb = Math.min(mostGainDb, targetLufs - inputLufs);

  let [gainDb, checkedDb] = [plainDb, -Infinity];
  let [peaks, gains]: Float32Array[] = [];
  for (let round = 0, last = { gainDb: NaN, missDb: NaN }; round < 12; round++) {
    if (gainDb > checkedDb) peaks = findPeaks(channels, fromDb((checkedDb = gainDb + 1.5)));
    const tried = (gains = limitGains(peaks!, fromDb(gainDb)));
    const missDb = targetLufs - loudnessWith((at) => (tried[at]! + tried[at + 1]!) / 2);
    const slope = Math.max(0.1, (last.missDb - missDb) / (gainDb - last.gainDb) || 1);
    const next = Math.min(gainDb + missDb / slope, plainDb + mostMakeUpDb, mostGainDb);
    if (Math.abs(missDb) < 0.02 || next === gainDb) break;
    [last, gainDb] = [{ gainDb, missDb }, next];
  }

  for (const samples of channels) {
    for (let at = 0; at < peaks!.length; at++) {
      const [from, gain] = [at * blockFrames, gains![at]!];
      const slope = (gains![at + 1]! - gain) / blockFrames;
      const count = Math.min(blockFrames, samples.length - from);
      for (let i = 0; i < count; i++) samples[from + i]! *= gain + slope * i;
    }
  }
  return { inputLufs, limitingDb: Math.max(0, gainDb + toDb(peakOf(peaks!)) - ceilingDb) };
}
