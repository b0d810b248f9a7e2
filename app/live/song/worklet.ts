import { quantum } from '../protocol';
import { SongMixer } from './mixer';
import { songProcessorName, type SongRequest, type Stereo } from './protocol';

// TypeScript has no library for the worklet's scope that can stand beside the DOM's.
declare const currentFrame: number;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

const reportFrames = 12 * quantum;

class SongProcessor extends AudioWorkletProcessor {
  readonly #mixer = new SongMixer();
  #frame = -Infinity;
  #reported = 0;

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<SongRequest>) => this.#mixer.handle(data);
  }

  process(_inputs: unknown, [output]: [Stereo]): boolean {
    // Chrome leaves `currentFrame` as it was for a quantum in which the page holds the graph's lock.
    this.#frame = Math.max(currentFrame, this.#frame + quantum);
    this.#mixer.process(this.#frame, output);
    if (this.#frame - this.#reported >= reportFrames) {
      this.#reported = this.#frame;
      this.port.postMessage(this.#mixer.takePeaks());
    }
    return true;
  }
}

registerProcessor(songProcessorName, SongProcessor);
