// Renders songs: tracks side by side, then buses, then the master. Each is kept under its own key.
import { Failure } from '../../../contract/errors';
import { MiB } from '../../../contract/limits';
import type { SongReport } from '../../../contract/tools/songs';
import type { RenderService } from '../../workers/render-service';
import { isMuted, sendGains, stripGains, type Gains } from '../mix';
import type { Song } from '../song';
import { listBuffers, silentAudio, songSampleRate } from './audio';
import type { Mix, SongAudio, StripAudio } from './audio';
import { RenderCache, type CacheUse } from './cache';
import type { Chain, ChainFault } from './chain';
import type { Played } from './jobs';
import type { MeasuredStrip } from './levels';
import { computeKey, planSong, type ChainPlan, type SongFiles, type SongPlan } from './plan';
import { measureProfile } from './profile';
import { withMix, type Worker } from './upload';
import type { MeasuredMaster } from './verdict';

/** A track or a bus of a render, muted or not. Equal keys mean equal samples. */
export interface Strip extends StripAudio, MeasuredStrip {
  key: string;
}

/** A song as it sounds. Nothing in it is ever changed. */
export interface SongRender {
  song: Song;
  /** Equal fingerprints mean equal samples. */
  fingerprint: string;
  sampleRate: number;
  /** To the end of the last bar, and of the tail after it. */
  songFrames: number;
  frames: number;
  strips: Strip[];
  master: SongAudio;
  /** By how much the master is louder than the sum of the strips, as a factor. */
  masterGain: number;
  measured: MeasuredMaster;
  /** The master's peaks, in equal columns over its frames. */
  peaks: Float32Array;
  report: SongReport;
  warnings: string[];
}

export interface RenderOptions {
  signal?: AbortSignal | undefined;
  /** Counts the tracks, the buses and the master. */
  onProgress?: (done: number, total: number) => void;
}

type Workers = Pick<RenderService, 'run'>;

const spareBytes = 128 * MiB;
/** A chain that is this many times slower than real time is given up. */
const slowest = 3;

/** An entry's size counts its profile too, so that entries without samples are not kept for ever. */
const sizeOf = ({ audio }: { audio: SongAudio }) =>
  listBuffers(audio).reduce((sum, { byteLength }) => sum + byteLength, MiB / 4);

const silence = (fault?: ChainFault): Played => ({
  ...{ audio: silentAudio, profile: measureProfile(silentAudio) },
  fault,
});

/** A guess at a chain's cost, by which the longest start first. */
const costOf = (plan: ChainPlan) =>
  ('chain' in plan ? plan.chain.stages : []).reduce(
    (sum, { program, voices }) => sum + program.process.wasm.length * Math.max(1, voices / 2),
    0,
  );

/** The strips that are heard with these gains. */
export const toMix = (strips: Strip[], gains: Map<string, Gains>) =>
  strips.flatMap((strip) => {
    const own = gains.get(strip.name);
    return own && !isMuted(own) && !strip.fault ? { strip, gains: own } : [];
  });

/** One render of one song. */
class Rendering {
  constructor(
    private readonly plan: SongPlan,
    private readonly workers: Workers,
    private readonly cache: CacheUse,
  ) {}

  async track({ name, duck, hasNotes, ...plan }: SongPlan['tracks'][0]): Promise<Strip> {
    const played = await this.#play(plan.key, plan, (worker, chain) => worker.playStrip(chain));
    const strip: Strip = { ...played, name, kind: 'track', key: plan.key, duck: null, hasNotes };
    if (!duck || played.audio.frames === 0) return strip;
    const ducked = { ...strip, duck, key: await computeKey([plan.key, duck]) };
    const measure = (signal: AbortSignal) =>
      this.#run(signal, (worker) =>
        this.#send(worker, [{ strip: ducked, gains: [1, 1] }], signal, (id) =>
          worker.measureStrip(id),
        ),
      );
    return { ...ducked, profile: await this.cache.get(ducked.key, measure, () => MiB / 4) };
  }

  async bus(
    { name, ...plan }: SongPlan['buses'][0],
    tracks: Map<string, Promise<Strip>>,
  ): Promise<Strip> {
    const sends = sendGains(this.plan.song, name);
    const mix = toMix(await Promise.all([...sends.keys()].map((it) => tracks.get(it)!)), sends);
    const key = await computeKey([plan.key, mix.map(({ strip, gains }) => [strip.key, gains])]);
    const played =
      mix.length === 0 && 'chain' in plan
        ? silence()
        : await this.#play(key, plan, (worker, chain, signal) =>
            this.#send(worker, mix, signal, (id) => worker.playStrip(chain, id)),
          );
    return { ...played, name, kind: 'bus', key, duck: null, hasNotes: false };
  }

  async master(strips: Strip[]): Promise<SongRender> {
    const { song, songFrames, master: plan, warnings } = this.plan;
    const heard = strips.map(({ key, fault }) => [key, fault?.message]);
    const fingerprint = await computeKey([song, plan.key, heard]);
    const chain = 'chain' in plan && plan.chain.stages.length > 0 ? plan.chain : null;
    const fault = 'fault' in plan ? plan.fault : undefined;
    const make = (signal: AbortSignal) =>
      this.#run(signal, (worker) =>
        this.#send(worker, toMix(strips, stripGains(song)), signal, (id) =>
          worker.masterSong(id, chain, { song, strips: strips.map(withoutAudio) }, fault),
        ),
      );
    const { audio, ...judged } = await this.cache.get(fingerprint, make, sizeOf);
    return {
      ...{ song, fingerprint, sampleRate: songSampleRate, songFrames, frames: audio.frames },
      ...{ strips, master: audio, masterGain: judged.measured.gain, ...judged, warnings },
    };
  }

  async #play(
    key: string,
    plan: ChainPlan,
    task: (worker: Worker, chain: Chain, signal: AbortSignal) => Promise<Played>,
  ): Promise<Played> {
    if ('fault' in plan) return silence(plan.fault);
    if (plan.chain.stages.length === 0) return silence();
    const make = (signal: AbortSignal) =>
      this.#run(signal, (worker) => task(worker, plan.chain, signal)).catch((thrown: unknown) => {
        const { code, message, hint } = Failure.from(thrown);
        if (code !== 'timeout') throw thrown;
        return silence({ kind: 'silence', message, hint });
      });
    return this.cache.get(key, make, sizeOf);
  }

  #send<T>(worker: Worker, mix: Mix, signal: AbortSignal, use: (id: number) => Promise<T>) {
    const frames = Math.max(this.plan.songFrames, ...mix.map(({ strip }) => strip.audio.frames));
    return withMix(worker, mix, { from: 0, frames }, signal, use);
  }

  #run<T>(signal: AbortSignal, task: (worker: Worker) => Promise<T>): Promise<T> {
    const seconds = Math.ceil(Math.max(40, (slowest * this.plan.songFrames) / songSampleRate));
    const timeoutFailure = new Failure(
      'timeout',
      `It was stopped after ${seconds} s: it is too heavy for this song.`,
      'Give the track fewer voices, or make its patch lighter.',
    );
    return this.workers.run(task, { signal, deadlineMs: 1000 * seconds, timeoutFailure });
  }
}

/** A strip as a worker needs it for a verdict. */
export const withoutAudio = ({ name, kind, profile, fault, hasNotes }: Strip): MeasuredStrip => ({
  ...{ name, kind, profile, fault, hasNotes },
});

/** Renders that run at the same time, or one after another, share all that they have in common. */
export class SongRenderer {
  readonly #cache = new RenderCache(spareBytes);

  constructor(readonly workers: Workers) {}

  async render(
    song: Song,
    files: SongFiles,
    { signal, onProgress }: RenderOptions = {},
  ): Promise<SongRender> {
    const use = this.#cache.use();
    let [completed, stop] = [false, () => undefined as unknown];
    const aborted = new Promise<never>(
      (_, reject) => (stop = () => reject(Failure.from(signal?.reason))),
    );
    signal?.addEventListener('abort', stop);
    try {
      signal?.throwIfAborted();
      const rendering = planSong(song, files).then((plan) => this.#render(plan, use, onProgress));
      const render = await Promise.race([rendering, aborted]);
      completed = true;
      return render;
    } finally {
      signal?.removeEventListener('abort', stop);
      use.release(completed);
    }
  }

  /** Stops all renders, and frees what was kept. */
  clear(): void {
    this.#cache.clear();
  }

  async #render(plan: SongPlan, use: CacheUse, onProgress: RenderOptions['onProgress']) {
    const rendering = new Rendering(plan, this.workers, use);
    let done = 0;
    const count = (strip: Strip) => {
      onProgress?.(++done, plan.tracks.length + plan.buses.length + 1);
      return strip;
    };
    // Those that feed a bus go first, so that the bus plays beside the others.
    const sends = ({ name }: { name: string }) =>
      Number(Object.keys(plan.song.tracks[name]!.mix.sends).length > 0);
    const order = plan.tracks.toSorted((a, b) => sends(b) - sends(a) || costOf(b) - costOf(a));
    const tracks = new Map(order.map((track) => [track.name, rendering.track(track).then(count)]));
    const strips = await Promise.all([
      ...plan.tracks.map(({ name }) => tracks.get(name)!),
      ...plan.buses.map((bus) => rendering.bus(bus, tracks).then(count)),
    ]);
    return rendering.master(strips);
  }
}
