import { transfer } from 'comlink';
import type { SpectrumSeries } from '../../contract/tools/metrics';
import { sliceAudio, type Audio } from '../analysis/audio';
import { spectrumSummary } from '../analysis/spectrum';
import type { Playable, PlayerSetup } from '../player/assemble';
import { preparePlayer } from '../player/prepare';

/** One frame of a series: where its spectrum's window starts, and the span that is judged with it. */
export interface SeriesFrame {
  tMs: number;
  window: number;
  from: number;
  to: number;
}

export const liveJobs = {
  prepareLive(program: Playable, setup: PlayerSetup): PlayerSetup {
    const prepared = preparePlayer(program, setup);
    return transfer(prepared, [prepared.image.buffer]);
  },

  summarizeLive(audio: Audio, frames: SeriesFrame[]): SpectrumSeries {
    return frames.map(({ tMs, window, from, to }) => ({
      tMs,
      summary: spectrumSummary(sliceAudio(audio, from, to), window - from),
    }));
  },
};
