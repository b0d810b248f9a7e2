export const rate = 48_000;

/** Samples of a function of the time in seconds. */
export const signal = (seconds, at, sampleRate = rate) =>
  new Float32Array(Math.round(seconds * sampleRate)).map((_, i) => at(i / sampleRate));

export const audioOf = (...channels) => ({ sampleRate: rate, channels });

export const sound = (seconds, at) => audioOf(signal(seconds, at));

export const sine =
  (hz, amplitude = 0.5, phase = 0) =>
  (t) =>
    amplitude * Math.sin(2 * Math.PI * hz * t + phase);

export const mix =
  (...parts) =>
  (t) =>
    parts.reduce((sum, part) => sum + part(t), 0);

export const harmonics = (hz, amplitudes) =>
  mix(...amplitudes.map((amplitude, k) => sine(hz * (k + 1), amplitude)));

export const sawOf = (hz, count, amplitude = 0.2) =>
  harmonics(
    hz,
    Array.from({ length: count }, (_, k) => amplitude / (k + 1)),
  );

export const naiveSaw = (hz) => (t) => ((hz * t) % 1) - 0.5;

export const naiveSquare = (hz) => (t) => ((hz * t) % 1 < 0.5 ? 0.5 : -0.5);

/** White noise from a linear congruential generator: each call gives the next sample. */
export function noise(amplitude = 0.5, seed = 1) {
  return () => amplitude * ((seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 31 - 1);
}

/** Straight lines through points of time and level. */
export const lines =
  (...points) =>
  (t) => {
    const next = points.findIndex(([time]) => time > t);
    if (next <= 0) return points.at(next)[1];
    const [[t0, a], [t1, b]] = [points[next - 1], points[next]];
    return a + ((b - a) * (t - t0)) / (t1 - t0);
  };

export const times = (a, b) => (t) => a(t) * b(t);
