import wavefile from 'wavefile';

/** Reads a WAV with another library than the one that wrote it. */
export function readWav(bytes: Uint8Array) {
  const file = new wavefile.WaveFile(bytes);
  const samples = file.getSamples(false, Float32Array);
  const channels: Float32Array[] = file.fmt.numChannels === 1 ? [samples] : samples;
  return { bitDepth: file.bitDepth, sampleRate: file.fmt.sampleRate, channels };
}
