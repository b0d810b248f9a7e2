/** The latest stretch of what is playing. */
export interface Capture {
  sampleRate: number;
  channels: Float32Array[];
  /** How many frames have played up to its last one, which places it in the stream. */
  end: number;
}

/** One channel of it. */
export interface Trace extends Omit<Capture, 'channels'> {
  samples: Float32Array;
}

/** A channel by its index, or the mean of all. What is not finite is drawn as silence. */
export function selectTrace({ channels, ...place }: Capture, channel: number | 'mix'): Trace {
  const chosen = channel === 'mix' ? channels : [channels[channel] ?? channels[0]!];
  const samples = new Float32Array(chosen[0]!.length);
  for (const source of chosen) {
    for (let i = 0; i < samples.length; i++) {
      if (Number.isFinite(source[i])) samples[i]! += source[i]! / chosen.length;
    }
  }
  return { ...place, samples };
}
