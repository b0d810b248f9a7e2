import type { SoundReport } from '../../contract/tools/report';
import { type Audio, copyToLength, mixToMono, sliceAudio } from '../analysis/audio';
import { centroidHz } from '../analysis/features';
import { loudnessLufs } from '../analysis/loudness';
import type { Marker, Playback } from '../analysis/playback';
import { analyzeSound } from '../analysis/report';
import { isBroken } from '../analysis/summary';
import type { Plan } from '../player/plan';
import { type Rendered, type RenderJob, buildInputs, render } from '../player/render';
import { inPlaceOfPhrase, isFedPhrase, measureOnNoise, unlessTrapped } from './effect-checks';
import { describePlayback } from './playback';
import { createReplay } from './trial';

const loadTestS = 0.1;

export interface ReportedRender {
  /** As the patch gave it, NaN included. */
  audio: Rendered;
  marks: Marker[];
  report: SoundReport;
}

function timed(work: () => Rendered) {
  const start = performance.now();
  const audio = work();
  const audioMs = (1000 * audio.channels[0]!.length) / audio.sampleRate;
  return { audio, share: (performance.now() - start) / audioMs };
}

/** What a first look at a broken patch has found out. */
export type Diagnosis = Pick<Playback, 'cause' | 'remark'> & {
  /** A sentence on what was changed in the take, and why. */
  preface?: string;
};

/** Plays a render job and reports on it, playing it again where a fault needs more evidence. */
export function renderAndReport(
  job: RenderJob,
  { preface, ...diagnosis }: Diagnosis = {},
): ReportedRender {
  const { sampleRate, frames, inputs: given } = job.plan;
  const inputs = buildInputs(job);
  const { audio, share } = timed(() => render(job, inputs));
  const playback = describePlayback(job);

  const typeAt = (at: number) => (given[at] ?? given[0]!).type;
  const only = (isWanted: (type: string) => boolean) =>
    sliceAudio({ sampleRate, channels: inputs.filter((_, at) => isWanted(typeAt(at))) }, 0, frames);
  const signals = only((type) => !['constant', 'silence', 'impulse'].includes(type));
  const isEffect = inputs.length > 0 && !playback.isInstrument;
  const input =
    isEffect && signals.channels.length > 0 ? measureInput(evenedOut(signals)) : undefined;
  const recorded = only((type) => type === 'recording');
  const playChanged = ({ channels }: Audio) => {
    const changed = [...channels];
    const mixed = inputs.map((it, at) => (typeAt(at) === 'recording' ? changed.shift()! : it));
    return unlessTrapped(() => render(job, mixed));
  };

  const report = analyzeSound(audio, {
    ...playback,
    ...diagnosis,
    description: [preface, playback.description].filter(Boolean).join(' '),
    input,
    hasQuietInput: input ? input.loudnessLufs < -40 : isEffect,
    load: measureLoad(job, share),
    replay: createReplay(job, share),
    withSine: isFedPhrase(job)
      ? (hz) => createReplay(inPlaceOfPhrase(job, { type: 'sine', hz }), share)
      : undefined,
    recording:
      recorded.channels.length > 0 ? { audio: evenedOut(recorded), play: playChanged } : undefined,
  });
  const onNoise = isFedPhrase(job) && !isBroken(report.issues) && measureOnNoise(job);
  return { audio, marks: playback.marks ?? [], report: { ...report, ...(onNoise && { onNoise }) } };
}

/** Several recordings differ in length, and the channels of a sound may not. */
const evenedOut = (audio: Audio) =>
  copyToLength(audio, Math.max(...audio.channels.map((it) => it.length)));

const measureInput = (input: Audio) => ({
  loudnessLufs: loudnessLufs(input),
  centroidHz: centroidHz(mixToMono(input).samples, input.sampleRate),
});

/** Times every voice at once, if the take's own cost suggests that they might be too slow. */
function measureLoad(job: RenderJob, share: number): Playback['load'] {
  const { sampleRate, voices } = job.plan;
  if (share * Math.max(1, voices) < 0.4) return undefined;
  const plan: Plan = {
    ...job.plan,
    frames: Math.round(loadTestS * sampleRate),
    events: Array.from({ length: voices }, (_, voice) => ({
      frame: 0,
      type: 'noteOn',
      note: 36 + voice,
      velocity: 0.8,
    })),
  };
  // The best of three, since a pause of the thread is no fault of the patch.
  let best = Infinity;
  for (let turn = 0; turn < 3 && best >= 1; turn++) {
    best = Math.min(best, timed(() => render({ ...job, plan })).share);
  }
  return { share: best, voices };
}
