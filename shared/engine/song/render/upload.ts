// Sends a mix to a worker piece by piece. Each piece is summed as it is copied, in a few milliseconds.
import { transfer, type Remote } from 'comlink';
import type { RenderApi } from '../../workers/render-api';
import { chunkFrames, readMix, type Mix } from './audio';

export type Worker = Remote<RenderApi>;

/** Some frames of a song. */
export interface Frames {
  from: number;
  frames: number;
}

let nextId = 1;

/** Gives the worker some frames of a mix, and then calls `use` with the id under which it has them. */
export async function withMix<T>(
  worker: Worker,
  mix: Mix,
  { from, frames }: Frames,
  signal: AbortSignal | undefined,
  use: (id: number) => Promise<T>,
): Promise<T> {
  const id = nextId++;
  let sent: Promise<void> | undefined;
  for (let at = 0; at < frames; at += chunkFrames) {
    const chunk = readMix(mix, from + at, Math.min(chunkFrames, frames - at));
    await sent;
    if (signal?.aborted) await worker.receiveAudio(id, frames, null);
    signal?.throwIfAborted();
    const buffers = chunk.map(({ buffer }) => buffer);
    sent = worker.receiveAudio(id, frames, transfer([chunk], buffers));
  }
  await sent;
  return use(id);
}
