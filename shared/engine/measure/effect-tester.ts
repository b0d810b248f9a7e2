import { limits } from '../../contract/limits';
import { type Audio, fromDb, mixToMono } from '../analysis/audio';
import type { Plan } from '../player/plan';
import { type RenderJob, render } from '../player/render';

/** The patch runs this long before each stimulus, so that smoothed controls have arrived. */
const settleS = 1;
const timedS = 0.02;

/** The patch gave NaN or infinity, so nothing can be measured. */
export class NonFinite extends Error {}

/** A stimulus for every input but those that the plan holds at a constant, or one by one at silence. */
export const routeStimulus = ({ inputs }: Plan, stimulus: Float32Array): Float32Array[] =>
  inputs.map((input) => {
    if (input.type === 'constant') return new Float32Array(stimulus.length).fill(input.value);
    return input.type === 'silence' && inputs.length > 1 ? new Float32Array() : stimulus;
  });

/** Feeds an effect test signals, each from a fresh start, within a budget of time. */
export class EffectTester {
  readonly sampleRate: number;
  /** The peak of the stimuli. */
  readonly level: number;
  /** Milliseconds of work for each frame. */
  #cost = 0;
  readonly #settle: number;
  /** What the patch gives when it is fed nothing. */
  #idle: Float32Array[] = [new Float32Array()];

  constructor(
    private readonly job: RenderJob,
    private readonly options: { levelDb: number; channel: number | undefined; until: number },
  ) {
    this.sampleRate = job.plan.sampleRate;
    this.level = fromDb(options.levelDb);
    // The first render also sets the patch up, so the second is the one that is timed.
    for (const frames of [1, this.framesIn(timedS)]) this.#render(new Float32Array(frames));
    this.#settle = Math.min(this.framesIn(settleS), this.affordable(0.03));
  }

  framesIn(seconds: number): number {
    return Math.round(seconds * this.sampleRate);
  }

  /** How many frames can be rendered in a share of the time that is left, within the limits. */
  affordable(share: number): number {
    const inTime = (share * (this.options.until - Date.now())) / this.#cost;
    const inMemory = limits.renderBytes / 16 / this.job.plan.channels;
    const most = Math.min(inTime, inMemory, this.framesIn(limits.renderMs / 1000));
    return Math.max(this.framesIn(timedS), Math.floor(most));
  }

  /** What the patch gives by itself. */
  idle(frames: number): Audio {
    if (this.#idle[0]!.length < frames) this.#idle = this.#settled(new Float32Array(frames));
    const channels = this.#idle.map((channel) => channel.subarray(0, frames));
    return { sampleRate: this.sampleRate, channels };
  }

  /** The output for a stimulus, less what the patch gives by itself. */
  feed(stimulus: Float32Array): Audio {
    const idle = this.idle(stimulus.length).channels;
    const channels = this.#settled(stimulus);
    channels.forEach((samples, channel) => {
      const own = idle[channel]!;
      for (let i = 0; i < samples.length; i++) samples[i]! -= own[i]!;
    });
    return { sampleRate: this.sampleRate, channels };
  }

  feedMono(stimulus: Float32Array): Float32Array {
    return mixToMono(this.feed(stimulus)).samples;
  }

  #settled(stimulus: Float32Array): Float32Array[] {
    const input = new Float32Array(this.#settle + stimulus.length);
    input.set(stimulus, this.#settle);
    return this.#render(input).map((channel) => channel.subarray(this.#settle));
  }

  #render(input: Float32Array): Float32Array[] {
    const { job, options } = this;
    const start = performance.now();
    const plan = { ...job.plan, frames: input.length };
    const { channels, finite } = render({ ...job, plan }, routeStimulus(plan, input));
    this.#cost = (performance.now() - start + 0.01) / input.length;
    if (!finite) throw new NonFinite();
    return options.channel ? channels.slice(options.channel - 1, options.channel) : channels;
  }
}
