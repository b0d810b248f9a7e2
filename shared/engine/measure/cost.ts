import { asPlayed } from '../player/assemble';
import { buildInputs, render, type RenderJob } from '../player/render';

/** What it takes to play a patch. */
export interface Cost {
  /** The part of real time that one core spends on it. */
  cpuShare: number;
  /** The state of all its voices and its effect, without sounds. */
  memoryBytes: number;
}

/** A take is timed up to this long after its first event, by when what it plays is sounding. */
const timedS = 0.4;
/** A browser's clock steps by 0.1 ms, so a quick render is repeated for at least this long. */
const shortestMs = 3;
const [mostRounds, enoughMs] = [3, 1500];

function timeRender(job: RenderJob): number {
  const { plan } = job;
  const start = plan.events[0]?.frame ?? 0;
  const frames = Math.min(plan.frames, start + Math.round(timedS * plan.sampleRate));
  const inputs = buildInputs({ ...job, plan: { ...plan, frames } });
  const time = (frames: number) => {
    const started = performance.now();
    render({ ...job, plan: { ...plan, frames } }, inputs);
    return performance.now() - started;
  };
  // The first render sets the patch up, and each resets it. Neither is a cost of playing.
  time(1);
  let [ms, resetMs, runs] = [0, 0, 0];
  for (; ms < shortestMs; runs++) [ms, resetMs] = [ms + time(frames), resetMs + time(1)];
  return Math.max(ms - resetMs, ms / 100) / ((1000 * runs * frames) / plan.sampleRate);
}

function stateBytes({ program, plan: { voices } }: RenderJob): number {
  const { process, effect } = asPlayed(program, voices);
  return process.description.size * Math.max(1, voices) + (effect?.description.size ?? 0);
}

/** Times jobs in turns, so that they meet the same load, and keeps the best round of each. */
export function measureCosts(jobs: RenderJob[]): Cost[] {
  const started = performance.now();
  let shares = jobs.map(() => Infinity);
  for (let round = 0; round < mostRounds && performance.now() - started < enoughMs; round++) {
    shares = jobs.map((job, i) => Math.min(shares[i]!, timeRender(job)));
  }
  return jobs.map((job, i) => ({ cpuShare: shares[i]!, memoryBytes: stateBytes(job) }));
}
