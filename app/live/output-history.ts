import { Cell, until } from '../../shared/contract/cell';
import type { Audio } from '../../shared/engine/analysis/audio';
import { liveRate, type WorkletReport } from './protocol';

/** How far back the samples are kept. */
export const keptFrames = 2 ** 16;

/** The last second or so of the patch's output, before the limiter, and the audio clock. */
export class OutputHistory {
  readonly clock = new Cell(0);
  #rings = [new Float32Array(keptFrames)];

  write({ frame, channels }: Pick<WorkletReport, 'frame' | 'channels'>): void {
    if (channels.length !== this.#rings.length) {
      this.#rings = channels.map((_, channel) => this.#ring(channel).slice());
    }
    const at = frame % keptFrames;
    channels.forEach((samples, channel) => {
      this.#ring(channel).set(samples.subarray(0, keptFrames - at), at);
      this.#ring(channel).set(samples.subarray(keptFrames - at));
    });
    this.clock.set(frame + channels[0]!.length);
  }

  clear(): void {
    for (const ring of this.#rings) ring.fill(0);
  }

  /** Copies the frames from `from` on. Those that are no longer or not yet kept are left alone. */
  read(channel: number, from: number, into: Float32Array): void {
    const ring = this.#ring(channel);
    const now = this.clock.get();
    const end = Math.min(now, from + into.length);
    for (let frame = Math.max(from, now - keptFrames); frame < end; frame++) {
      into[frame - from] = ring[frame & (keptFrames - 1)]!;
    }
  }

  async waitForFrame(frame: number, signal: AbortSignal): Promise<void> {
    await until(this.clock, (now) => now >= frame, signal);
  }

  /** The frames from `from` on, which may lie a second back, once they have all been played. */
  async capture(from: number, frames: number, signal: AbortSignal): Promise<Audio> {
    const channels: Float32Array[] = [];
    let copied = 0;
    const copy = (now: number) => {
      if (now <= from) return false;
      while (channels.length < this.#rings.length) channels.push(new Float32Array(frames));
      channels.forEach((samples, i) => this.read(i, from + copied, samples.subarray(copied)));
      copied = now - from;
      return copied >= frames;
    };
    await until(this.clock, copy, signal);
    return { sampleRate: liveRate, channels };
  }

  #ring(channel: number): Float32Array<ArrayBuffer> {
    return this.#rings[channel % this.#rings.length]!;
  }
}
