import { transfer } from 'comlink';
import type { SpectrumSeries } from '../../shared/tools/measurements';
import { sliceOf, type Audio } from '../analysis/audio';
import { spectrumSummary } from '../analysis/spectrum';
import type { Playable, Setup } from '../player/assemble';
import { prepare } from '../player/prepare';

/** One frame of a series: where its spectrum's window starts, and the span that is judged with it. */
export interface SeriesFrame {
  tMs: number;
  window: number;
  from: number;
  to: number;
}

export const liveJobs = {
  prepareLive(program: Playable, setup: Setup): Setup {
    const prepared = prepare(program, setup);
    return transfer(prepared, [prepared.image.buffer]);
  },

  summarizeLive(audio: Audio, frames: SeriesFrame[]): SpectrumSeries {
    return frames.map(({ tMs, window, from, to }) => ({
      tMs,
      summary: spectrumSummary(sliceOf(audio, from, to), window - from),
    }));
  },
};
