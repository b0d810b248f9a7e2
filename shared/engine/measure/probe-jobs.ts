import type { MetricsOptions } from '../../contract/tools/metrics';
import { type Audio, framesOf, round } from '../analysis/audio';
import { findDifferences } from '../analysis/differences';
import { Target } from '../analysis/distance';
import { trimToOnset, type SoundProfile, measureProfile } from '../analysis/profile';
import { audioMetrics } from '../analysis/metrics';
import { analyzeSound } from '../analysis/report';
import { describeResponse } from '../analysis/response/describe';
import { drawResponse } from '../analysis/response/plot';
import { type ResponseOptions, measureEffect } from './response';
import { runTrial } from './trial';
import { type RenderJob, render } from '../player/render';

/** The part of a recording that a patch is held against, and what it is like. */
export interface AnalysedTarget {
  audio: Audio;
  likeness: SoundProfile;
}

/** A copy of exactly this length, so that it takes no more than itself to the page. */
export const copyToLength = ({ sampleRate, channels }: Audio, frames: number): Audio => ({
  sampleRate,
  channels: channels.map((channel) => {
    const copy = new Float32Array(frames);
    copy.set(channel.subarray(0, frames));
    return copy;
  }),
});

export const measureJobs = {
  measureResponse(performance: RenderJob, options: ResponseOptions, wantsPlot: boolean) {
    const measured = measureEffect(performance, options);
    const { curve, peakSample: crest, diffuse, harmonics, remarks, ...response } = measured;
    return {
      response: { summary: describeResponse(measured), ...response },
      curve,
      plot: wantsPlot && curve.length > 0 ? drawResponse(measured) : null,
    };
  },

  trial: runTrial,

  analyze: (audio: Audio, options: MetricsOptions | undefined) => ({
    ...analyzeSound(audio),
    metrics: audioMetrics(audio, options),
  }),

  studyTarget(recording: Audio): AnalysedTarget {
    const part = trimToOnset(recording);
    return { audio: copyToLength(part, framesOf(part)), likeness: measureProfile(part) };
  },

  compare(
    performance: RenderJob,
    target: AnalysedTarget,
    { highHz, samples }: { highHz: number; samples: boolean },
  ) {
    const raw = render(performance);
    const audio = copyToLength(trimToOnset(raw), framesOf(target.audio));
    const likeness = measureProfile(audio);
    // NaN was cleared on the way, and must still be told.
    if (!raw.finite) likeness.report = analyzeSound(raw);
    return {
      distance: round(new Target(target.audio, { highHz }).distanceTo(raw), 3),
      differences: findDifferences(likeness, target.likeness),
      audio: samples ? audio : null,
    };
  },
};
