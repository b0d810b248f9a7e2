import { transfer } from 'comlink';
import type { Issue, SoundReport } from '../../contract/tools/report';
import type { Take } from '../../contract/tools/take';
import { type Audio, withoutNonFinite } from '../analysis/audio';
import { drawSound } from '../analysis/picture/picture';
import type { Marker } from '../analysis/playback';
import { encodeWav } from '../audio-files/wav';
import type { Plan } from '../player/plan';
import { type RenderJob, toChannelCount } from '../player/render';
import { judgeFairly } from './fair-verdict';
import type { OpenChoices } from './take-tester';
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
  /** What was played, which differs from the job where the patch would not play so. */
  plan: Plan;
  take?: Take | undefined;
  /** The sentence of the summary that says so. */
  preface?: string | undefined;
  marks: Marker[];
  picture: Uint8Array<ArrayBuffer> | null;
  wav: Uint8Array<ArrayBuffer> | null;
  /** With 0 for each NaN and infinity, but not limited. */
  audio: Audio | null;
}

export const listenJobs = {
  drawSound,

  /** With `open`, a broken patch is tried in other ways. A `cause` replaces the issues of one. */
  listen(
    job: RenderJob,
    { picture, wavChannels, samples }: ListenOutputs,
    { open, cause }: { open?: OpenChoices | undefined; cause?: Issue } = {},
  ): ListenResult {
    const heard = open
      ? judgeFairly(job, open)
      : { ...renderAndReport(job, { cause }), job, take: undefined, preface: undefined };
    const { audio: raw, marks, report, take, preface } = heard;
    const { channels, sampleRate } = raw.finite ? raw : withoutNonFinite(raw);
    const audio = { sampleRate, channels };
    const listened = {
      report,
      plan: heard.job.plan,
      take,
      preface,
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
