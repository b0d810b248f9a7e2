import { silenceDb, firstNonFinite, mixToMono, round } from '../analysis/audio';
import type { Audio } from '../analysis/audio';
import { silenceHint } from './silence';
import type { RenderJob, Rendered } from '../player/render';

const msOf = (frame: number, { sampleRate }: Audio) => round((1000 * frame) / sampleRate, 2);

function clipping(audio: Audio, peakDbFS: number): string | null {
  let [count, first] = [0, Infinity];
  for (const samples of audio.channels) {
    for (let i = 0; i < samples.length; i++) {
      if (Math.abs(samples[i] ?? 0) <= 1) continue;
      count++;
      first = Math.min(first, i);
    }
  }
  if (count === 0) return null;
  return `Clipping: ${count} samples are beyond full scale, from ${msOf(first, audio)} ms, with a peak of +${peakDbFS} dBFS. Lower the gain.`;
}

/** What is wrong with the sound. `clean` is the render with 0 for each NaN and infinity. */
export function soundWarnings(
  performance: RenderJob,
  rendered: Rendered,
  clean: Audio,
  peakDbFS: number,
): string[] {
  const firstBad = rendered.finite ? null : firstNonFinite(rendered);
  const silent = peakDbFS <= silenceDb;
  return [
    firstBad !== null &&
      `The output holds NaN or infinity, first at ${msOf(firstBad, clean)} ms; those samples are now 0. Look for a division by 0, log or sqrt of a value that is not positive, or an unstable filter.`,
    firstBad === null &&
      silent &&
      `The render is silence: nothing is above ${silenceDb} dBFS. ${silenceHint(performance)}`,
    peakDbFS >= 0 && clipping(clean, peakDbFS),
    !silent &&
      mixToMono(clean).cancels &&
      'The output cancels in mono, so measurements read the loudest channel. Look for a channel that is inverted.',
  ].filter((warning) => typeof warning === 'string');
}
