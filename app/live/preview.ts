import { Cell } from '../../shared/contract/cell';
import type { Audio } from '../../shared/engine/analysis/audio';
import { previewInput } from './protocol';
import { createBufferSource, type WorkletClient } from './worklet-client';

/** Cutting a sound short fades it for this long, so that it does not click. */
const fadeSeconds = 0.01;

/** Plays given samples through the worklet's limiter, one at a time. */
export class PreviewPlayer {
  readonly playing = new Cell<string | null>(null);
  readonly #worklet: WorkletClient;
  #current: AbortController | null = null;

  constructor(worklet: WorkletClient) {
    this.#worklet = worklet;
  }

  /** Resolves when the sound has ended or was stopped. The audio clock must be running. */
  async play(audio: Audio, id: string): Promise<void> {
    this.#current?.abort();
    const current = (this.#current = new AbortController());
    this.playing.set(id);
    try {
      const { context, node } = await this.#worklet.graph();
      if (current.signal.aborted) return;
      const source = createBufferSource(context, audio);
      const gain = new GainNode(context);
      source.connect(gain).connect(node, 0, previewInput);
      source.start();
      current.signal.addEventListener('abort', () => {
        gain.gain.setTargetAtTime(0, context.currentTime, fadeSeconds / 5);
        source.stop(context.currentTime + fadeSeconds);
      });
      await new Promise((resolve) => source.addEventListener('ended', resolve));
      gain.disconnect();
    } finally {
      if (this.#current === current) this.playing.set(null);
    }
  }

  stop(): void {
    this.#current?.abort();
  }
}
