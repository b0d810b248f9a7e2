import type { MetricsOptions } from '../../contract/tools/metrics';
import { type Audio, copyToLength, framesOf, round } from '../analysis/audio';
import { findDifferences } from '../analysis/differences';
import { Target } from '../analysis/distance';
import { chartDynamics, describeDynamics } from '../analysis/dynamics/describe';
import { surroundWeights } from '../analysis/loudness';
import { audioMetrics } from '../analysis/metrics';
import { measurePartials } from '../analysis/modes';
import { drawCharts } from '../analysis/picture/chart';
import { drawSound } from '../analysis/picture/picture';
import { type SoundProfile, measureProfile, trimToOnset } from '../analysis/profile';
import { analyzeSound } from '../analysis/report';
import { chartResponse } from '../analysis/response/charts';
import { describeResponse } from '../analysis/response/describe';
import { type RenderJob, render } from '../player/render';
import { type DynamicsOptions, measureDynamics } from './dynamics';
import { runNoteTrial } from './note-trial';
import { type ResponseOptions, measureEffect } from './response';
import { runTrial } from './trial';

/** The part of a recording that a patch is held against, and what it is like. */
export interface AnalysedTarget {
  audio: Audio;
  profile: SoundProfile;
}

export const measureJobs = {
  measureResponse(job: RenderJob, options: ResponseOptions, wantsPlot: boolean) {
    const measured = measureEffect(job, options);
    const { curve, peakSample: crest, diffuse, harmonics, remarks, ...response } = measured;
    const charts = wantsPlot && curve.length > 0 ? chartResponse(measured) : [];
    return {
      response: { summary: describeResponse(measured), ...response },
      curve,
      plot: charts.length > 0 ? drawCharts(charts, 250 * charts.length) : null,
    };
  },

  measureDynamics(job: RenderJob, options: DynamicsOptions, wantsPlot: boolean) {
    const measured = measureDynamics(job, options);
    const { shape, steps, remarks, ...dynamics } = measured;
    const charts = chartDynamics(measured);
    return {
      dynamics: { summary: describeDynamics(measured), ...dynamics },
      charts,
      plot: wantsPlot && charts.length > 0 ? drawCharts(charts, 260 + 160 * charts.length) : null,
    };
  },

  trial: runTrial,
  noteTrial: runNoteTrial,
  drawCharts,

  analyze: (audio: Audio, options: MetricsOptions | undefined, channelMask?: number) => ({
    ...analyzeSound(audio, { channelWeights: surroundWeights(audio.channels.length, channelMask) }),
    metrics: audioMetrics(audio, options),
  }),

  measurePartials,
  drawSound,

  readTarget(recording: Audio, longestMs?: number): AnalysedTarget {
    const part = trimToOnset(recording, longestMs);
    return { audio: copyToLength(part, framesOf(part)), profile: measureProfile(part) };
  },

  compare(
    job: RenderJob,
    target: AnalysedTarget,
    { highHz, samples }: { highHz: number; samples: boolean },
  ) {
    const raw = render(job);
    const audio = copyToLength(trimToOnset(raw), framesOf(target.audio));
    const profile = measureProfile(audio);
    // NaN was cleared on the way, and must still be told.
    if (!raw.finite) profile.report = analyzeSound(raw);
    return {
      distance: round(new Target(target.audio, { highHz }).distanceTo(raw), 3),
      differences: findDifferences(profile, target.profile),
      audio: samples ? audio : null,
    };
  },
};
