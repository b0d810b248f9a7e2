import { transfer } from 'comlink';
import type { SoundReport } from '../../shared/tools/report';
import { type Audio, withoutNonFinite } from '../analysis/audio';
import { pictureOf } from '../analysis/picture/picture';
import type { Mark } from '../analysis/played';
import { judge } from '../listen/judge';
import { type Performance, spread } from '../player/render';
import { encodeWav } from '../player/wav';

/** What is wanted beside the report. */
export interface Extras {
  picture?: boolean;
  /** The channels of a WAV. */
  wavChannels?: number | undefined;
  samples?: boolean;
}

export interface Listened {
  report: SoundReport;
  marks: Mark[];
  picture: Uint8Array<ArrayBuffer> | null;
  wav: Uint8Array<ArrayBuffer> | null;
  /** With 0 for each NaN and infinity, but not limited. */
  audio: Audio | null;
}

export const listenJobs = {
  listen(performance: Performance, { picture, wavChannels, samples }: Extras): Listened {
    const { audio: raw, marks, report } = judge(performance);
    const { channels, sampleRate } = raw.finite ? raw : withoutNonFinite(raw);
    const audio = { sampleRate, channels };
    const listened = {
      report,
      marks,
      picture: picture ? pictureOf(audio, { marks, issues: report.issues }) : null,
      wav: wavChannels ? encodeWav(spread(channels, wavChannels), sampleRate) : null,
      audio: samples ? audio : null,
    };
    const parts = [listened.picture, listened.wav, ...(samples ? channels : [])];
    return transfer(
      listened,
      parts.flatMap((part) => part?.buffer ?? []),
    );
  },
};
