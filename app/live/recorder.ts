import { Cell } from '../../shared/contract/cell';
import { limits, MiB } from '../../shared/contract/limits';
import { toChannelCount } from '../../shared/engine/player/render';
import { encodeWav, wavHeader } from '../../shared/engine/audio-files/wav';
import type { Recorded } from './live';
import { liveRate, type WorkletReport } from './protocol';

/** A recording stops this far short of the limit, so that it can be stored as a sound. */
const mostBytes = limits.soundBytes - MiB;

/** Writes a WAV piece by piece, so that ending a long one costs the page nothing. */
export class Recorder {
  readonly seconds = new Cell<number | null>(null);
  readonly recorded = new Cell<Recorded | null>(null);
  #take: { channels: number; frames: number; pieces: BlobPart[] } | null = null;

  start(channels: number): void {
    if (this.#take) return;
    this.#take = { channels, frames: 0, pieces: [] };
    this.seconds.set(0);
  }

  write({ channels }: WorkletReport): void {
    const take = this.#take;
    if (!take) return;
    const frames = channels[0]!.length;
    const piece = encodeWav(toChannelCount(channels, take.channels), liveRate);
    const frameBytes = take.channels * Float32Array.BYTES_PER_ELEMENT;
    take.pieces.push(piece.subarray(-frames * frameBytes));
    take.frames += frames;
    const seconds = Math.floor(take.frames / liveRate);
    if (seconds !== this.seconds.get()) take.pieces = [new Blob(take.pieces)];
    this.seconds.set(seconds);
    if (take.frames * frameBytes >= mostBytes) this.stop();
  }

  stop(): void {
    if (!this.#take) return;
    const { channels, frames, pieces } = this.#take;
    this.#take = null;
    const wav = new Blob([wavHeader(channels, frames, liveRate), ...pieces], { type: 'audio/wav' });
    this.recorded.set({ wav, durationMs: Math.round((frames / liveRate) * 1000) });
    this.seconds.set(null);
  }
}
