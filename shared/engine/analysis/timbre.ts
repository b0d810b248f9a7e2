import { meanOf, peakOf } from './audio';
import { centroidBin } from './features';
import { hann, nextPowerOfTwo, powerSpectrum } from './fft';

const mostFrames = 400;

/**
 * The centre of each frame's magnitudes, averaged by the frames' power: it follows brightness, and
 * silences weigh nothing. Neither does DC, or what lies over 60 dB below a frame's strongest bin.
 */
export function centroidHz(samples: Float32Array, sampleRate: number): number {
  const size = nextPowerOfTwo(sampleRate / 16);
  const hop = Math.max(size / 4, Math.ceil(samples.length / mostFrames));
  // The frames stay inside the audio, whose cut ends would read as brightness.
  const window = hann(Math.min(size, samples.length));
  const bins = new Float64Array(size / 2 + 1);
  let [moment, total] = [0, 0];
  for (let start = 0; start + window.length <= samples.length; start += hop) {
    powerSpectrum(samples, start, window, size, bins).fill(0, 0, 2);
    const [weight, least] = [meanOf(bins), 1e-6 * peakOf(bins)];
    for (let bin = 0; bin < bins.length; bin++) {
      bins[bin] = bins[bin]! > least ? Math.sqrt(bins[bin]!) : 0;
    }
    moment += weight * centroidBin(bins);
    total += weight;
  }
  return total > 0 ? (moment / total) * (sampleRate / size) : 0;
}
