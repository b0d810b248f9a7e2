import { Failure } from '../../shared/contract/errors';
import type { TestSignal } from '../../shared/contract/tools/take';
import { fromDb, peakOf, type Audio } from '../../shared/engine/analysis/audio';
import { patchInput } from './protocol';
import { createBufferSource, type WorkletClient } from './worklet-client';

/** What a patch's inputs can be fed. A loop's `levelDb` is its peak; without, it plays as it is. */
export type InputSource =
  | TestSignal
  | { type: 'loop'; audio: Audio; levelDb?: number | undefined }
  | { type: 'microphone' };

const unprocessed = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

/** The microphone's own signal, with none of the processing for speech. */
export async function openMicrophone(): Promise<MediaStream> {
  try {
    return await navigator.mediaDevices.getUserMedia({ audio: unprocessed });
  } catch (thrown) {
    throw thrown instanceof Error && thrown.name === 'NotAllowedError'
      ? new Failure(
          'forbidden',
          'The browser did not allow the microphone.',
          "Allow it in the site's settings, left of the address, and try again.",
        )
      : new Failure(
          'not_found',
          'No microphone could be opened.',
          'Plug one in and close whatever else is using it, and try again.',
        );
  }
}

export function closeMicrophone(stream: MediaStream): void {
  for (const track of stream.getTracks()) track.stop();
}

/** The live input. The microphone is open only while it is chosen and audio is on. */
export class InputRouter {
  readonly #worklet: WorkletClient;
  #source: InputSource = { type: 'silence' };
  #connection: AbortController | null = null;

  constructor(worklet: WorkletClient) {
    this.#worklet = worklet;
  }

  /** A source that is refused, or given up while the person is asked, changes nothing. */
  async choose(source: InputSource, signal?: AbortSignal): Promise<void> {
    const stream = source.type === 'microphone' ? await openMicrophone() : null;
    try {
      signal?.throwIfAborted();
      this.#source = source;
      if (this.#connection) await this.connect();
    } finally {
      if (stream) closeMicrophone(stream);
    }
  }

  async connect(): Promise<void> {
    this.disconnect();
    const { signal } = (this.#connection = new AbortController());
    const source = this.#source;
    const fromNode = source.type === 'loop' || source.type === 'microphone';
    const sent = this.#worklet.send({ type: 'signal', signal: fromNode ? null : source });
    const [{ context, node }] = await Promise.all([this.#worklet.graph(), sent]);
    if (!fromNode) return;

    const gain = new GainNode(context);
    let stop: () => void;
    if (source.type === 'loop') {
      const loop = createBufferSource(context, source.audio);
      if (source.levelDb !== undefined) {
        const peak = peakOf(source.audio.channels.map((samples) => peakOf(samples)));
        gain.gain.value = peak > 0 ? fromDb(source.levelDb) / peak : 0;
      }
      loop.loop = true;
      loop.connect(gain);
      loop.start();
      stop = () => loop.stop();
    } else {
      const stream = await openMicrophone();
      context.createMediaStreamSource(stream).connect(gain);
      stop = () => closeMicrophone(stream);
    }
    gain.connect(node, 0, patchInput);
    const end = () => {
      gain.disconnect();
      stop();
    };
    if (signal.aborted) end();
    else signal.addEventListener('abort', end);
  }

  disconnect(): void {
    this.#connection?.abort();
    this.#connection = null;
  }
}
