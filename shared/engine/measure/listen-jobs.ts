import { transfer } from 'comlink';
import type { SoundReport } from '../../contract/tools/report';
import { type Audio, withoutNonFinite } from '../analysis/audio';
import { drawSound } from '../analysis/picture/picture';
import type { Marker } from '../analysis/playback';
import { encodeWav } from '../audio-files/wav';
import { type RenderJob, toChannelCount } from '../player/render';
import { renderAndReport } from './verdict';

/** What is wanted beside the report. */
export interface ListenOutputs {
  picture?: boolean;
  /** The channels of a WAV. */
  wavChannels?: number | undefined;
  samples?: boolean;
}

export interface ListenResult {
  report: SoundReport;
  marks: Marker[];
  picture: Uint8Array<ArrayBuffer> | null;
  wav: Uint8Array<ArrayBuffer> | null;
  /** With 0 for each NaN and infinity, but not limited. */
  audio: Audio | null;
}

export const listenJobs = {
  listen(job: RenderJob, { picture, wavChannels, samples }: ListenOutputs): ListenResult {
    const { audio: raw, marks, report } = renderAndReport(job);
    const { channels, sampleRate } = raw.finite ? raw : withoutNonFinite(raw);
    const audio = { sampleRate, channels };
    const listened = {
      report,
      marks,
      picture: picture ? drawSound(audio, { marks, issues: report.issues }) : null,
      wav: wavChannels ? encodeWav(toChannelCount(channels, wavChannels), sampleRate) : null,
      audio: samples ? audio : null,
    };
    const parts = [listened.picture, listened.wav, ...(samples ? channels : [])];
    return transfer(
      listened,
      parts.flatMap((part) => part?.buffer ?? []),
    );
  },
};
