import { transfer } from 'comlink';
import type { MetricsOptions } from '../../contract/tools/metrics';
import { type Audio, framesOf, round } from '../analysis/audio';
import { findDifferences } from '../analysis/differences';
import { Target } from '../analysis/distance';
import { readWav } from '../audio-files/read-wav';
import { trimToOnset, type SoundProfile, measureProfile } from '../analysis/profile';
import { audioMetrics } from '../analysis/metrics';
import { analyzeSound } from '../analysis/report';
import { describeResponse } from '../analysis/response/describe';
import { drawResponse } from '../analysis/response/plot';
import { type ResponseOptions, measureEffect } from './response';
import { runTrial } from './trial';
import { type RenderJob, render } from '../player/render';
import { encodeWav } from '../audio-files/wav';

/** The part of a recording that a patch is held against, and what it is like. */
export interface AnalysedTarget {
  audio: Audio;
  likeness: SoundProfile;
}

const buffersOf = ({ channels }: { channels: Float32Array<ArrayBuffer>[] }) =>
  channels.map(({ buffer }) => buffer);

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

  readWav(bytes: Uint8Array, name: string) {
    const wav = readWav(bytes, name);
    return transfer(wav, buffersOf(wav));
  },

  /** The samples if they are at this rate; else a plain WAV, which any browser can resample. */
  readWavFor(bytes: Uint8Array, wantedRate: number) {
    const { sampleRate, channels } = readWav(bytes, 'The file');
    const plain = sampleRate === wantedRate ? null : encodeWav(channels, sampleRate);
    const read = { plain, sound: { sampleRate, channels: plain ? [] : channels } };
    return transfer(read, plain ? [plain.buffer] : buffersOf(read.sound));
  },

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
