import type { Params } from '../../contract/tools/fields';
import type { Difference } from '../../contract/tools/measure';
import type { Goals } from '../../contract/tools/search';
import { type Audio, clamp, indexOfMax, meanOf, measureLevels } from '../analysis/audio';
import { findDifferences } from '../analysis/differences';
import { Target } from '../analysis/distance';
import { measureProfile, trimToOnset } from '../analysis/profile';
import { isBroken } from '../analysis/summary';
import { unlessTrapped } from '../measure/effect-checks';
import { describePlayback } from '../measure/playback';
import { tryRender } from '../measure/trial';
import { renderAndReport } from '../measure/verdict';
import { listControls } from '../player/controls';
import { type RenderJob, buildInputs } from '../player/render';
import { toPosition } from '../player/scale';
import { distanceToGoals, unmetGoals } from './goals';
import { lazyMeasures, measureReverbTime } from './measures';
import { withCandidate } from './playing';

/** What a search minimises the distance to. */
export type Objective =
  /** `audio` starts at its onset and is at the rate of the render job. `others` count alike. */
  | { kind: 'recording'; audio: Audio; highHz: number; others?: Problem[] }
  | { kind: 'goals'; goals: Goals }
  | { kind: 'clean' };

/** All that a worker needs to score candidates. It is posted once. */
export interface Problem {
  renderJob: RenderJob;
  objective: Objective;
}

export interface Scorer {
  /** From 0 to 1. A candidate that traps, goes non-finite or is silent gets 1. */
  distance(candidate: Params): number;
  /** What keeps a candidate from the objective, beside its faults. */
  differences(candidate: Params): Difference[];
}

function towardRecording(job: RenderJob, objective: Objective & { kind: 'recording' }): Scorer {
  const target = new Target(objective.audio, { highHz: objective.highHz });
  const inputs = buildInputs(job);
  const play = (candidate: Params) => tryRender(withCandidate(job, candidate), inputs);
  return {
    distance(candidate) {
      const audio = play(candidate);
      return audio ? target.distanceTo(audio) : 1;
    },
    differences(candidate) {
      const audio = play(candidate);
      const wanted = measureProfile(objective.audio);
      return audio
        ? findDifferences(measureProfile(trimToOnset(audio, wanted.durationMs)), wanted)
        : [];
    },
  };
}

/** The mean of several distances, and the differences of the largest. */
function combineScorers(scorers: Scorer[]): Scorer {
  const distances = (candidate: Params) => scorers.map((it) => it.distance(candidate));
  return {
    distance(candidate) {
      const all = distances(candidate);
      return all.includes(1) ? 1 : meanOf(all);
    },
    differences: (candidate) => scorers[indexOfMax(distances(candidate))]!.differences(candidate),
  };
}

/** Added for each decibel over full scale, so that goals are met without clipping if they can be. */
const clippingCost = 0.02;

function towardGoals(job: RenderJob, goals: Goals): Scorer {
  const inputs = buildInputs(job);
  const playback = describePlayback(job);
  const measure = (candidate: Params) => {
    const own = withCandidate(job, candidate);
    const audio = tryRender(own, inputs);
    const rt60S = () => measureReverbTime(own, goals.rt60S ?? 0);
    return audio && { audio, measures: { ...lazyMeasures(audio, playback), rt60S } };
  };
  return {
    distance(candidate) {
      const measured = measure(candidate);
      if (!measured) return 1;
      const overDb = Math.max(0, measureLevels(measured.audio).peakDbFS);
      return 1 - (1 - distanceToGoals(measured.measures, goals)) / (1 + clippingCost * overDb);
    },
    differences(candidate) {
      const measured = measure(candidate);
      return measured ? unmetGoals(measured.measures, goals) : [];
    },
  };
}

/** Any clean candidate is nearer than this, and any faulty one further. */
const mostChange = 0.1;

function towardClean(job: RenderJob): Scorer {
  const first = tryRender(job);
  const original = first && new Target(first);
  const controls = listControls(job.program);
  const travel = (candidate: Params) =>
    controls.flatMap((control) => {
      const [from, to] = [job.plan.values[control.path], candidate[control.path]];
      if (to === undefined) return [];
      return Math.abs(toPosition(control, to) - toPosition(control, from ?? control.init));
    });
  return {
    distance(candidate) {
      const reported = unlessTrapped(() => renderAndReport(withCandidate(job, candidate)));
      if (!reported || isBroken(reported.report.issues)) return 1;
      const { score, truePeakDb, issues } = reported.report;
      const moved = meanOf(travel(candidate));
      const change = moved && (moved + (original?.distanceTo(reported.audio) ?? moved)) / 2;
      const has = (kind: string) => issues.some((issue) => issue.kind === kind);
      // The score moves in steps, so clipping gets a slope. Turning the sound off must not win.
      const slope = has('clipping') ? 0.2 * clamp(truePeakDb / 24, 0, 1) : 0;
      const faded = has('too_quiet') && moved > 0 ? 0.5 : 0;
      return Math.min(0.99, (100 - score) / 100 + slope + faded + mostChange * change);
    },
    differences: () => [],
  };
}

/** Prepares the target once, for scoring many candidates. */
export function createScorer({ renderJob: job, objective }: Problem): Scorer {
  if (objective.kind === 'recording') {
    const first = towardRecording(job, objective);
    return objective.others
      ? combineScorers([first, ...objective.others.map(createScorer)])
      : first;
  }
  return objective.kind === 'goals' ? towardGoals(job, objective.goals) : towardClean(job);
}
