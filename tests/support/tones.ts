export const hzOf = (note: number) => 440 * 2 ** ((note - 69) / 12);

/** The amplitude of the sine at one frequency, by a Hann-windowed Fourier sum. */
export function amplitudeAt(samples: Float32Array, hz: number, sampleRate = 48_000): number {
  let [real, imaginary] = [0, 0];
  samples.forEach((x, i) => {
    const windowed = x * (1 - Math.cos((2 * Math.PI * i) / samples.length));
    real += windowed * Math.cos((2 * Math.PI * hz * i) / sampleRate);
    imaginary += windowed * Math.sin((2 * Math.PI * hz * i) / sampleRate);
  });
  return (2 * Math.hypot(real, imaginary)) / samples.length;
}
