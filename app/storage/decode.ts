import { undecodable } from '../../shared/engine/audio-files/formats';
import type { Bytes } from './disk';

/** The browser's own decoders and resampler, for formats such as AAC. `name` is for messages. */
export async function decodeInBrowser(bytes: Bytes, sampleRate: number, name: string) {
  // Decoding takes the buffer away, and the caller may still want to store it.
  const audio = await new OfflineAudioContext(1, 1, sampleRate)
    .decodeAudioData(bytes.slice().buffer)
    .catch(() => Promise.reject(undecodable(name)));
  const channels = Array.from({ length: audio.numberOfChannels }, (_, i) =>
    audio.getChannelData(i),
  );
  return { sampleRate, channels };
}
