import { Failure } from '../../shared/contract/errors';
import type { Audio } from '../../shared/engine/analysis/audio';
import {
  liveRate,
  processorName,
  type WorkletReply,
  type WorkletReport,
  type WorkletRequest,
} from './protocol';
import workletUrl from './worklet.ts?worker&url';

/** The most channels that an AudioBuffer is sure to take. */
const bufferChannels = 32;

/** The audio context, with the worklet's node in it. */
export interface Graph {
  context: AudioContext;
  node: AudioWorkletNode;
}

/** Whether autoplay is allowed. An AudioContext never reports a refusal; a media element does. */
function mayPlay(): boolean {
  if (navigator.userActivation.hasBeenActive) return true;
  const probe = document.createElement('audio');
  probe.play().catch(() => undefined);
  const allowed = !probe.paused;
  probe.pause();
  return allowed;
}

/** A node that plays these samples, at any rate, once it is started. */
export function createBufferSource(context: AudioContext, { sampleRate, channels }: Audio) {
  const kept = channels.slice(0, bufferChannels);
  const buffer = context.createBuffer(kept.length || 1, kept[0]?.length || 1, sampleRate);
  kept.forEach((samples, channel) => buffer.getChannelData(channel).set(samples));
  return new AudioBufferSourceNode(context, { buffer });
}

interface Listener {
  report(report: WorkletReport): void;
  /** The worklet has lost all that it was told. The next request goes to a new one. */
  crashed(): void;
}

/** The page's end of the worklet: one AudioContext and one node, made when first needed. */
export class WorkletClient {
  readonly #listener: Listener;
  readonly #waiting = new Map<number, (done: Omit<WorkletReply, 'type' | 'id'>) => void>();
  #context: AudioContext | null = null;
  #graph: Promise<Graph> | null = null;
  #lastId = 0;
  #framesReported = 0;
  #closed = false;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  /** Starts the audio clock, or throws `audio_locked` at once. */
  resume(): void {
    if (this.#closed) throw tabReplaced();
    if (!this.#context && !mayPlay()) {
      throw new Failure(
        'audio_locked',
        'The browser allows no sound until the person has clicked in the Famulus tab.',
        'Ask them to click Play at the top of that tab, then call again. listen and render_audio need no click.',
      );
    }
    this.#context ??= new AudioContext({ sampleRate: liveRate, latencyHint: 'interactive' });
    void this.#context.resume().catch(() => undefined);
  }

  /** Stops the clock, so that silence costs no power. */
  suspend(): void {
    void this.#context?.suspend().catch(() => undefined);
  }

  graph(): Promise<Graph> {
    if (!this.#context) return Promise.reject(tabReplaced());
    return (this.#graph ??= this.#build(this.#context));
  }

  /** Gives the frame at which it was done. Requests arrive in the order of the calls. */
  async send(request: WorkletRequest, transfer: Transferable[] = []): Promise<number> {
    const { node } = await this.graph();
    const id = ++this.#lastId;
    node.port.postMessage({ ...request, id }, transfer);
    const { frame, failure } = await new Promise<Omit<WorkletReply, 'type' | 'id'>>((resolve) =>
      this.#waiting.set(id, resolve),
    );
    if (failure) throw Failure.fromData(failure);
    return frame;
  }

  /** Sends a request whose outcome no one needs. If the worklet is missing, loading says so. */
  post(request: WorkletRequest): void {
    this.send(request).catch(() => undefined);
  }

  close(): void {
    this.#closed = true;
    void this.#context?.close();
    this.#context = this.#graph = null;
    this.#refuseWaiting(tabReplaced());
  }

  #refuseWaiting(failure: Failure): void {
    for (const answer of this.#waiting.values()) answer({ frame: 0, failure });
    this.#waiting.clear();
  }

  async #build(context: AudioContext): Promise<Graph> {
    await context.audioWorklet.addModule(workletUrl).catch(() => {
      this.#graph = null;
      throw new Failure(
        'internal',
        'The audio engine could not be loaded.',
        'Check that Famulus is still being served, and reload the tab.',
      );
    });
    const node = new AudioWorkletNode(context, processorName, {
      numberOfInputs: 3,
      outputChannelCount: [2],
      channelInterpretation: 'discrete',
    });
    // Each processor counts from 0, but the clock must never go back.
    const firstFrame = this.#framesReported;
    node.port.onmessage = ({ data }: MessageEvent<WorkletReply | WorkletReport>) => {
      data.frame += firstFrame;
      if (data.type === 'report') {
        this.#framesReported = data.frame + data.channels[0]!.length;
        this.#listener.report(data);
      } else {
        this.#waiting.get(data.id)?.(data);
        this.#waiting.delete(data.id);
      }
    };
    node.onprocessorerror = () => {
      node.port.onmessage = null;
      node.disconnect();
      this.#graph = null;
      this.#refuseWaiting(crashed());
      this.#listener.crashed();
    };
    node.connect(context.destination);
    return { context, node };
  }
}

const tabReplaced = () =>
  new Failure(
    'webapp_disconnected',
    'Another tab took over the workspace, so this one fell silent.',
    'Call again; the new tab will answer.',
  );

const crashed = () =>
  new Failure('internal', 'The audio engine crashed, and is starting again.', 'Call again.');
