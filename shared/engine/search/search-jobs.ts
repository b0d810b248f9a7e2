import { Failure } from '../../contract/errors';
import type { Params } from '../../contract/tools/fields';
import type { ControlAtLimit } from '../../contract/tools/search';
import { type Audio, copyToLength, withoutNonFinite } from '../analysis/audio';
import { sayChanges } from '../analysis/changes';
import { trimToOnset } from '../analysis/profile';
import { unlessTrapped } from '../measure/effect-checks';
import { renderAndReport } from '../measure/verdict';
import type { Control } from '../player/controls';
import { type RenderJob, render } from '../player/render';
import { controlAxis, findLimits } from './axes';
import { type Problem, type Scorer, createScorer } from './objectives';
import { withCandidate } from './playing';
import { findTuning } from './tuning';

/** The search that this worker was started for. */
let scorer: Scorer | null = null;

/** How far a control is moved off its end, to see whether the search pressed against it. */
const inwardStep = 0.1;

export const searchJobs = {
  openSearch(problem: Problem): void {
    scorer = createScorer(problem);
  },

  measure(candidates: Params[]): number[] {
    if (!scorer) throw Failure.from(new Error('This worker was given no search.'));
    const open = scorer;
    return candidates.map((candidate) => open.distance(candidate));
  },

  distanceOf: (problem: Problem, candidate: Params) => createScorer(problem).distance(candidate),

  tuningFor: findTuning,

  /** A candidate's sound, to be heard. With `frames`, just that many, from its onset. */
  playCandidate(job: RenderJob, candidate: Params, frames?: number): Audio {
    const audio = withoutNonFinite(render(withCandidate(job, candidate)));
    return frames ? copyToLength(trimToOnset(audio), frames) : audio;
  },

  /** What is left to mend in a result. */
  review(problem: Problem, controls: Control[], best: Params) {
    const own = createScorer(problem);
    const distance = own.distance(best);
    const presses = ({ path, end }: ControlAtLimit) => {
      const axis = controlAxis(controls.find((control) => control.path === path) as Control);
      const inward = Math.max(inwardStep, axis.choices && 1.5 / axis.choices);
      const value = axis.valueAt(end === 'min' ? inward : 1 - inward);
      return own.distance({ ...best, [path]: value }) > distance;
    };
    const reportOn = (candidate: Params) =>
      unlessTrapped(() => renderAndReport(withCandidate(problem.renderJob, candidate)))?.report;
    const [before, after] = [reportOn({}), reportOn(best)];
    return {
      atLimit: findLimits(controls, best).filter(presses),
      differences: own.differences(best),
      issues: after?.issues ?? [],
      ...(before && after && { changes: sayChanges(before, after) }),
    };
  },
};
