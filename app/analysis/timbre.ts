import { peakOf } from './audio';
import { centroidBin } from './features';
import { hann, nextPowerOfTwo, powerSpectrum } from './fft';

const MOST_FRAMES = 400;

/**
 * The centre of the magnitudes of the whole sound's mean spectrum, which follows its brightness.
 * Silences weigh nothing, and neither does what lies over 60 dB below the strongest bin.
 */
export function centroidHz(samples: Float32Array, sampleRate: number): number {
  const size = nextPowerOfTwo(sampleRate / 16);
  const hop = Math.max(size / 2, Math.ceil(samples.length / MOST_FRAMES));
  const total = new Float64Array(size / 2 + 1);
  const power = new Float64Array(total.length);
  // The frames stay inside the audio, whose cut ends would read as brightness.
  const window = hann(Math.min(size, samples.length));
  for (let start = 0; start + window.length <= samples.length; start += hop) {
    powerSpectrum(samples, start, window, size, power);
    for (let bin = 1; bin < total.length; bin++) total[bin]! += power[bin]!;
  }
  const least = peakOf(total) * 1e-6;
  const magnitudes = total.map((value) => (value > least ? Math.sqrt(value) : 0));
  return (centroidBin(magnitudes) * sampleRate) / size;
}
