import { powerToDb, round } from '../audio';
import { octaveCentresHz } from '../features';

const stepS = 0.002;
/** A tail this far under its octave's whole response, or under the strongest tail, is leakage. */
const faintestTail = 1e-6;
const faintestOctave = 1e-3;
/** A single echo is a step, and no slope. */
const leastFit = 0.85;
const butterworthQ = [0.5412, 1.3066];

function filter(samples: Float64Array, cycles: number, q: number, pass: 'low' | 'high'): void {
  const [cos, alpha] = [Math.cos(2 * Math.PI * cycles), Math.sin(2 * Math.PI * cycles) / (2 * q)];
  const b1 = (pass === 'low' ? 1 - cos : -1 - cos) / (1 + alpha);
  const [b0, a1, a2] = [Math.abs(b1) / 2, (-2 * cos) / (1 + alpha), (1 - alpha) / (1 + alpha)];
  let s1 = 0;
  let s2 = 0;
  for (let i = 0; i < samples.length; i++) {
    // The offset keeps the state from the slow, denormal numbers.
    const x = samples[i]! + 1e-30;
    const y = b0 * x + s1;
    s1 = b1 * x - a1 * y + s2;
    s2 = b0 * x - a2 * y;
    samples[i] = y;
  }
}

/** Schroeder's curve: the energy that is still to come in an octave, step by step. */
function remainingEnergy(channels: Float32Array[], sampleRate: number, hz: number, step: number) {
  const energy = new Float64Array(Math.ceil(channels[0]!.length / step));
  for (const channel of channels) {
    const band = new Float64Array(channel);
    for (const q of butterworthQ) {
      filter(band, hz / Math.SQRT2 / sampleRate, q, 'high');
      filter(band, (hz * Math.SQRT2) / sampleRate, q, 'low');
    }
    for (let i = 0; i < band.length; i++) energy[(i / step) | 0]! += band[i]! * band[i]!;
  }
  for (let i = energy.length - 2; i >= 0; i--) energy[i]! += energy[i + 1]!;
  return energy;
}

/** The steps in which a curve would fall 60 dB, by a line through it from −5 to −35 dB. */
function stepsToFall(energy: Float64Array): number | null {
  const levels = energy.map((it) => powerToDb(it / energy[0]!));
  const [from, to] = [levels.findIndex((db) => db <= -5), levels.findIndex((db) => db <= -35)];
  if (from < 0 || to - from < 4) return null;
  const fitted = levels.subarray(from, to);
  const mean = fitted.reduce((sum, db) => sum + db) / fitted.length;
  let [xy, xx, yy] = [0, 0, 0];
  fitted.forEach((db, i) => {
    const [x, y] = [i - (fitted.length - 1) / 2, db - mean];
    xy += x * y;
    xx += x * x;
    yy += y * y;
  });
  return (xy * xy) / (xx * yy) > leastFit ? (-60 * xx) / xy : null;
}

/** The reverb time (T30) of each octave that has a tail, from impulse responses that start at once. */
export function reverbTimes(
  channels: Float32Array[],
  sampleRate: number,
  octavesHz = octaveCentresHz,
) {
  const step = Math.round(stepS * sampleRate);
  const tails = octavesHz
    .filter((hz) => hz < 0.3 * sampleRate)
    .map((hz) => {
      const energy = remainingEnergy(channels, sampleRate, hz, step);
      // The dry sound, and the octave filter's own ringing, are no part of the tail.
      const tail = energy.subarray(Math.ceil(Math.max(0.01, 4 / hz) / stepS));
      const left = tail[0] ?? 0;
      return { hz, tail, density: left > faintestTail * energy[0]! ? left / hz : 0 };
    });
  const strongest = Math.max(...tails.map(({ density }) => density));
  return tails.flatMap(({ hz, tail, density }) => {
    const steps = density > faintestOctave * strongest ? stepsToFall(tail) : null;
    const rt60S = ((steps ?? 0) * step) / sampleRate;
    return rt60S > Math.max(0.05, 10 / hz) ? { hz, rt60S: round(rt60S, 2) } : [];
  });
}
