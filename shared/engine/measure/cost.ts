// Times patches against each other, on a machine that may have other work.
import { meanOf } from '../analysis/audio';
import { asPlayed } from '../player/assemble';
import { Player } from '../player/player';
import { applyEvent, buildInputs, type RenderJob } from '../player/render';

/** What it takes to play a patch. */
export interface Cost {
  /** The part of real time that one core spends on it. */
  cpuShare: number;
  /** The state of all its voices and its effect, without sounds. */
  memoryBytes: number;
}

/** A take is timed up to this long after its first event, by when what it plays is sounding. */
const timedS = 0.5;
/** Long enough for a browser's clock, and short enough that most slices are not interrupted. */
const sliceMs = 1;
const clockStepMs = 0.1;
/** Timings that are closer than this ratio are the same. */
export const sameCpuRatio = 1.1;
/**
 * The runtime optimises hot code in the background, and tells nobody when it has. So timing goes on
 * until this much work has brought no gain; longer where it would report a difference.
 */
const [steadyMs, steadyIfDifferentMs] = [25, 120];
const [fewestPasses, longestMs] = [4, 4000];

/** One job, played again and again from its start. */
class TimedJob {
  readonly player: Player;
  readonly frames: number;
  readonly #inputs: Float32Array[];
  readonly #outputs: Float32Array[];

  constructor(private readonly job: RenderJob) {
    const { program, plan, media } = job;
    const { sampleRate, voices, events } = plan;
    this.frames = Math.min(plan.frames, (events[0]?.frame ?? 0) + Math.round(timedS * sampleRate));
    this.#inputs = buildInputs({ ...job, plan: { ...plan, frames: this.frames } });
    this.#outputs = Array.from({ length: plan.channels }, () => new Float32Array(this.frames));
    this.player = new Player(program, { sampleRate, voices, sounds: media.sounds, offline: true });
  }

  /** The milliseconds that each of this many equal slices took. */
  timePass(slices: number): number[] {
    const { player, job } = this;
    player.reset();
    for (const [path, value] of Object.entries(job.plan.values)) player.set(path, value);
    let [position, next] = [0, 0];
    return Array.from({ length: slices }, (_, slice) => {
      const end = Math.round(((slice + 1) * this.frames) / slices);
      const started = performance.now();
      while (position < end) {
        const event = job.plan.events[next];
        const until = Math.min(end, event?.frame ?? end);
        player.process(this.#inputs, this.#outputs, until - position, position);
        position = until;
        if (event?.frame === position) applyEvent(player, job.plan.events[next++]!);
      }
      return performance.now() - started;
    });
  }
}

/** The time of a pass, from the undisturbed timings of each slice in the later passes. */
function estimateMs(passes: number[][]): number {
  const later = passes.slice(-Math.min(64, Math.max(fewestPasses, passes.length >> 1)));
  return later[0]!.reduce((sum, _, slice) => {
    const times = later.map((pass) => pass[slice]!);
    const longest = 1.1 * Math.min(...times) + 1.5 * clockStepMs;
    return sum + meanOf(times.filter((ms) => ms <= longest));
  }, 0);
}

/** The milliseconds of a pass of each job. They take turns, so that they meet the same load. */
function timeInTurns(jobs: TimedJob[]): number[] {
  const deadline = performance.now() + longestMs;
  const roughMs = Math.min(...[...jobs, ...jobs].map((job) => job.timePass(1)[0]!));
  const slices = Math.max(1, Math.min(256, Math.floor(roughMs / sliceMs)));
  const passes = jobs.map((): number[][] => []);
  let [best, steadyForMs] = [jobs.map(() => Infinity), 0];
  for (let pass = 1; ; pass++) {
    jobs.forEach((job, i) => passes[i]!.push(job.timePass(slices)));
    const times = passes.map((own) => Math.max(estimateMs(own), clockStepMs / 10));
    if (times.some((ms, i) => ms < 0.9 * best[i]!)) [best, steadyForMs] = [times, 0];
    else steadyForMs += times.reduce((sum, ms) => sum + ms);
    const differ = Math.max(...times) > sameCpuRatio * Math.min(...times);
    const isSteady =
      pass >= fewestPasses && steadyForMs >= (differ ? steadyIfDifferentMs : steadyMs);
    if (isSteady || performance.now() > deadline) return times;
  }
}

function stateBytes({ program, plan: { voices } }: RenderJob): number {
  const { process, effect } = asPlayed(program, voices);
  return process.description.size * Math.max(1, voices) + (effect?.description.size ?? 0);
}

/** What each job costs to play, without setting it up. */
export function measureCosts(jobs: RenderJob[]): Cost[] {
  const timed: TimedJob[] = [];
  try {
    for (const job of jobs) timed.push(new TimedJob(job));
    return timeInTurns(timed).map((ms, i) => ({
      cpuShare: (ms * jobs[i]!.plan.sampleRate) / (1000 * timed[i]!.frames),
      memoryBytes: stateBytes(jobs[i]!),
    }));
  } finally {
    for (const { player } of timed) player.dispose();
  }
}
