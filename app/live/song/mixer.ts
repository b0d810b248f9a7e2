import { quantum } from '../protocol';
import type { Clip, Faders, SongPeaks, SongRequest, Stereo } from './protocol';

/** A gain comes this much of the way to its target in each quantum: 90% of it in 9 ms. */
const approach = 0.5;

/** A gain that moves smoothly, as a straight line through each quantum. */
class Ramp {
  from: number;
  to: number;

  constructor(value: number) {
    this.from = this.to = value;
  }

  advance(target: number): void {
    this.from = this.to;
    this.to = Math.abs(target - this.to) < 1e-5 ? target : this.to + (target - this.to) * approach;
  }
}

const sides = [0, 1] as const;
const isNear = (a: number, b: number) => Math.abs(a - b) < 1e-6;

/** A bus was rendered with its tracks' old levels. Until it is again, it follows them as a whole. */
function followFeed(live: Faders | null, rendered: Faders, name: string): number {
  const before = rendered.feeds.get(name);
  return before ? Math.min(4, (live?.feeds.get(name) ?? before) / before) : 1;
}

function differ(live: Faders, rendered: Faders): boolean {
  for (const [name, [left, right]] of rendered.strips) {
    const gains = live.strips.get(name);
    if (gains && !(isNear(gains[0], left) && isNear(gains[1], right))) return true;
  }
  for (const bus of rendered.feeds.keys())
    if (!isNear(followFeed(live, rendered, bus), 1)) return true;
  return !isNear(live.master, rendered.master);
}

/** The gains of one render's clips. */
class RenderGains {
  /** 0 plays the master, and 1 the sum of the strips. */
  readonly blend: Ramp;
  readonly strips = new Map<string, [Ramp, Ramp]>();

  constructor(
    private readonly clip: Pick<Clip, 'rendered' | 'levelling'>,
    live: Faders | null,
  ) {
    this.blend = new Ramp(this.#blendFor(live));
    for (const name of clip.rendered.strips.keys())
      this.strips.set(name, [
        new Ramp(this.#gain(live, name, 0)),
        new Ramp(this.#gain(live, name, 1)),
      ]);
  }

  advance(live: Faders | null): void {
    this.blend.advance(this.#blendFor(live));
    for (const [name, ramps] of this.strips)
      for (const side of sides) ramps[side].advance(this.#gain(live, name, side));
  }

  #blendFor(live: Faders | null): number {
    return Number(live !== null && differ(live, this.clip.rendered));
  }

  #gain(live: Faders | null, name: string, side: 0 | 1): number {
    const { rendered, levelling } = this.clip;
    const gains = live?.strips.get(name) ?? rendered.strips.get(name)!;
    return gains[side] * followFeed(live, rendered, name) * (live ?? rendered).master * levelling;
  }
}

/**
 * Plays the clips of a song. While the faders stand as they were rendered it plays the master, which
 * is what was measured. Once one moves it plays the sum of the strips, until a render has caught up.
 */
export class SongMixer {
  #clips: Clip[] = [];
  #faders: Faders | null = null;
  readonly #peaks = new Map<string, number>();
  readonly #gains = new Map<number, RenderGains>();
  readonly #output = new Ramp(1);
  #isStopping = false;

  handle(request: SongRequest): void {
    if (request.type === 'faders') this.#faders = request.faders;
    else if (request.type === 'stop') this.#isStopping = true;
    else {
      if (this.#isStopping) this.#reset();
      for (const clip of this.#clips) clip.frames = Math.min(clip.frames, request.from - clip.at);
      this.#clips = [...this.#clips.filter(({ frames }) => frames > 0), ...request.clips];
    }
  }

  /** Fills the quantum that starts at this frame. */
  process(frame: number, output: Stereo): void {
    for (const samples of output) samples.fill(0);
    if (this.#clips.some(({ at, frames }) => at + frames <= frame)) this.#dropPlayed(frame);
    for (const gains of this.#gains.values()) gains.advance(this.#faders);
    for (const clip of this.#clips) if (clip.at < frame + quantum) this.#add(clip, frame, output);

    this.#output.advance(Number(!this.#isStopping));
    const { from, to } = this.#output;
    let peak = 0;
    for (const samples of output) {
      for (let i = 0; i < quantum; i++)
        peak = Math.max(peak, Math.abs((samples[i]! *= from + ((to - from) * i) / quantum)));
    }
    this.#notePeak('master', peak);
    if (to === 0) this.#reset();
  }

  /** The peaks since this was last called. */
  takePeaks(): SongPeaks {
    const peaks = Object.fromEntries(this.#peaks);
    this.#peaks.clear();
    return peaks;
  }

  #add(clip: Clip, frame: number, output: Stereo): void {
    const gains = this.#gains.get(clip.render) ?? new RenderGains(clip, this.#faders);
    this.#gains.set(clip.render, gains);
    const offset = frame - clip.at;
    const [start, end] = [Math.max(0, -offset), Math.min(quantum, clip.frames - offset)];
    const { blend } = gains;
    const blendStep = (blend.to - blend.from) / quantum;
    for (const side of sides) {
      const [into, master] = [output[side], clip.master[side]];
      for (let i = start; i < end; i++)
        into[i]! += master[offset + i]! * (1 - blend.from - blendStep * i);
      for (const [name, channels] of clip.strips) {
        const [samples, { from, to }] = [channels[side], gains.strips.get(name)![side]];
        let peak = 0;
        for (let i = start; i < end; i++) {
          const sample = samples[offset + i]! * (from + ((to - from) * i) / quantum);
          into[i]! += sample * (blend.from + blendStep * i);
          peak = Math.max(peak, Math.abs(sample));
        }
        this.#notePeak(name, peak);
      }
    }
  }

  #notePeak(name: string, peak: number): void {
    this.#peaks.set(name, Math.max(peak, this.#peaks.get(name) ?? 0));
  }

  #dropPlayed(frame: number): void {
    this.#clips = this.#clips.filter(({ at, frames }) => at + frames > frame);
    for (const render of this.#gains.keys())
      if (!this.#clips.some((clip) => clip.render === render)) this.#gains.delete(render);
  }

  #reset(): void {
    this.#clips = [];
    this.#gains.clear();
    this.#output.to = 1;
    this.#isStopping = false;
  }
}
