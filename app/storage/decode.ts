import type { Decode } from './sounds';

/** The browser's own decoders and resampler. They run off the page's thread. */
export const decodeInBrowser: Decode = async (bytes, sampleRate) => {
  // Decoding takes the buffer away, and the caller may still want to store it.
  const audio = await new OfflineAudioContext(1, 1, sampleRate).decodeAudioData(
    bytes.slice().buffer,
  );
  const channels = Array.from({ length: audio.numberOfChannels }, (_, i) =>
    audio.getChannelData(i),
  );
  return { sampleRate, channels };
};
