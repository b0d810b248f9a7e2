import { transfer } from 'comlink';
import type { MetricsOptions } from '../../shared/tools/measurements';
import { type Audio, framesOf, round } from '../analysis/audio';
import { differencesBetween } from '../analysis/differences';
import { Target } from '../analysis/distance';
import { readWav } from '../analysis/files/wav';
import { fromOnset, type Likeness, likenessOf } from '../analysis/likeness';
import { audioMetrics } from '../analysis/metrics';
import { reportOf } from '../analysis/report';
import { describeResponse } from '../analysis/response/describe';
import { plotOf } from '../analysis/response/plot';
import { type ResponseOptions, responseOf } from '../listen/response';
import { trialOf } from '../listen/trial';
import { type Performance, render } from '../player/render';
import { encodeWav } from '../player/wav';

/** The part of a recording that a patch is held against, and what it is like. */
export interface Studied {
  audio: Audio;
  likeness: Likeness;
}

const buffersOf = ({ channels }: { channels: Float32Array<ArrayBuffer>[] }) =>
  channels.map(({ buffer }) => buffer);

/** A copy of exactly this length, so that it takes no more than itself to the page. */
export const fitted = ({ sampleRate, channels }: Audio, frames: number): Audio => ({
  sampleRate,
  channels: channels.map((channel) => {
    const copy = new Float32Array(frames);
    copy.set(channel.subarray(0, frames));
    return copy;
  }),
});

export const probeJobs = {
  measureResponse(performance: Performance, options: ResponseOptions, wantsPlot: boolean) {
    const measured = responseOf(performance, options);
    const { curve, crest, diffuse, harmonics, remarks, ...response } = measured;
    return {
      response: { summary: describeResponse(measured), ...response },
      curve,
      plot: wantsPlot && curve.length > 0 ? plotOf(measured) : null,
    };
  },

  trial: trialOf,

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
    ...reportOf(audio),
    metrics: audioMetrics(audio, options),
  }),

  studyTarget(recording: Audio): Studied {
    const part = fromOnset(recording);
    return { audio: fitted(part, framesOf(part)), likeness: likenessOf(part) };
  },

  compare(
    performance: Performance,
    target: Studied,
    { highHz, samples }: { highHz: number; samples: boolean },
  ) {
    const raw = render(performance);
    const audio = fitted(fromOnset(raw), framesOf(target.audio));
    const likeness = likenessOf(audio);
    // NaN was cleared on the way, and must still be told.
    if (!raw.finite) likeness.report = reportOf(raw);
    return {
      distance: round(new Target(target.audio, { highHz }).distanceTo(raw), 3),
      differences: differencesBetween(likeness, target.likeness),
      audio: samples ? audio : null,
    };
  },
};
