import { Failure } from '../../shared/errors';
import type { Params } from '../../shared/tools/fields';
import type { Limit } from '../../shared/tools/search';
import { type Audio, framesOf, withoutNonFinite } from '../analysis/audio';
import { sayChanges } from '../analysis/changes';
import { fromOnset, likenessOf } from '../analysis/likeness';
import { judge } from '../listen/judge';
import type { Control } from '../player/controls';
import { type Performance, render } from '../player/render';
import { type Problem, type Scorer, scorerFor } from '../search/aims';
import { axisOf, limitsOf } from '../search/axes';
import { performanceWith } from '../search/playing';
import { unlessTrapped } from '../search/trial';
import { tuningFor } from '../search/tuning';
import { fitted } from './probe-jobs';

/** The search that this worker was hired for. */
let scorer: Scorer | null = null;

/** How far a control is moved off its end, to see whether the search pressed against it. */
const INWARD = 0.1;

export const searchJobs = {
  readTarget(recording: Audio, longestMs: number) {
    const part = fromOnset(recording, longestMs);
    return { audio: fitted(part, framesOf(part)), likeness: likenessOf(part) };
  },

  openSearch(problem: Problem): void {
    scorer = scorerFor(problem);
  },

  measure(candidates: Params[]): number[] {
    if (!scorer) throw Failure.from(new Error('This worker was given no search.'));
    const open = scorer;
    return candidates.map((candidate) => open.distance(candidate));
  },

  distanceOf: (problem: Problem, candidate: Params) => scorerFor(problem).distance(candidate),

  tuningFor,

  /** A candidate's sound, to be heard. With `frames`, just that many, from its onset. */
  playCandidate(performance: Performance, candidate: Params, frames?: number): Audio {
    const audio = withoutNonFinite(render(performanceWith(performance, candidate)));
    return frames ? fitted(fromOnset(audio), frames) : audio;
  },

  /** What is left to mend in a result. */
  review(problem: Problem, controls: Control[], best: Params) {
    const own = scorerFor(problem);
    const distance = own.distance(best);
    const presses = ({ path, end }: Limit) => {
      const axis = axisOf(controls.find((control) => control.path === path) as Control);
      const inward = Math.max(INWARD, axis.choices && 1.5 / axis.choices);
      const value = axis.valueAt(end === 'min' ? inward : 1 - inward);
      return own.distance({ ...best, [path]: value }) > distance;
    };
    const reportOn = (candidate: Params) =>
      unlessTrapped(() => judge(performanceWith(problem.performance, candidate)))?.report;
    const [before, after] = [reportOn({}), reportOn(best)];
    return {
      atLimit: limitsOf(controls, best).filter(presses),
      differences: own.differences(best),
      issues: after?.issues ?? [],
      ...(before && after && { changes: sayChanges(before, after) }),
    };
  },
};
