import { type Audio, meanOf } from '../analysis/audio';
import { centroidHz } from '../analysis/features';
import { loudnessLufs } from '../analysis/loudness';
import { harmonicLevels } from '../analysis/metrics';
import { fineSpectrum } from '../analysis/partials';
import { detectPitch } from '../analysis/pitch';
import type { Playback } from '../analysis/playback';
import { longestBodyMs } from '../analysis/report';
import { reverbTimes } from '../analysis/response/decay';
import { findBody, measureContour, measureShape } from '../analysis/shape';
import { mixForTone } from '../analysis/stereo';
import { routeStimulus } from '../measure/effect-tester';
import { midOctavesHz } from '../measure/response';
import { tryRender } from '../measure/trial';
import type { RenderJob } from '../player/render';

function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}

/** The side signal's share of the power, over all octaves. One channel is mono; more than two, null. */
function measureWidth({ channels: [left, right, third] }: Audio): number | null {
  if (!left || third) return null;
  if (!right) return 0;
  let [mid, side] = [0, 0];
  for (let i = 0; i < left.length; i++) {
    mid += (left[i]! + right[i]!) ** 2;
    side += (left[i]! - right[i]!) ** 2;
  }
  return side && side / (mid + side);
}

/** The figures of a report, each taken only if it is asked for. */
export function lazyMeasures(audio: Audio, playback: Playback = {}) {
  const { sampleRate } = audio;
  const samples = once(() => mixForTone(audio).samples);
  const contour = once(() => measureContour(samples(), sampleRate));
  const shape = once(() => measureShape(samples(), sampleRate, contour(), playback));
  const tone = once(() => {
    const frames = findBody(contour(), longestBodyMs).map((ms) =>
      Math.round((ms * sampleRate) / 1000),
    );
    const body = samples().subarray(...frames);
    const spectrum = fineSpectrum(body, sampleRate);
    const pitch = detectPitch(body, sampleRate, 24, spectrum);
    return 'hz' in pitch ? { hz: pitch.hz, spectrum } : null;
  });
  return {
    f0Hz: () => tone()?.hz ?? null,
    centroidHz: () => centroidHz(samples(), sampleRate),
    loudnessLufs: () => loudnessLufs(audio),
    attackMs: () => shape().attackMs,
    releaseMs: () => shape().releaseMs,
    width: () => measureWidth(audio),
    harmonicsDb(count: number) {
      const found = tone();
      return found && harmonicLevels(found.spectrum, found.hz, count);
    },
  };
}

export type Measures = ReturnType<typeof lazyMeasures> & { rt60S: () => number | null };

/** Smoothed controls have arrived by then. */
const settleS = 0.5;

/** An effect's reverb time, as `measure_response` reads it, from a tail that suits `nearS`. */
export function measureReverbTime(job: RenderJob, nearS: number): number | null {
  const { sampleRate } = job.plan;
  const settled = Math.round(settleS * sampleRate);
  const input = new Float32Array(settled + Math.round((1.5 * nearS + 0.5) * sampleRate));
  input[settled] = 0.25;
  const plan = { ...job.plan, frames: input.length };
  const channels = tryRender({ ...job, plan }, routeStimulus(plan, input))?.channels ?? [];
  const tails = channels.slice(0, 2).map((channel) => channel.subarray(settled));
  const times = tails.length > 0 ? reverbTimes(tails, sampleRate, midOctavesHz) : [];
  return times.length > 0 ? meanOf(times.map(({ rt60S }) => rt60S)) : null;
}
