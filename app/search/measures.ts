import { type Audio, monoOf } from '../analysis/audio';
import { loudnessLufs } from '../analysis/loudness';
import { harmonicLevels } from '../analysis/metrics';
import { fineSpectrum } from '../analysis/partials';
import { pitchOf } from '../analysis/pitch';
import type { Played } from '../analysis/played';
import { LONGEST_BODY_MS } from '../analysis/report';
import { bodyOf, contourOf, shapeOf } from '../analysis/shape';
import { centroidHz } from '../analysis/timbre';

function once<T>(make: () => T): () => T {
  let made: { value: T } | undefined;
  return () => (made ??= { value: make() }).value;
}

/** The figures of a report, each taken only if it is asked for. */
export function measuresOf(audio: Audio, played: Played = {}) {
  const { sampleRate } = audio;
  const samples = once(() => monoOf(audio).samples);
  const contour = once(() => contourOf(samples(), sampleRate));
  const shape = once(() => shapeOf(samples(), sampleRate, contour(), played));
  const tone = once(() => {
    const frames = bodyOf(contour(), LONGEST_BODY_MS).map((ms) =>
      Math.round((ms * sampleRate) / 1000),
    );
    const body = samples().subarray(...frames);
    const spectrum = fineSpectrum(body, sampleRate);
    const pitch = pitchOf(body, sampleRate, 24, spectrum);
    return 'hz' in pitch ? { hz: pitch.hz, spectrum } : null;
  });
  return {
    f0Hz: () => tone()?.hz ?? null,
    centroidHz: () => centroidHz(samples(), sampleRate),
    loudnessLufs: () => loudnessLufs(audio),
    attackMs: () => shape().attackMs,
    releaseMs: () => shape().releaseMs,
    harmonicsDb(count: number) {
      const found = tone();
      return found && harmonicLevels(found.spectrum, found.hz, count);
    },
  };
}

export type Measures = ReturnType<typeof measuresOf>;
