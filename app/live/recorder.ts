import { Cell } from '../../shared/contract/cell';
import { limits, MiB } from '../../shared/contract/limits';
import { encodeWav, wavHeader } from '../../shared/engine/audio-files/wav';
import { toChannelCount } from '../../shared/engine/player/render';
import type { Recorded } from './live';
import { liveRate, type WorkletReport } from './protocol';

/** A recording stops this far short of the limit, so that it can be stored as a sound. */
const mostBytes = limits.soundBytes - MiB;

/** At most this much of a recording is lost with the page. */
const pieceFrames = liveRate / 2;

/** A stretch of a recording's interleaved samples. */
interface Piece {
  startedAt: number;
  channels: number;
  index: number;
  samples: Blob;
}

/** A finished recording, from the pieces of its samples. */
export function joinPieces(
  { startedAt, channels, pieces }: { startedAt: number; channels: number; pieces: BlobPart[] },
  cutOff: boolean,
): Recorded {
  const samples = new Blob(pieces);
  const frames = Math.floor(samples.size / channels / Float32Array.BYTES_PER_ELEMENT);
  const wav = new Blob([wavHeader(channels, frames, liveRate), samples], { type: 'audio/wav' });
  return { wav, durationMs: Math.round((frames / liveRate) * 1000), startedAt, cutOff };
}

/** Writes a WAV piece by piece, so that ending a long one costs the page nothing. */
export class Recorder {
  readonly seconds = new Cell<number | null>(null);
  readonly recorded = new Cell<Recorded | null>(null);
  /** The latest piece of the recording under way. */
  readonly piece = new Cell<Piece | null>(null);
  #take: { startedAt: number; channels: number; frames: number; pieces: Blob[] } | null = null;
  /** What has come since the last piece. */
  readonly #pending: BlobPart[] = [];

  start(channels: number): void {
    if (this.#take) return;
    this.#take = { startedAt: Date.now(), channels, frames: 0, pieces: [] };
    this.seconds.set(0);
  }

  write({ channels }: Pick<WorkletReport, 'channels'>): void {
    const take = this.#take;
    if (!take) return;
    const frames = channels[0]!.length;
    const wav = encodeWav(toChannelCount(channels, take.channels), liveRate);
    const frameBytes = take.channels * Float32Array.BYTES_PER_ELEMENT;
    this.#pending.push(wav.subarray(-frames * frameBytes));
    take.frames += frames;
    if (take.frames >= (take.pieces.length + 1) * pieceFrames) this.#endPiece();
    this.seconds.set(Math.floor(take.frames / liveRate));
    if (take.frames * frameBytes >= mostBytes) this.stop({ cutOff: true });
  }

  stop({ cutOff }: Pick<Recorded, 'cutOff'>): void {
    const take = this.#take;
    if (!take) return;
    this.#endPiece();
    this.#take = null;
    this.recorded.set(joinPieces(take, cutOff));
    this.seconds.set(null);
  }

  #endPiece(): void {
    const { startedAt, channels, pieces } = this.#take!;
    const samples = new Blob(this.#pending.splice(0));
    this.piece.set({ startedAt, channels, index: pieces.push(samples), samples });
  }
}
