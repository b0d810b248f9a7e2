import { Failure } from '../../shared/contract/errors';
import { createSignal, type Signal } from '../../shared/engine/player/signals';
import { Crossfader } from './crossfader';
import { OutputMixer } from './output-mixer';
import {
  patchInput,
  previewInput,
  processorName,
  quantum,
  songInput,
  type WorkletReply,
  type WorkletReport,
  type WorkletRequest,
} from './protocol';

// TypeScript has no library for the worklet's scope that can stand beside the DOM's.
declare const sampleRate: number;
declare const AudioWorkletProcessor: new () => { readonly port: MessagePort };
declare function registerProcessor(name: string, processor: unknown): void;

const reportFrames = 8 * quantum;
const loadSeconds = 0.5;

class Processor extends AudioWorkletProcessor {
  readonly #crossfader = new Crossfader(sampleRate);
  readonly #mixer = new OutputMixer(sampleRate);
  readonly #generated = [new Float32Array(quantum)];
  #signal: Signal | null = null;
  #tap: Float32Array[] = [];
  #tapped = 0;
  #reported = 0;
  #load = 0;
  #busy = { ms: 0, frames: 0 };

  constructor() {
    super();
    this.port.onmessage = ({ data }: MessageEvent<WorkletRequest & { id: number }>) => {
      const done = (outcome?: Pick<WorkletReply, 'failure'>) =>
        this.#post({ type: 'done', id: data.id, frame: this.#crossfader.frame, ...outcome });
      try {
        this.#handle(data, done);
      } catch (thrown) {
        done({ failure: Failure.from(thrown).toJSON() });
      }
    };
  }

  process(inputs: Float32Array[][], outputs: Float32Array[][]): boolean {
    const began = Date.now();
    this.#signal?.(this.#generated[0]!);
    const patch = this.#crossfader.process(this.#signal ? this.#generated : inputs[patchInput]!);
    const [left, right] = outputs[0]!;
    this.#mixer.process(patch, inputs[previewInput]!, left!, right!, inputs[songInput]);
    this.#addToReport(patch);
    this.#countLoad(Date.now() - began);
    return true;
  }

  #handle(request: WorkletRequest, done: () => void): void {
    if (request.type === 'load') {
      this.#crossfader.load(request.load, done);
      return;
    }
    if (request.type === 'event') this.#crossfader.apply(request.event, request.holdFrames);
    else this.#signal = request.signal && createSignal(request.signal, sampleRate);
    done();
  }

  #addToReport(channels: readonly Float32Array[]): void {
    if (channels.length !== this.#tap.length) {
      if (this.#tapped > 0) this.#report();
      this.#tap = channels.map(() => new Float32Array(reportFrames));
    }
    for (let i = 0; i < channels.length; i++) this.#tap[i]!.set(channels[i]!, this.#tapped);
    this.#tapped += quantum;
    if (this.#tapped === reportFrames) this.#report();
  }

  /** Posting copies the tap, so its buffers are reused and leave nothing for the collector. */
  #report(): void {
    const { patch } = this.#crossfader;
    const readings: number[] = [];
    patch?.player.readMeters(readings);
    const meters = patch?.player.meters.map(({ path }, i) => [path, readings[i]!] as const);
    this.#post({
      type: 'report',
      frame: this.#reported,
      channels: this.#tap.map((samples) => samples.subarray(0, this.#tapped)),
      meters: Object.fromEntries(meters ?? []),
      levels: this.#mixer.levels,
      load: this.#load,
      fault: patch?.fault ?? null,
    });
    this.#mixer.levels.fill(0);
    this.#reported += this.#tapped;
    this.#tapped = 0;
  }

  /** A worklet's only clock ticks in milliseconds, which evens out over many quanta. */
  #countLoad(ms: number): void {
    this.#busy.ms += ms;
    this.#busy.frames += quantum;
    if (this.#busy.frames < loadSeconds * sampleRate) return;
    this.#load = this.#busy.ms / 1000 / (this.#busy.frames / sampleRate);
    this.#busy = { ms: 0, frames: 0 };
  }

  #post(message: WorkletReply | WorkletReport): void {
    this.port.postMessage(message);
  }
}

registerProcessor(processorName, Processor);
