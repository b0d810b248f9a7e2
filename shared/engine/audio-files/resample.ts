/** Consecutive frames of a sound, with an array for each channel. */
export type Block = Float32Array[];

/** Speex's best: flat to 20 kHz from 44.1 kHz, with errors under −110 dB. */
const quality = 10;
const stepFrames = 4096;

let loading: ReturnType<typeof loadSpeex> | undefined;
const loadSpeex = async () => (await import('@echogarden/speex-resampler-wasm/simd')).default();

/**
 * Converts a stream of blocks to another rate, with no delay and to the same length in time.
 */
export async function* resample(
  blocks: AsyncIterable<Block> | Iterable<Block>,
  { channels, from, to }: { channels: number; from: number; to: number },
): AsyncGenerator<Block> {
  const speex = await (loading ??= loadSpeex());
  const outFrames = Math.ceil((stepFrames * to) / from) + 1;
  const state = speex._speex_resampler_init(channels, from, to, quality, 0);
  // In words of four bytes: the two lengths, the input and the output.
  const lengths = speex._malloc(4 * (2 + stepFrames + outFrames)) / 4;
  const [input, output] = [lengths + 2, lengths + 2 + stepFrames];
  let [read, written] = [0, 0];

  const convert = (samples: Float32Array, channel: number) => {
    speex.HEAPF32.set(samples, input);
    speex.HEAPU32.set([samples.length, outFrames], lengths);
    const [inAt, outAt] = [4 * lengths, 4 * lengths + 4];
    speex._speex_resampler_process_float(state, channel, 4 * input, inAt, 4 * output, outAt);
    return speex.HEAPF32.slice(output, output + speex.HEAPU32[lengths + 1]!);
  };

  try {
    speex._speex_resampler_skip_zeros(state);
    for await (const block of blocks) {
      for (let at = 0; at < block[0]!.length; at += stepFrames) {
        const converted = block.map((all, i) => convert(all.subarray(at, at + stepFrames), i));
        written += converted[0]!.length;
        yield converted;
      }
      read += block[0]!.length;
    }
    // Silence pushes out what the filter still holds.
    const silence = Array.from({ length: channels }, () => new Float32Array(stepFrames));
    for (const frames = read && Math.max(1, Math.round((read * to) / from)); written < frames;) {
      const tail = silence.map((samples, i) => convert(samples, i).subarray(0, frames - written));
      written += tail[0]!.length;
      yield tail;
    }
  } finally {
    speex._free(4 * lengths);
    speex._speex_resampler_destroy(state);
  }
}
