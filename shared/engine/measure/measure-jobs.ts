import type { MetricsOptions } from '../../contract/tools/metrics';
import { type Audio, framesOf, round } from '../analysis/audio';
import { findDifferences } from '../analysis/differences';
import { Target } from '../analysis/distance';
import { surroundWeights } from '../analysis/loudness';
import { audioMetrics } from '../analysis/metrics';
import { type SoundProfile, measureProfile, trimToOnset } from '../analysis/profile';
import { analyzeSound } from '../analysis/report';
import { describeResponse } from '../analysis/response/describe';
import { drawResponse } from '../analysis/response/plot';
import { type RenderJob, render } from '../player/render';
import { type ResponseOptions, measureEffect } from './response';
import { runTrial } from './trial';

/** The part of a recording that a patch is held against, and what it is like. */
export interface AnalysedTarget {
  audio: Audio;
  profile: SoundProfile;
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
  measureResponse(job: RenderJob, options: ResponseOptions, wantsPlot: boolean) {
    const measured = measureEffect(job, options);
    const { curve, peakSample: crest, diffuse, harmonics, remarks, ...response } = measured;
    return {
      response: { summary: describeResponse(measured), ...response },
      curve,
      plot: wantsPlot && curve.length > 0 ? drawResponse(measured) : null,
    };
  },

  trial: runTrial,

  analyze: (audio: Audio, options: MetricsOptions | undefined, channelMask?: number) => ({
    ...analyzeSound(audio, { channelWeights: surroundWeights(audio.channels.length, channelMask) }),
    metrics: audioMetrics(audio, options),
  }),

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
