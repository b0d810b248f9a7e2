// Sounds in closed form, which stand in for recordings. Each is a function of the time in seconds.

import { encodeWav } from '../../shared/engine/audio-files/wav';
import { lines, mix, noise, signal, times } from '../unit/analysis/signals';

const fall = (t60S) => (t) => 1000 ** (-t / t60S);

/** A sine that starts at `amplitude`, and is 60 dB down after `t60S`. */
export const mode = (hz, amplitude, t60S) => (t) =>
  amplitude * Math.sin(2 * Math.PI * hz * t) * fall(t60S)(t);

/** A wooden bar: three modes and the knock of the mallet. `hardness` raises the upper two. */
export const bar = (hz, hardness = 1) =>
  times(
    lines([0, 0], [0.002, 1]),
    mix(
      mode(hz, 0.5, 1.6),
      mode(3.99 * hz, 0.2 * hardness, 0.5),
      mode(9.7 * hz, 0.08 * hardness, 0.2),
      times(noise(0.05), fall(0.04)),
    ),
  );

/** A blown note that is let go after 1 s: eight harmonics, 20 cents of vibrato at 5.5 Hz, and breath. */
export function reed(hz) {
  const wave = (t) => {
    const cycles = hz * (t - (0.0116 / (2 * Math.PI * 5.5)) * Math.cos(2 * Math.PI * 5.5 * t));
    let sum = 0;
    for (let k = 1; k <= 8; k++) sum += (0.3 * Math.sin(2 * Math.PI * k * cycles + k * k)) / k;
    return sum;
  };
  return times(lines([0, 0], [0.05, 1], [1, 0.9], [1.12, 0]), mix(wave, noise(0.004)));
}

/** A sine that falls from 170 to 50 Hz. */
export const kick = (t) =>
  0.8 * Math.sin(2 * Math.PI * (50 * t + 120 * 0.03 * (1 - Math.exp(-t / 0.03)))) * fall(0.5)(t);

export const snare = () => mix(mode(190, 0.3, 0.15), times(noise(0.5), fall(0.3)));

/** A WAV of such a sound. */
export const record = (at, seconds = 1.2, sampleRate = 48_000) =>
  encodeWav([signal(seconds, at, sampleRate)], sampleRate);
